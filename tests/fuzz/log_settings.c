/* Any value of URLAST_LOG gives settings in range, and the same ones with spaces around it. */
#include "logger/settings.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *value = strndup((const char *)data, size), *untidy;

    if (!value || asprintf(&untidy, " %s \r\n", value) < 0)
        abort();

    struct log_settings one = settings_parse(value), other = settings_parse(untidy);

    if (one.level < LEVEL_UNSET || one.level > UR_LOGGER_LEVEL_QUIET ||
        (one.output == OUTPUT_FILE &&
         !memmem(value, strlen(value), one.path.start, one.path.length)) ||
        one.level != other.level || one.flush_level != other.flush_level ||
        one.output != other.output || one.path.length != other.path.length ||
        one.wanted != other.wanted)
        abort();
    free(untidy);
    free(value);
    return 0;
}
