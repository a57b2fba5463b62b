#include "commands.h"
#include "output.h"
#include "testing/spelling.h"
#include "usage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Codes with high bits set are written in hexadecimal by their own backends. */
enum { LARGEST_DECIMAL_CODE = 0xfffff };

static void print_code(const struct catalog_entry *entry, const ur_code_t *code)
{
    escape_puts(stdout, entry->description->name);
    if (entry->description->code_set_count > 1) {
        putchar(' ');
        escape_puts(stdout, entry->set->name);
    }
    fputs(": ", stdout);
    output_colour(stdout, COLOUR_BOLD);
    escape_puts(stdout, code->name);
    output_plain(stdout);
    printf(" (%" PRId64, code->value);
    if (code->value > LARGEST_DECIMAL_CODE)
        printf(", %#" PRIx64, code->value);
    printf(")\n    unified result: %s (%d)\n    ", urGetResultName(code->result), code->result);
    escape_puts(stdout, code->description);
    putchar('\n');
}

static size_t print_matches(const struct catalog *catalog, const char *typed)
{
    size_t matches = 0;

    for (size_t i = 0; i < catalog->count; i++) {
        const ur_code_set_t *set = catalog->entries[i].set;

        for (const ur_code_t *code = set->codes; code < set->codes + set->count; code++)
            if (spelling_is_code(typed, code->value, code->name)) {
                if (matches++ > 0)
                    putchar('\n');
                print_code(&catalog->entries[i], code);
            }
    }
    return matches;
}

static void suggest(const struct catalog *catalog, const char *owner, const char *typed)
{
    struct nearest nearest = {.typed = typed};

    for (size_t i = 0; i < catalog->count; i++)
        nearest_offer_codes(&nearest, catalog->entries[i].set);
    output_note("explain: '%s' is no code of %s%s%s", typed, owner,
                nearest.name ? "; the nearest is " : "", nearest.name ? nearest.name : "");
}

/* Not getopt: a negative number is no option. */
int command_explain(int argc, char **argv)
{
    const char *words[2];
    size_t count = 0;
    struct catalog catalog;

    for (int i = 1; i < argc; i++) {
        if (usage_is_help(argv[i]))
            usage_help();
        if (strcmp(argv[i], "--") == 0)
            continue;
        if (strncmp(argv[i], "--", 2) == 0)
            output_die(EXIT_USAGE, "explain: unknown option '%s'", argv[i]);
        if (count == 2)
            output_die(EXIT_USAGE, "explain: takes one adapter and one code, but also got '%s'",
                       argv[i]);
        words[count++] = spelling_trim(argv[i]);
    }
    if (count == 0 || !*words[count - 1])
        output_die(EXIT_USAGE, "explain: no code is named; try 'urlast explain opencl -54'");

    const char *code = words[count - 1];

    usage_catalog(&catalog, count == 2 ? words[0] : NULL);
    if (print_matches(&catalog, code) > 0)
        return EXIT_SUCCESS;
    for (size_t i = 0; count == 1 && i < catalog.count; i++)
        if (spelling_is_name(code, catalog.entries[i].description->name))
            output_die(EXIT_USAGE, "explain: a code must follow '%s'", code);
    suggest(&catalog, count == 2 ? words[0] : "any adapter", code);
    return EXIT_FAILURE;
}
