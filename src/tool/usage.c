#include "usage.h"

#include "output.h"
#include "testing/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: urlast run [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "       urlast sweep [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "       urlast explain [ADAPTER] CODE\n"
    "       urlast explain [LINE... | -]\n"
    "       urlast list\n"
    "       urlast --help | --version\n"
    "\n"
    "run: print each failed OpenCL, CUDA, HIP, Level Zero or Vulkan call of a program, and why\n"
    "  --backtrace         show the whole stack, not only the call site\n"
    "  --break             stop in the debugger at each failure shown (SIGTRAP)\n"
    "  --error-exitcode N  exit with N if any call failed, or a backend could not be watched\n"
    "  --fail-on-probes    let probes count for --error-exitcode and --break\n"
    "  --gen-suppressions FILE\n"
    "                      add an entry to FILE for each failure\n"
    "  --ignore LIST       pass over these backends, calls or codes, separated by commas\n"
    "  --inject RULE       fail calls on purpose: [ADAPTER:]CALL[@N|@N+|@P%][=CODE]\n"
    "  --json FILE         also write one JSON object for each failure; %p is the pid\n"
    "  --leaks             list the objects that are still alive at exit, by site\n"
    "  --suppressions FILE pass over the failures that FILE describes\n"
    "  --sync              finish each launch at once, to find the kernel that fails\n"
    "  --timeout SECONDS   then say what the program waits for, end it, and exit with 124\n"
    "\n"
    "sweep: fail each call of a program in turn, and show how it copes\n"
    "  --ignore LIST       leave these calls alone\n"
    "  -j, --jobs N        make N runs at a time\n"
    "  --json FILE         also write one JSON object for each run\n"
    "  --limit N           fail only the first N calls of each function\n"
    "  --timeout SECONDS   count a run that takes longer as hung\n"
    "\n"
    "explain: show what a code means, given its number, its name, or a line that has it\n"
    "list: show the adapters, their platforms, and why any is unavailable\n"
    "\n"
    "See urlast(1).\n";

void usage_help(void)
{
    fputs(help, stdout);
    exit(EXIT_SUCCESS);
}

bool usage_is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static noreturn void reject_option(char **argv, const char *typed, const struct option *options)
{
    struct nearest nearest = {.typed = typed};

    for (; options->name; options++) {
        if (options->val == optopt)
            output_die(EXIT_USAGE, "%s: --%s %s", argv[0], options->name,
                       options->has_arg ? "needs a value" : "takes no value");
        nearest_offer(&nearest, options->name);
    }
    output_die(EXIT_USAGE, "%s: unknown option '%s'; the nearest is --%s", argv[0], typed,
               nearest.name);
}

static bool has_option(const struct option *options, int letter)
{
    while (options->name && options->val != letter)
        options++;
    return options->name != NULL;
}

int usage_next_option(int argc, char **argv, const struct option *options)
{
    const char *typed = argv[optind];
    int option = getopt_long(argc, argv, has_option(options, 'j') ? "+:hj:" : "+:h", options, NULL);

    if (option == 'h')
        usage_help();
    if (option == '?' || option == ':')
        reject_option(argv, typed, options);
    if (option != -1 && optarg && strcmp(optarg, "--") == 0)
        output_die(EXIT_USAGE, "%s: %s needs a value", argv[0], typed);
    if (option == -1 && optind == argc)
        output_die(EXIT_USAGE, "%s: no program is named; try 'urlast %s -- PROGRAM'", argv[0],
                   argv[0]);
    return option;
}

int64_t usage_number(const char *option, const char *text, int64_t least, int64_t most)
{
    int64_t number;

    if (!spelling_number(text, &number) || number < least || number > most)
        output_die(EXIT_USAGE, "%s needs a number from %" PRId64 " to %" PRId64 ", not '%s'",
                   option, least, most, text);
    return number;
}

double usage_seconds(const char *option, char *text)
{
    double seconds = 0;
    const char *unit = spelling_decimal(spelling_trim(text), &seconds);

    if (!unit || (*unit && !spelling_is_name(unit, "s")) || seconds <= 0)
        output_die(EXIT_USAGE, "%s needs a number of seconds above 0, not '%s'", option, text);
    return seconds;
}

static char *problem_text;
static size_t problem_length;

static FILE *open_problem(void)
{
    return output_need(open_memstream(&problem_text, &problem_length));
}

static void die_unless(bool succeeded, const char *prefix, FILE *problem)
{
    fclose(problem);
    if (!succeeded)
        output_die(EXIT_USAGE, "%s%s", prefix, problem_text);
    free(problem_text);
}

void usage_catalog(struct catalog *catalog, const char *typed_name)
{
    FILE *problem = open_problem();

    die_unless(catalog_open(catalog, typed_name, problem), "", problem);
}

struct rule *usage_rules(const char *text)
{
    FILE *problem = open_problem();
    struct rule *parsed;

    die_unless(rules_parse(text, &parsed, problem), "--inject: ", problem);
    return parsed;
}
