#include "ignore.h"

#include "output.h"
#include "testing/spelling.h"
#include "usage.h"

#include <stdlib.h>
#include <string.h>

struct item {
    const char *adapter; /* NULL for any */
    const char *name;
};

static struct item *items;
static size_t item_count;

/* A check macro can name any function, so an unknown name is no error. */
static void note_if_misspelt(const struct catalog *catalog, const char *name)
{
    enum { LETTERS_FOR_EACH_SLIP = 8 };
    struct nearest nearest = {.typed = name};
    int64_t number;

    if (strchr(name, '*') || spelling_number(name, &number))
        return;
    for (size_t i = 0; i < catalog->count; i++) {
        nearest_offer_calls(&nearest, catalog->entries[i].set);
        nearest_offer_codes(&nearest, catalog->entries[i].set);
    }
#define OFFER_RESULT(result, value) nearest_offer(&nearest, #result);
    UR_FOR_EACH_RESULT(OFFER_RESULT)
    if (nearest.distance > 0 && nearest.distance <= strlen(name) / LETTERS_FOR_EACH_SLIP)
        output_note("--ignore: '%s' is not known; the nearest is %s", name, nearest.name);
}

static void add_item(struct item item)
{
    items = output_need(reallocarray(items, item_count + 1, sizeof *items));
    items[item_count++] = item;
}

/* A record has only the first of a code's names. */
static void add_first_name(const struct catalog_entry *entry, const char *name)
{
    const ur_code_t *code = spelling_find_failure(name, entry->set), *first = entry->set->codes;

    while (code && first->value != code->value)
        first++;
    if (code && first != code)
        add_item((struct item){entry->description->name, first->name});
}

void ignore_add(char *list)
{
    struct catalog catalog;

    for (char *text; (text = strsep(&list, ",;\n"));) {
        const char *name = spelling_cut(text, ':');
        struct item item = {name ? spelling_trim(text) : NULL, name ? name : spelling_trim(text)};

        if (!*item.name)
            continue;
        usage_catalog(&catalog, item.adapter);
        note_if_misspelt(&catalog, item.name);
        add_item(item);
        for (size_t i = 0; i < catalog.count; i++)
            add_first_name(&catalog.entries[i], item.name);
    }
}

static bool item_covers(const struct item *item, const char *backend)
{
    if (strcmp(item->name, "*") == 0)
        return !item->adapter || spelling_is_name(item->adapter, backend);
    return !item->adapter && spelling_is_name(item->name, backend);
}

bool ignore_covers_backend(const char *backend)
{
    for (size_t i = 0; i < item_count; i++)
        if (item_covers(&items[i], backend))
            return true;
    return false;
}

static bool item_matches(const struct item *item, const struct failure *failure)
{
    const ur_record_t *record = &failure->record;

    if (item->adapter && !spelling_is_name(item->adapter, failure->adapter))
        return false;
    if (item_covers(item, failure->adapter) || spelling_is_call(item->name, record->call))
        return true;
    return failure->kind == REPORT_FAILURE &&
           (spelling_is_code(item->name, record->native, record->native_name) ||
            spelling_is_name(item->name, urGetResultName(record->result)));
}

bool ignore_matches(const struct failure *failure)
{
    for (size_t i = 0; i < item_count; i++)
        if (item_matches(&items[i], failure))
            return true;
    return false;
}
