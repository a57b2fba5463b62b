#include "call_causes.h"

#include "testing/spelling.h"

#include <fnmatch.h>
#include <string.h>

static const struct {
    const char *code, *calls, *causes;
} rows[] = {
#define CAUSES(code, calls, causes) {#code, calls, causes},
#include "call_causes.def"
};

static bool is_row_of(const char *name, const ur_code_t *code)
{
    bool is_gpu_code = fnmatch("@(cuda|CUDA_|hip)@(Error|ERROR)*", code->name, FNM_EXTMATCH) == 0;

    return strcmp(name, code->name) == 0 ||
           (is_gpu_code && spelling_is_code(name, code->value, code->name));
}

struct span call_causes(const ur_code_t *code, const char *call)
{
    struct span description = span_of(code->description);
    bool depends_on_call = false;

    for (size_t i = 0; call && i < COUNT(rows); i++) {
        if (!is_row_of(rows[i].code, code))
            continue;
        if (fnmatch(rows[i].calls, call, FNM_EXTMATCH) == 0)
            return span_of(rows[i].causes);
        depends_on_call = true;
    }
    /* A description is "MEANING; USUAL CAUSES". */
    return depends_on_call ? span_split(&description, ';') : description;
}
