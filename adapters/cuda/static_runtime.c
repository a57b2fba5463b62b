#include "cuda/static_runtime.h"

#include "cuda/codes.h"
#include "elf/loaded.h"
#include "hooked/hooked.h"

#include <string.h>

enum { DEINITIALIZED = 4, INVALID_CONTEXT = 201, REMEMBERED = 32 };

static atomic_bool is_driver_reached;

static bool is_in_static_runtime(const void *address)
{
    /* Each holds where an object starts, which is even, plus 1 if it has a runtime. */
    static _Atomic uintptr_t answers[REMEMBERED];
    static atomic_uint answer_count;
    struct image image;

    if (!loaded_find_address(&image, address))
        return false;
    for (size_t i = 0; i < REMEMBERED; i++)
        if ((answers[i] & ~(uintptr_t)1) == image.start)
            return answers[i] & 1;

    bool has_runtime =
        image_has_text(&image, "CUDA driver version is insufficient for CUDA runtime version");

    answers[answer_count++ % REMEMBERED] = image.start + has_runtime;
    return has_runtime;
}

void static_runtime_notice(const char *file, const void *caller)
{
    if (!is_driver_reached && image_path_matches(file, CUDA_DRIVER, strcspn(CUDA_DRIVER, ".")) &&
        !hooked_is_own(caller) && is_in_static_runtime(caller))
        urlast_hook_suspect(&hooked_client,
                            "a statically linked runtime never started the driver, which may be "
                            "missing or too old; link with -cudart shared to see its failures");
}

void static_runtime_driver_reached(void)
{
    is_driver_reached = true;
    urlast_hook_seen(&hooked_client);
}

/* It asks for the current context's device in order to learn that there is none, and at exit it
 * frees what it holds whether or not the driver has shut down. */
bool static_runtime_handles(const struct call *call)
{
    return (call->code == DEINITIALIZED ||
            (call->code == INVALID_CONTEXT && strcmp(call->name, "cuCtxGetDevice") == 0)) &&
           is_in_static_runtime(call->caller);
}
