/* The readers of device code stay within the bytes that they are given, whatever those are. */
#include "gpu/device_code.h"

#include "base/peek.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct bytes input;

/* This replaces the safe reader, which would hide a stray read from the sanitizer. */
bool peek(void *copy, const void *address, size_t size)
{
    uintptr_t offset = (uintptr_t)address - input.start;

    if (offset > input.size || size > input.size - offset)
        abort();
    memcpy(copy, address, size);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = (struct bytes){(uintptr_t)data, size};

    struct device_code *code = device_code_read(input);

    if (!code || code->count > MOST_TARGETS || (size && code->format == CODE_UNREADABLE))
        abort();
    for (size_t i = 0; i < code->count; i++) {
        if (strnlen(code->targets[i].name, TARGET_NAME_SIZE) == TARGET_NAME_SIZE)
            abort();
        target_may_run_on(&code->targets[i], "sm_90");
        target_may_run_on(&code->targets[i], "gfx90a:sramecc+:xnack-");
    }
    device_code_free(code);
    return 0;
}
