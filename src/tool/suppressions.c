#include "suppressions.h"

#include "output.h"
#include "suppression_file.h"
#include "testing/spelling.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REMARKS = 20 };

struct entry {
    struct suppression wanted;
    const char *path;
    char *text; /* a file's first entry owns the text that all point into */
    bool has_matched;
};

static struct entry *entries;
static size_t entry_count;
static const char *path_being_read;

static void add_entry(const struct suppression *wanted)
{
    entries = output_need(reallocarray(entries, entry_count + 1, sizeof *entries));
    entries[entry_count++] = (struct entry){*wanted, path_being_read, NULL, false};
}

void suppressions_read(const char *path)
{
    size_t first = entry_count;

    path_being_read = path;

    char *text = suppression_file_read(path, add_entry);

    if (entry_count > first)
        entries[first].text = text;
    else
        free(text);
}

/* The first test is for names such as operator[], which are no good as patterns. */
static bool text_matches(const char *pattern, const char *text)
{
    return *text && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

/* Any number of folders may be left off the front. */
static bool path_matches(const char *pattern, const char *path)
{
    for (const char *rest = path; !text_matches(pattern, rest); rest++)
        if (!(rest = strchr(rest, '/')))
            return false;
    return true;
}

char *suppressions_position(const struct place *place)
{
    struct place unnamed = *place;

    unnamed.function = "";
    return stack_describe(&unnamed);
}

static bool site_matches(const char *pattern, const struct place *place)
{
    char *shown = suppressions_position(place),
         *whole = output_format("%s:%u", place->file, place->line);
    bool matches =
        text_matches(pattern, place->function) ||
        (place->identifier && text_matches(pattern, place->identifier)) ||
        path_matches(pattern, shown) ||
        (*place->file && (path_matches(pattern, place->file) || path_matches(pattern, whole)));

    free(shown);
    free(whole);
    return matches;
}

static bool place_matches(const char *const *values, const struct place *place)
{
    return (!values[SUPPRESS_MODULE] || path_matches(values[SUPPRESS_MODULE], place->module)) &&
           (!values[SUPPRESS_SITE] || site_matches(values[SUPPRESS_SITE], place));
}

static bool code_matches(const char *typed, const ur_record_t *record)
{
    return spelling_is_code(typed, record->native, record->native_name) ||
           spelling_is_call(typed, record->native_name) ||
           spelling_is_call(typed, urGetResultName(record->result));
}

static bool entry_matches(const char *const *values, const struct failure *failure,
                          const struct stack *stack)
{
    if (values[SUPPRESS_ADAPTER] && !spelling_is_call(values[SUPPRESS_ADAPTER], failure->adapter))
        return false;
    if (values[SUPPRESS_CALL] && !spelling_is_call(values[SUPPRESS_CALL], failure->record.call))
        return false;
    if (values[SUPPRESS_CODE] && !code_matches(values[SUPPRESS_CODE], &failure->record))
        return false;
    if (!values[SUPPRESS_SITE] && !values[SUPPRESS_MODULE])
        return true;
    return stack->count > 0 && (place_matches(values, stack->places) ||
                                (stack->has_via && place_matches(values, &stack->via)));
}

bool suppressions_match(const struct failure *failure, const struct stack *stack)
{
    bool matches = false;

    for (size_t i = 0; i < entry_count; i++)
        if (entry_matches(entries[i].wanted.values, failure, stack))
            matches = entries[i].has_matched = true;
    return matches;
}

void suppressions_remark(void)
{
    size_t unused = 0;

    for (size_t i = 0; i < entry_count; i++) {
        const struct entry *entry = &entries[i];

        if (entry->has_matched || ++unused > MOST_REMARKS)
            continue;
        if (entry->wanted.name)
            output_note("%s:%zu: '%s' matched nothing", entry->path, entry->wanted.line,
                        entry->wanted.name);
        else
            output_note("%s:%zu: this entry matched nothing", entry->path, entry->wanted.line);
    }
    if (unused > MOST_REMARKS)
        output_note("%zu more entries matched nothing", unused - MOST_REMARKS);
}
