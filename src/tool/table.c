#include "table.h"

#include "output.h"

#include <string.h>

static void print_cell(const char *text, size_t width)
{
    size_t length = strlen(text);

    escape_puts(stdout, text);
    printf("%*s", (int)(length < width ? width - length : 0) + 2, "");
}

static size_t widen(size_t width, const char *text)
{
    enum { WIDEST = 60 };
    size_t length = text ? strlen(text) : 0;

    return length > width && length <= WIDEST ? length : width;
}

static void print_rows(const struct row *rows, size_t row_count, size_t counts[OUTCOMES])
{
    size_t outcome_width = strlen(outcome_name(OUTCOME_UNREACHED));
    size_t rule_width = strlen("RULE"), site_width = strlen("CALLED AT");

    for (const struct row *row = rows; row < rows + row_count; row++) {
        outcome_width = widen(outcome_width, outcome_name(row->outcome));
        rule_width = widen(rule_width, row->rule);
        site_width = widen(site_width, row->site);
    }
    printf("%-*s  %-*s  %-*s  %s\n", (int)outcome_width, "OUTCOME", (int)rule_width, "RULE",
           (int)site_width, "CALLED AT", "END");
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        for (const struct row *row = rows; row < rows + row_count; row++) {
            if (row->outcome != outcome)
                continue;
            counts[outcome]++;
            if (outcome <= OUTCOME_IGNORED)
                output_colour(stdout, outcome == OUTCOME_IGNORED ? COLOUR_YELLOW : COLOUR_RED);
            print_cell(outcome_name(outcome), outcome_width);
            output_plain(stdout);
            print_cell(row->rule, rule_width);
            print_cell(row->site ? row->site : "-", site_width);
            escape_puts(stdout, row->detail);
            putchar('\n');
        }
}

/* Quoted, where a shell would take it apart. */
static void print_word(const char *word)
{
    bool quoted = !*word || strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]`{|}~");

    fputs(quoted ? " '" : " ", stdout);
    for (size_t length; *word; word += length + (word[length] != '\0')) {
        length = strcspn(word, "'");
        escape_print(stdout, word, length);
        fputs(word[length] ? "'\\''" : "", stdout);
    }
    fputs(quoted ? "'" : "", stdout);
}

static void print_totals(size_t row_count, const size_t counts[OUTCOMES], char *const *command)
{
    char separator = ':';

    printf("\n%zu run%s", row_count, row_count == 1 ? "" : "s");
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        if (counts[outcome] > 0 ||
            (outcome != OUTCOME_WRONG_OUTPUT && outcome != OUTCOME_UNREACHED)) {
            printf("%c %zu %s", separator, counts[outcome], outcome_name(outcome));
            separator = ',';
        }
    fputs("\nTo repeat one: urlast run --inject RULE --", stdout);
    for (; *command; command++)
        print_word(*command);
    putchar('\n');
    fflush(stdout);
}

void table_print(const struct row *rows, size_t row_count, char *const *command)
{
    size_t counts[OUTCOMES] = {0};

    print_rows(rows, row_count, counts);
    print_totals(row_count, counts, command);
}
