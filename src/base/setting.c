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

static bool is_one_of(struct span typed, const char *const *words)
{
    struct span value = setting_clean(typed);

    while (*words && !span_is(value, *words))
        words++;
    return *words != NULL;
}

bool setting_is_off(struct span typed)
{
    return is_one_of(typed, (const char *const[]){"", "off", "none", "0", "no", "false", NULL});
}

bool setting_is_on(struct span typed)
{
    return is_one_of(typed, (const char *const[]){"on", "1", "yes", "true", NULL});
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
