#include "commands.h"
#include "output.h"
#include "usage.h"

#include <stdlib.h>

static void print_line(const char *label, const char *text)
{
    printf("    %s: ", label);
    escape_puts(stdout, text);
    putchar('\n');
}

static void print_platforms(ur_adapter_handle_t adapter)
{
    uint32_t capacity = 0, count = 0;
    bool is_usable = urProbeBackend(adapter) == UR_RESULT_SUCCESS;

    /* A backend with no device may have platforms all the same. */
    if (!is_usable)
        print_line("unavailable", urGetLoaderError());

    ur_result_t result = urGetPlatforms(adapter, 0, NULL, &capacity);

    if (is_usable && capacity == 0)
        print_line("no platform",
                   result == UR_RESULT_SUCCESS ? "none was found" : urGetLoaderError());
    if (capacity == 0)
        return;

    ur_platform_handle_t *platforms = output_need(calloc(capacity, sizeof *platforms));
    const char *name;

    urGetPlatforms(adapter, capacity, platforms, &count);
    for (uint32_t i = 0; i < count && i < capacity; i++)
        if (urGetPlatformName(platforms[i], &name) == UR_RESULT_SUCCESS)
            print_line("platform", name);
    free(platforms);
}

static void print_adapter(const char *name, ur_adapter_handle_t adapter, const char *problem,
                          void *unused)
{
    const ur_adapter_description_t *description;

    (void)unused;
    output_colour(stdout, COLOUR_BOLD);
    escape_puts(stdout, name);
    output_plain(stdout);
    if (adapter && urDescribeAdapter(adapter, &description) == UR_RESULT_SUCCESS) {
        fputs(": ", stdout);
        escape_puts(stdout, description->summary);
    }
    putchar('\n');
    /* If a driver crashes or hangs as it starts, the last line names it. */
    fflush(stdout);
    if (adapter)
        print_platforms(adapter);
    else
        print_line("not loaded", problem);
}

int command_list(int argc, char **argv)
{
    if (argc > 1 && usage_is_help(argv[1]))
        usage_help();
    if (argc > 1)
        output_die(EXIT_USAGE, "list: takes no argument, but got '%s'", argv[1]);
    if (urListAdapters(print_adapter, NULL) != UR_RESULT_SUCCESS)
        output_die(EXIT_TOOL_FAILED, "list: %s", urGetLoaderError());
    return EXIT_SUCCESS;
}
