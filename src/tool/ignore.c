#include "ignore.h"

#include "output.h"
#include "testing/typed.h"

#include <stdlib.h>
#include <string.h>

static const char **items;
static size_t item_count;

void ignore_add(char *list)
{
    for (char *item; (item = strsep(&list, ",;\n"));) {
        if (!*(item = typed_trim(item)))
            continue;
        items = output_need(reallocarray(items, item_count + 1, sizeof *items));
        items[item_count++] = item;
    }
}

static bool item_matches(const char *item, const struct failure *failure)
{
    const ur_record_t *record = &failure->record;

    if (typed_is_call(item, record->call))
        return true;
    return failure->kind == REPORT_FAILURE &&
           (typed_is_code(item, record->native, record->native_name) ||
            typed_is_name(item, urGetResultName(record->result)));
}

bool ignore_matches(const struct failure *failure)
{
    for (size_t i = 0; i < item_count; i++)
        if (item_matches(items[i], failure))
            return true;
    return false;
}
