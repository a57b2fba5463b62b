/* Any text gives entries that each have a key, or a reason that begins with a line's number. */
#include "tool/suppression_file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_entry(const struct suppression *entry)
{
    size_t length = 0;

    for (enum suppression_key key = 0; key < SUPPRESSION_KEYS; key++)
        length += entry->values[key] ? strlen(entry->values[key]) : 0;
    if (length == 0 || entry->line == 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1), *reason;
    size_t length;
    FILE *problem = open_memstream(&reason, &length);
    bool is_valid = suppression_file_parse(memcpy(text, data, size), size, check_entry, problem);

    fclose(problem);
    if (is_valid != (strtoul(reason, NULL, 10) == 0))
        abort();
    free(reason);
    free(text);
    return 0;
}
