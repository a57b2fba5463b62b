/* The shapes of the calls that CUDA and HIP have in common; see arguments.h. */
#ifndef ADAPTERS_COMMON_GPU_CALLS_H
#define ADAPTERS_COMMON_GPU_CALLS_H

#define COPY "destination:p source:p size:z"
#define LAUNCH "_ grid:d block:d _ sharedMemBytes:z"
#define DRIVER_LAUNCH \
    "_ gridDimX:u gridDimY:u gridDimZ:u blockDimX:u blockDimY:u blockDimZ:u sharedMemBytes:u"

#define GPU_RUNTIME_CALLS(X, api) \
    X(api##SetDevice, "device:i") \
    X(api##GetDeviceProperties, "_ device:i") \
    X(api##DeviceSynchronize, "") \
    X(api##Malloc, ":o size:z") \
    X(api##MallocAsync, ":o size:z") \
    X(api##MallocManaged, ":o size:z flags:u") \
    X(api##MallocPitch, ":o _ width:z height:z") \
    X(api##Free, "pointer:p") \
    X(api##HostRegister, "pointer:p size:z flags:u") \
    X(api##Memcpy, COPY " kind:i") \
    X(api##MemcpyAsync, COPY " kind:i") \
    X(api##Memset, "destination:p value:i size:z") \
    X(api##MemsetAsync, "destination:p value:i size:z") \
    X(api##LaunchKernel, LAUNCH) \
    X(api##LaunchCooperativeKernel, "_ grid:d block:d") \
    X(api##StreamCreate, ":h") \
    X(api##StreamCreateWithFlags, ":h flags:u") \
    X(api##StreamSynchronize, "") \
    X(api##EventCreate, ":h") \
    X(api##EventCreateWithFlags, ":h flags:u") \
    X(api##EventSynchronize, "")

#define COMPILER_CALLS(X, api) \
    X(api##CreateProgram, ":h _ name:s") \
    X(api##CompileProgram, ":l") \
    X(api##AddNameExpression, "_ expression:s") \
    X(api##GetLoweredName, "_ expression:s :o")

#endif
