/* SPIR-V's own names for what the modules use. icpx warns that OpenCL's are undefined. */
#ifndef DEVICE_ITT_SPIRV_H
#define DEVICE_ITT_SPIRV_H

#define SPIRV __attribute__((overloadable))
#define SPIRV_CONSTANT __attribute__((overloadable, const))

SPIRV char __spirv_SpecConstant(int id, char default_value);

SPIRV_CONSTANT size_t __spirv_BuiltInGlobalInvocationId(int axis);
SPIRV_CONSTANT size_t __spirv_BuiltInGlobalOffset(int axis);
SPIRV_CONSTANT size_t __spirv_BuiltInGlobalSize(int axis);
SPIRV_CONSTANT size_t __spirv_BuiltInWorkgroupId(int axis);
SPIRV_CONSTANT size_t __spirv_BuiltInWorkgroupSize(int axis);
#define get_global_id __spirv_BuiltInGlobalInvocationId
#define get_global_offset __spirv_BuiltInGlobalOffset
#define get_global_size __spirv_BuiltInGlobalSize
#define get_group_id __spirv_BuiltInWorkgroupId
#define get_local_size __spirv_BuiltInWorkgroupSize

#endif
