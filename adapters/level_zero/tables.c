/* The codes of Level Zero, and the calls whose arguments are read and that can be refused. */
#include "level_zero/level_zero.h"

static const ur_code_t codes[] = {
#define CODE(value, name, result, text) {value, "ZE_RESULT_" #name, UR_RESULT_##result, text},
#include "level_zero/codes.def"
#undef CODE
};

enum { OUT_OF_DEVICE_MEMORY = 0x70000003 };

#define CALLS(X) \
    X(zeInit, "flags:u") \
    X(zeInitDrivers, ":n") \
    X(zeDriverGet, ":n") \
    X(zeDeviceGet, "_ :n") \
    X(zeDeviceGetSubDevices, "_ :n") \
    X(zeContextCreate, "_ _ :h") \
    X(zeContextCreateEx, "_ _ devices:u _ :h") \
    X(zeCommandQueueCreate, "_ _ _ :h") \
    X(zeCommandQueueExecuteCommandLists, "_ lists:u") \
    X(zeCommandQueueSynchronize, "") \
    X(zeCommandListCreate, "_ _ _ :h") \
    X(zeCommandListCreateImmediate, "_ _ _ :h") \
    X(zeCommandListAppendLaunchKernel, "_ _ groups:g") \
    X(zeCommandListAppendMemoryCopy, "_ destination:p source:p size:z") \
    X(zeEventPoolCreate, "_ _ devices:u _ :h") \
    X(zeEventCreate, "_ _ :h") \
    X(zeEventCounterBasedCreate, "_ _ _ :h") \
    X(zeEventHostSynchronize, "") \
    X(zeFenceCreate, "_ _ :h") \
    X(zeImageCreate, "_ _ _ :h") \
    X(zeSamplerCreate, "_ _ _ :h") \
    X(zeMemAllocDevice, "_ _ size:z alignment:z _ :o") \
    X(zeMemAllocHost, "_ _ size:z alignment:z :o") \
    X(zeMemAllocShared, "_ _ _ size:z alignment:z _ :o") \
    X(zeMemFree, "_ pointer:p") \
    X(zeModuleCreate, "_ _ _ :h :o") \
    X(zeModuleDynamicLink, "modules:u _ :o") \
    X(zeModuleGetFunctionPointer, "_ name:s") \
    X(zeModuleGetGlobalPointer, "_ name:s") \
    X(zeKernelCreate, "_ _ :h") \
    X(zeKernelSetArgumentValue, "_ index:u size:z") \
    X(zeKernelSetGroupSize, "_ x:u y:u z:u")

const struct call_shape level_zero_shapes[] = {CALLS(CALL_SHAPE){NULL, NULL}};

const ur_code_set_t level_zero_codes = {
    "ze", "ze", codes, COUNT(codes), REFUSABLE(CALLS), OUT_OF_DEVICE_MEMORY};
