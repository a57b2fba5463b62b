#include "ignore.h"

#include "backends.h"
#include "base/setting.h"
#include "known_names.h"
#include "output.h"
#include "report/address.h"
#include "testing/spelling.h"
#include "usage.h"

#include <stdlib.h>
#include <string.h>

struct item {
    const char *adapter; /* NULL for any */
    const char *name;    /* "*" for a whole backend */
    bool is_doubtful;    /* no adapter lists the name, and it has matched nothing yet */
};

static struct item *items;
static size_t item_count;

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
        add_item((struct item){entry->description->name, first->name, false});
}

struct adapter_search {
    const char *typed;
    bool is_found;
};

static void compare_adapter(const char *name, ur_adapter_handle_t adapter, const char *problem,
                            void *data)
{
    struct adapter_search *search = data;

    (void)adapter, (void)problem;
    search->is_found |= spelling_is_name(search->typed, name);
}

/* One that is missing or does not load counts too: that may be why the user ignores it. */
static bool is_adapter(const char *typed)
{
    struct adapter_search search = {typed, false};

    urListAdapters(compare_adapter, &search);
    return search.is_found || backends_find(typed);
}

static void add_name(const char *adapter, const char *name)
{
    struct catalog catalog;

    if (adapter ? strcmp(name, "*") == 0 && is_adapter(adapter) : is_adapter(name)) {
        add_item((struct item){adapter ? adapter : name, "*", false});
        return;
    }
    usage_catalog(&catalog, adapter);
    add_item((struct item){adapter, name, !known_names_lists(&catalog, name)});
    for (size_t i = 0; i < catalog.count; i++)
        add_first_name(&catalog.entries[i], name);
}

void ignore_add(char *list)
{
    list = spelling_unquote(list);
    for (char *text; (text = strsep(&list, ",;\n"));) {
        text = spelling_unquote(text);

        const char *after_colon = spelling_cut(text, ':');

        if (!after_colon && !setting_is_off(span_of(text)))
            add_name(NULL, text);
        else if (after_colon && *after_colon)
            add_name(spelling_trim(text), after_colon);
    }
}

unsigned ignore_modes(void)
{
    for (size_t i = 0; i < item_count; i++)
        if (items[i].is_doubtful)
            return REPORT_MODE_STARTS;
    return 0;
}

static bool is_for_backend(const struct item *item, const char *backend)
{
    return !item->adapter || spelling_is_name(item->adapter, backend);
}

bool ignore_covers_backend(const char *backend)
{
    for (size_t i = 0; i < item_count; i++)
        if (is_for_backend(&items[i], backend) && strcmp(items[i].name, "*") == 0)
            return true;
    return false;
}

static bool item_matches(const struct item *item, const struct failure *failure)
{
    const ur_record_t *record = &failure->record;

    if (!is_for_backend(item, failure->adapter))
        return false;
    if (spelling_is_call(item->name, record->call))
        return true;
    return failure->kind == REPORT_FAILURE &&
           (spelling_is_code(item->name, record->native, record->native_name) ||
            spelling_is_name(item->name, urGetResultName(record->result)));
}

bool ignore_matches(const struct failure *failure)
{
    bool matches = false;

    for (size_t i = 0; i < item_count; i++)
        if (item_matches(&items[i], failure)) {
            items[i].is_doubtful = false;
            matches = true;
        }
    return matches;
}

void ignore_remark(void)
{
    struct catalog catalog;

    for (size_t i = 0; i < item_count; i++) {
        const struct item *item = &items[i];

        if (!item->is_doubtful)
            continue;
        usage_catalog(&catalog, item->adapter);
        if (known_names_may_be_function(&catalog, item->name))
            continue;

        const char *nearest = known_names_nearest(&catalog, item->name);

        output_note("--ignore: '%s' matches no call or code%s%s%s%s", item->name,
                    item->adapter ? " of " : "", item->adapter ? item->adapter : "",
                    nearest ? "; the nearest is " : "", nearest ? nearest : "");
    }
}
