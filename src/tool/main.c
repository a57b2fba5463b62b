#include "commands.h"
#include "helper.h"
#include "output.h"
#include "testing/spelling.h"
#include "usage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <urlast/tool.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", command_run},
    {"sweep", command_sweep},
    {"explain", command_explain},
    {"list", command_list},
};

/* A standard stream that is closed gets a stand-in, or the next file opened would take its number
 * and get the tool's messages. The program still finds it closed, and a write to it still fails. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void check_stdout(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        output_note("cannot write to standard output: %s", strerror(errno));
        _exit(EXIT_TOOL_FAILED);
    }
}

int main(int argc, char **argv)
{
    static char stderr_buffer[BUFSIZ];
    struct nearest nearest = {.typed = argv[1]};

    /* Each message is one write, so that no line of the program's lands inside it. */
    setvbuf(stderr, stderr_buffer, _IOFBF, sizeof stderr_buffer);
    fill_closed_streams();
    helper_prepare(argv);
    atexit(check_stdout);
    /* URLAST_INJECT is meant for the program. */
    urSetInjector(NULL);

    if (argc < 2)
        output_die(EXIT_USAGE,
                   "a command is needed: run, sweep, explain or list; try 'urlast --help'");
    if (usage_is_help(argv[1]) || strcmp(argv[1], "help") == 0)
        usage_help();
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        puts("urlast " URLAST_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
        nearest_offer(&nearest, commands[i].name);
    }
    if (argv[1][0] == '-')
        output_die(EXIT_USAGE, "a command must come before '%s'; try 'urlast --help'", argv[1]);
    output_die(EXIT_USAGE, "unknown command '%s'; the nearest is '%s', or try 'urlast --help'",
               argv[1], nearest.name);
}
