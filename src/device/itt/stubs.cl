/* The nine stubs that do nothing, for a tool to find by name.
 *
 * An optimiser deletes a call of an empty function, and an argument that is never used. `optnone`
 * would stop it, but needs a SPIR-V extension that some runtimes refuse. A volatile store does not.
 */
#include <urlast/device/arguments.h>
#include <urlast/device/itt.h>

#define URLAST_ITT_KEEP(number, argument) kept = (size_t)(argument);
#define URLAST_ITT_STUB(name, parameters, arguments) \
    __attribute__((noinline)) void __itt_offload_##name##_stub parameters \
    { \
        volatile size_t kept __attribute__((unused)); \
        URLAST_EACH(URLAST_ITT_KEEP, ~, URLAST_UNWRAP arguments) \
    }

URLAST_EACH_ANNOTATION(URLAST_ITT_STUB)
