#include "fault_layer.h"

#include "opencl/api/parameters.h"

#include <string.h>

static cl_icd_dispatch next;
static _Thread_local const char *armed_call;
static _Thread_local int armed_code;
static _Thread_local bool held;
static _Thread_local size_t calls_seen;

void fault_arm(const char *call, int code)
{
    armed_call = call;
    armed_code = code;
    held = false;
}

void fault_hold(const char *call, int code)
{
    fault_arm(call, code);
    held = true;
}

size_t fault_calls_seen(void)
{
    return calls_seen;
}

static bool strikes(const char *call)
{
    calls_seen++;
    if (!armed_call || strcmp(armed_call, call) != 0)
        return false;
    if (!held)
        armed_call = NULL;
    return true;
}

static void *fail_through(cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = armed_code;
    return NULL;
}

/* Defines `faults`, with a function that may fail for each one in the dispatch table. */
#include "faults.inc"

/* Neither driver has USM, so each gets a stand-in, which marks its blocks with its initial. */
static void *allocate_usm(char mark, size_t size, cl_int *code)
{
    char *block = size && size < 1 << 20 ? malloc(size) : NULL;

    *code = block ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE;
    if (block)
        *block = mark;
    return block;
}

#define DEFINE_ALLOCATOR(name, mark) \
    static void *CL_API_CALL name(cl_context context, const cl_mem_properties_intel *properties, \
                                  size_t size, cl_uint alignment, cl_int *code) \
    { \
        (void)context, (void)properties, (void)alignment; \
        return allocate_usm(mark, size, code); \
    }
DEFINE_ALLOCATOR(allocate_on_pocl, 'P')
DEFINE_ALLOCATOR(allocate_on_oclgrind, 'O')

static void *CL_API_CALL find_extension(cl_platform_id platform, const char *function)
{
    char name[64] = "";

    if (strcmp(function, "clHostMemAllocINTEL") != 0)
        return fault_clGetExtensionFunctionAddressForPlatform(platform, function);
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return (void *)(*name == 'P' ? allocate_on_pocl : allocate_on_oclgrind);
}

URLAST_API cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                             void *param_value, size_t *param_value_size_ret)
{
    (void)param_value_size_ret;
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

URLAST_API cl_int CL_API_CALL clInitLayer(cl_uint num_entries,
                                          const cl_icd_dispatch *target_dispatch,
                                          cl_uint *num_entries_ret,
                                          const cl_icd_dispatch **layer_dispatch_ret)
{
    *num_entries_ret = sizeof faults / sizeof(void *);
    if (num_entries < *num_entries_ret)
        return CL_INVALID_VALUE;
    next = *target_dispatch;
    faults.clGetExtensionFunctionAddressForPlatform = find_extension;
    *layer_dispatch_ret = &faults;
    return CL_SUCCESS;
}

/* The name that the Khronos loader looks for. It passes one more argument, which goes unread. */
extern URLAST_API __typeof__(clInitLayer) init_with_properties __asm__("clInitLayerWithProperties")
    __attribute__((alias("clInitLayer")));
