#include "explain/nearest.h"

#include "base/edit_distance.h"

enum { NAMES_TOLD = 16 };

static const char separators[] = "; ";

bool list_has_name(const char *list, const char *name, size_t length)
{
    for (size_t size; *(list += strspn(list, separators)); list += size) {
        size = strcspn(list, separators);
        if (size == length && memcmp(list, name, length) == 0)
            return true;
    }
    return false;
}

struct span nearest_name(const char *list, const char *wanted)
{
    size_t least = strlen(wanted) / 3 + 2;
    struct span nearest = {0};

    for (struct span name; *(list += strspn(list, separators)); list += name.length) {
        name = (struct span){list, strcspn(list, separators)};

        size_t edits = edit_distance(span_of(wanted), name);

        if (edits < least) {
            least = edits;
            nearest = name;
        }
    }
    return nearest;
}

void tell_names(struct text *text, const char *list, const char *wanted, const char *things)
{
    struct span nearest = nearest_name(list, wanted);
    size_t count = 0;

    for (struct span name; *(list += strspn(list, separators)); list += name.length, count++) {
        name = (struct span){list, strcspn(list, separators)};
        if (count < NAMES_TOLD)
            text_append_format(text, "%s'%.*s'", count ? ", " : "; it has ", SPAN_ARGS(name));
    }
    if (count == 0)
        text_append_format(text, "; it has no %s at all", things);
    if (count > NAMES_TOLD)
        text_append_format(text, " and %zu more", count - NAMES_TOLD);
    if (nearest.start && count > 1)
        text_append_format(text, "; the nearest is '%.*s'", SPAN_ARGS(nearest));
}
