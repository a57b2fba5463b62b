#include "base/setting.h"

#include <stdlib.h>
#include <string.h>

/* In "a":"b" the first quote is closed early, so the quotes belong to the parts. */
static bool is_quoted(struct span value)
{
    return value.length >= 2 && (value.start[0] == '"' || value.start[0] == '\'') &&
           memchr(value.start + 1, value.start[0], value.length - 1) ==
               value.start + value.length - 1;
}

struct span setting_clean(struct span typed)
{
    struct span value = span_trim(typed);

    while (is_quoted(value))
        value = span_trim((struct span){value.start + 1, value.length - 2});
    return value;
}

bool setting_is_off(struct span typed)
{
    static const char *const words[] = {"", "off", "none", "0", "no", "false"};
    struct span value = setting_clean(typed);

    for (size_t i = 0; i < COUNT(words); i++)
        if (span_is(value, words[i]))
            return true;
    return false;
}

struct span setting_read(const char *variable)
{
    return setting_clean(span_of(secure_getenv(variable)));
}

struct span setting_read_unless_off(const char *variable)
{
    struct span value = setting_read(variable);

    return setting_is_off(value) ? span_of("") : value;
}
