/* Whatever is pasted, what is found is a failure of its set, and a call is a name in the line. */
#include "tool/call_causes.h"
#include "tool/pasted.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const struct sighting *sighting, void *data)
{
    const struct span *line = data;
    const ur_code_set_t *set = sighting->entry->set;
    const char *call = sighting->call;

    if (sighting->code < set->codes || sighting->code >= set->codes + set->count ||
        sighting->code->result == UR_RESULT_SUCCESS ||
        call_causes(set, sighting->code, call).length == 0)
        abort();
    if (call && !memmem(line->start, line->length, call, strlen(call)))
        abort();
    for (; call && *call; call++)
        if (!ascii_in_identifier(*call))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct catalog catalog;
    struct span line = {(const char *)data, size};

    if (catalog.count == 0 && !catalog_open(&catalog, NULL, stderr))
        abort();
    pasted_find_codes(&catalog, line.start, line.length, check, &line);
    return 0;
}
