/* PI's codes: most are OpenCL's under another prefix. */
#include "pi/codes.h"

#include "opencl/codes.h"

#include <string.h>
#include <urlast/adapter.h>

/* PI's own, and those that it names differently. */
static const ur_code_t own_codes[] = {
    {0, "PI_SUCCESS", UR_RESULT_SUCCESS, "the call succeeded; with a message, it is a warning"},
    {-36, "PI_ERROR_INVALID_QUEUE", UR_RESULT_ERROR_INVALID_QUEUE,
     "the queue is NULL or was released"},
    {-995, "PI_ERROR_UNSUPPORTED_FEATURE", UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
     "the plugin or the device cannot do this"},
    {-996, "PI_ERROR_PLUGIN_SPECIFIC_ERROR", UR_RESULT_ERROR_ADAPTER_SPECIFIC,
     "the plugin has an error or a warning waiting; ask for the last result"},
    {-997, "PI_ERROR_COMMAND_EXECUTION_FAILURE", UR_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS,
     "a command could not be queued or failed while it ran"},
    {-998, "PI_ERROR_FUNCTION_ADDRESS_IS_NOT_AVAILABLE",
     UR_RESULT_ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE,
     "the device function exists, but the backend cannot give its address"},
    {-999, "PI_ERROR_UNKNOWN", UR_RESULT_ERROR_UNKNOWN,
     "the backend's code has no PI number; run the program under urlast run to see it"},
    {-1102, "PI_ERROR_UNINITIALIZED", UR_RESULT_ERROR_UNINITIALIZED,
     "the backend was never started, or was already unloaded"},
};
enum { OWN_COUNT = sizeof own_codes / sizeof *own_codes };

static ur_code_t codes[OWN_COUNT + OPENCL_CODE_COUNT];
static char names[OPENCL_CODE_COUNT][64];
ur_code_set_t pi_code_set = {.name = "pi", .call_prefix = "pi", .codes = codes};

static bool pi_took(const ur_code_t *code)
{
    for (size_t i = 0; i < OWN_COUNT; i++)
        if (own_codes[i].value == code->value)
            return false;
    /* Of the two names that each DX9 code has, PI took Intel's. */
    return urIsPiCode(code->value) && !strstr(code->name, "DX9_MEDIA");
}

__attribute__((constructor)) static void fill_codes(void)
{
    memcpy(codes, own_codes, sizeof own_codes);
    pi_code_set.count = OWN_COUNT;
    for (size_t i = 0; i < OPENCL_CODE_COUNT; i++) {
        if (!pi_took(&opencl_codes[i]))
            continue;
        snprintf(names[i], sizeof names[i], "PI_ERROR_%s", opencl_codes[i].name + strlen("CL_"));
        codes[pi_code_set.count] = opencl_codes[i];
        codes[pi_code_set.count++].name = names[i];
    }
}
