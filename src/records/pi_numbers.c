#include "records/pi_numbers.h"

enum { PI_PLUGIN_SPECIFIC = -996, PI_UNKNOWN = -999 };

/* PI 15.47 took OpenCL's numbers, and added -995 to -999 and -1102. */
static bool pi_has(int64_t number)
{
    static const struct {
        int highest, lowest;
    } ranges[] = {{-1, -19},      {-30, -68},     {-995, -1013},
                  {-1057, -1059}, {-1092, -1102}, {-1138, -1140}};

    for (size_t i = 0; i < COUNT(ranges); i++)
        if (number <= ranges[i].highest && number >= ranges[i].lowest)
            return true;
    return false;
}

#define R(name) UR_RESULT_ERROR_##name

/* Each PI number with the results that mean it. Any other result is plugin-specific. */
static const struct {
    int32_t number;
    ur_result_t results[6];
} meanings[] = {
    {-1, {R(DEVICE_NOT_FOUND)}},
    {-2,
     {R(DEVICE_NOT_AVAILABLE), R(DEVICE_LOST), R(DEVICE_REQUIRES_RESET),
      R(DEVICE_IN_LOW_POWER_STATE)}},
    {-3, {R(COMPILER_NOT_AVAILABLE)}},
    {-4, {R(MEM_OBJECT_ALLOCATION_FAILURE), R(OBJECT_ALLOCATION_FAILURE)}},
    {-5, {R(OUT_OF_RESOURCES), R(OUT_OF_DEVICE_MEMORY)}},
    {-6, {R(OUT_OF_HOST_MEMORY)}},
    {-7, {R(PROFILING_INFO_NOT_AVAILABLE)}},
    {-8, {R(OVERLAPPING_REGIONS)}},
    {-10, {R(UNSUPPORTED_IMAGE_FORMAT)}},
    {-11, {R(PROGRAM_BUILD_FAILURE)}},
    {-13, {R(MISALIGNED_SUB_BUFFER_OFFSET)}},
    {-14, {R(IN_EVENT_LIST_EXEC_STATUS)}},
    {-17, {R(PROGRAM_LINK_FAILURE)}},
    {-18, {R(DEVICE_PARTITION_FAILED)}},
    {-30,
     {R(INVALID_VALUE), R(INVALID_ARGUMENT), R(INVALID_NULL_HANDLE), R(INVALID_NULL_POINTER),
      R(INVALID_ENUMERATION), R(UNSUPPORTED_ALIGNMENT)}},
    {-30, {R(INVALID_KERNEL_ATTRIBUTE_VALUE), R(INVALID_GLOBAL_NAME), R(INVALID_SPEC_ID)}},
    {-32, {R(INVALID_PLATFORM)}},
    {-33, {R(INVALID_DEVICE)}},
    {-34, {R(INVALID_CONTEXT)}},
    {-35, {R(INVALID_QUEUE_PROPERTIES)}},
    {-36, {R(INVALID_QUEUE)}},
    {-37, {R(INVALID_HOST_PTR)}},
    {-38, {R(INVALID_MEM_OBJECT)}},
    {-39, {R(INVALID_IMAGE_FORMAT_DESCRIPTOR)}},
    {-40, {R(INVALID_IMAGE_SIZE)}},
    {-41, {R(INVALID_SAMPLER)}},
    {-42, {R(INVALID_BINARY), R(INVALID_NATIVE_BINARY)}},
    {-44, {R(INVALID_PROGRAM)}},
    {-45, {R(INVALID_PROGRAM_EXECUTABLE), R(PROGRAM_UNLINKED)}},
    {-46, {R(INVALID_KERNEL_NAME)}},
    {-48, {R(INVALID_KERNEL)}},
    {-49, {R(INVALID_KERNEL_ARGUMENT_INDEX)}},
    {-51, {R(INVALID_KERNEL_ARGUMENT_SIZE)}},
    {-52, {(ur_result_t)27 /* INVALID_KERNEL_ARGS, which Intel's header deprecates */}},
    {-53, {R(INVALID_WORK_DIMENSION)}},
    {-54, {R(INVALID_WORK_GROUP_SIZE), R(INVALID_GROUP_SIZE_DIMENSION)}},
    {-55, {R(INVALID_WORK_ITEM_SIZE)}},
    {-57, {R(INVALID_EVENT_WAIT_LIST)}},
    {-58, {R(INVALID_EVENT), R(INVALID_SYNCHRONIZATION_OBJECT)}},
    {-59, {R(INVALID_OPERATION), R(HANDLE_OBJECT_IN_USE)}},
    {-61, {R(INVALID_BUFFER_SIZE), R(INVALID_SIZE), R(UNSUPPORTED_SIZE), R(INVALID_USM_SIZE)}},
    {-63, {R(INVALID_GLOBAL_WIDTH_DIMENSION)}},
    {-68, {R(INVALID_DEVICE_PARTITION_COUNT)}},
    {-995, {R(UNSUPPORTED_FEATURE), R(UNSUPPORTED_VERSION), R(UNSUPPORTED_ENUMERATION)}},
    {-998, {R(FUNCTION_ADDRESS_NOT_AVAILABLE)}},
    {PI_UNKNOWN, {R(UNKNOWN)}},
    {-1102, {R(UNINITIALIZED)}},
    {-1138, {R(INVALID_COMMAND_BUFFER_EXP), R(INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP)}},
    {-1139,
     {R(INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP),
      R(INVALID_COMMAND_BUFFER_SYNC_POINT_EXP)}},
};

int32_t pi_number(const ur_record_t *record, bool native_is_pi)
{
    if (record->result == UR_RESULT_SUCCESS)
        return 0;
    if (native_is_pi && pi_has(record->native))
        return (int32_t)record->native;
    for (size_t i = 0; i < COUNT(meanings); i++)
        for (size_t j = 0; j < COUNT(meanings[i].results) && meanings[i].results[j]; j++)
            if (meanings[i].results[j] == record->result)
                return meanings[i].number;
    return PI_PLUGIN_SPECIFIC;
}
