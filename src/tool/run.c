#include "channel.h"
#include "commands.h"
#include "ignore.h"
#include "json.h"
#include "launch.h"
#include "output.h"
#include "relay.h"
#include "show.h"
#include "tally.h"
#include "unwatched.h"
#include "usage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    bool backtrace, trap, sync;
    int error_status;
    const char *json_path;
} options;

static FILE *json_file;
static bool json_was_lost, awaits_injection;
static pid_t program;

static void add_rules(const char *rules)
{
    const char *earlier = getenv(RULES_VARIABLE);
    char *all = output_format("%s%s%s", earlier ? earlier : "", earlier ? ";" : "", rules);

    usage_check_rules(all);
    setenv(RULES_VARIABLE, all, 1);
    free(all);
    awaits_injection = true;
}

static void read_options(int argc, char **argv)
{
    enum { BACKTRACE = USAGE_FIRST_OPTION, BREAK, ERROR_EXITCODE, IGNORE, INJECT, JSON, SYNC };
    static const struct option known[] = {
        {"backtrace", no_argument, NULL, BACKTRACE},
        {"break", no_argument, NULL, BREAK},
        {"error-exitcode", required_argument, NULL, ERROR_EXITCODE},
        {"ignore", required_argument, NULL, IGNORE},
        {"inject", required_argument, NULL, INJECT},
        {"json", required_argument, NULL, JSON},
        {"sync", no_argument, NULL, SYNC},
        USAGE_LAST_OPTIONS,
    };

    for (int option; (option = usage_next_option(argc, argv, known)) != -1;) {
        options.backtrace |= option == BACKTRACE;
        options.trap |= option == BREAK;
        options.sync |= option == SYNC;
        if (option == ERROR_EXITCODE)
            options.error_status = (int)usage_number("--error-exitcode", optarg, 0, UINT8_MAX);
        else if (option == IGNORE)
            ignore_add(optarg);
        else if (option == INJECT)
            add_rules(optarg);
        else if (option == JSON)
            options.json_path = optarg;
    }
}

/* Opening such a file afresh would empty it, and write over the program's own lines. */
static int stream_at(const char *path)
{
    struct stat named, open;

    if (strcmp(path, "-") == 0)
        return STDOUT_FILENO;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (stat(path, &named) == 0 && fstat(stream, &open) == 0 && S_ISREG(open.st_mode) &&
            named.st_dev == open.st_dev && named.st_ino == open.st_ino)
            return stream;
    return -1;
}

static void open_json(void)
{
    int stream = stream_at(options.json_path);

    json_file = stream < 0 ? fopen(options.json_path, "we")
                           : fdopen(fcntl(stream, F_DUPFD_CLOEXEC, 0), "w");
    if (!json_file)
        output_die(EXIT_TOOL_FAILED, "cannot write '%s': %s", options.json_path, strerror(errno));
}

static void write_json(const struct failure *failure, const struct stack *stack)
{
    char *line = json_line(failure, stack, options.backtrace);

    if (fprintf(json_file, "%s\n", line) < 0 || fflush(json_file) != 0) {
        output_note("cannot write '%s': %s", options.json_path, strerror(errno));
        json_was_lost = true;
    }
    free(line);
}

static struct report_reply on_failure(const struct failure *failure)
{
    struct stack stack;

    if (unwatched_take(failure))
        return CHANNEL_GO_ON;
    if (failure->record.flags & UR_RECORD_INJECTED)
        awaits_injection = false;
    if (ignore_matches(failure))
        return CHANNEL_NO_MORE;
    stack_read(&stack, failure, options.backtrace);

    struct verdict verdict = tally_add(failure, &stack);

    if (verdict.is_new)
        show_failure(stderr, failure, &stack, program);
    if (verdict.collapsed)
        output_note("repeats are counted, not shown: %s", verdict.collapsed);
    if (json_file && !json_was_lost) {
        write_json(failure, &stack);
        verdict.reply.scope = REPORT_COUNT_NONE;
    }
    verdict.reply.trap =
        options.trap && verdict.is_new && failure->record.severity == UR_SEVERITY_ERROR;
    return verdict.reply;
}

static int finish(int status)
{
    bool has_failed = tally_total(UR_SEVERITY_ERROR) > 0;
    bool was_blind = unwatched_conclude();

    tally_summarize();
    if (awaits_injection)
        output_note("no call was failed on purpose: no rule came due");
    if (WIFSIGNALED(status)) {
        if (options.trap && has_failed && WTERMSIG(status) == SIGTRAP)
            output_note("no debugger caught the break; try 'urlast run --break -- gdb --args ...'");
        launch_die_of(WTERMSIG(status));
    }
    if ((has_failed || was_blind) && options.error_status != 0)
        return options.error_status;
    return json_was_lost && WEXITSTATUS(status) == 0 ? EXIT_TOOL_FAILED : WEXITSTATUS(status);
}

int command_run(int argc, char **argv)
{
    read_options(argc, argv);
    if (options.json_path)
        open_json();
    launch_prepare();
    channel_open(options.sync ? REPORT_MODE_SYNC : 0, on_failure);
    program = relay_start(argv, argv + optind);

    int status = relay_wait();

    channel_close();
    return finish(status);
}
