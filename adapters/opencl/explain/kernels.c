/* Making kernels, and asking about them. */
#include "why.h"

#include <ctype.h>
#include <string.h>

enum { NAMES_TOLD = 16 };

/* The number of edits between two names, ignoring case. Only their starts are compared. */
static size_t distance(const char *one, const char *other, size_t other_length)
{
    uint16_t row[KERNEL_NAME_SIZE];
    size_t width = strnlen(one, KERNEL_NAME_SIZE - 1);

    for (size_t i = 0; i <= width; i++)
        row[i] = (uint16_t)i;
    for (size_t j = 0; j < other_length && j < KERNEL_NAME_SIZE; j++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= width; i++) {
            size_t changed =
                diagonal + (tolower((unsigned char)one[i - 1]) != tolower((unsigned char)other[j]));
            size_t shifted = (size_t)(row[i] < row[i - 1] ? row[i] : row[i - 1]) + 1;

            diagonal = row[i];
            row[i] = (uint16_t)(changed < shifted ? changed : shifted);
        }
    }
    return row[width];
}

static void tell_names(struct text *text, const char *names, const char *wanted)
{
    size_t count = 0, least = strlen(wanted) / 3 + 2;
    const char *nearest = NULL;

    for (size_t size; *(names += strspn(names, ";")); names += size, count++) {
        size = strcspn(names, ";");

        size_t edits = distance(wanted, names, size);

        if (edits < least) {
            least = edits;
            nearest = names;
        }
        if (count < NAMES_TOLD)
            text_append_format(text, "%s'%.*s'", count ? ", " : "; it has ", (int)size, names);
    }
    if (count == 0)
        text_append_format(text, "; it has no kernels at all");
    if (count > NAMES_TOLD)
        text_append_format(text, " and %zu more", count - NAMES_TOLD);
    if (nearest && count > 1)
        text_append_format(text, "; the nearest is '%.*s'", (int)strcspn(nearest, ";"), nearest);
}

void explain_kernel(struct why *why)
{
    cl_program program = why_handle(why, "program");
    struct text wanted;
    size_t size;

    if (!program || !check_built(why, program))
        return;

    char *names = ASK_ALLOCATED(&size, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);

    text_start(&wanted, MESSAGE_LIMIT);
    if (names && peek_string(&wanted, why_pointer(why, "kernel_name")) &&
        !list_has_name(names, wanted.data, wanted.length) &&
        why_broken(why, CL_INVALID_KERNEL_NAME, "the program has no kernel named '%s'",
                   wanted.data))
        tell_names(&why->text, names, wanted.data);
    text_free(&wanted);
    free(names);
}

void explain_kernels(struct why *why)
{
    cl_program program = why_handle(why, "program");

    if (!program || !check_built(why, program))
        return;

    size_t count = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);

    if (why_pointer(why, "kernels") && why_size(why, "num_kernels") < count)
        why_broken(why, CL_INVALID_VALUE,
                   "the program has %zu kernel%s, but num_kernels is only %zu", count,
                   plural(count), why_size(why, "num_kernels"));
}

void explain_exec_info(struct why *why)
{
    uint64_t name = why_number(why, "param_name");
    size_t size = why_size(why, "param_value_size");
    cl_bool enable;
    bool is_switch = name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM ||
                     (name >= CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL &&
                      name <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL);

    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
        check_svm(why);
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        if (size % sizeof(void *))
            why_broken(why, CL_INVALID_VALUE,
                       "param_value_size %zu is not a multiple of the %zu bytes of a pointer", size,
                       sizeof(void *));
    } else if (!is_switch) {
        report_constant(why, CL_INVALID_VALUE, "param_name", name,
                        "one of the CL_KERNEL_EXEC_INFO_ names");
    } else if (size != sizeof enable) {
        why_broken(why, CL_INVALID_VALUE, "param_value_size is %zu, but a cl_bool has %zu bytes",
                   size, sizeof enable);
    } else if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM &&
               peek(&enable, why_pointer(why, "param_value"), size) && enable &&
               why_devices_lack(why, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)) {
        why_broken(why, CL_INVALID_OPERATION, "%s lacks CL_DEVICE_SVM_FINE_GRAIN_SYSTEM",
                   as_devices(why));
    }
}

static void check_device_named(struct why *why)
{
    if (!why_pointer(why, "device") && why->device_count > 1)
        why_broken(why, CL_INVALID_DEVICE,
                   "device is NULL, which needs a single device, but the program has %u",
                   why->device_count);
}

void explain_work_group_info(struct why *why)
{
    check_device_named(why);
    if (why_number(why, "param_name") == CL_KERNEL_GLOBAL_WORK_SIZE &&
        why_devices_lack(why, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM))
        why_broken(why, CL_INVALID_VALUE,
                   "CL_KERNEL_GLOBAL_WORK_SIZE is only for custom devices and built-in kernels");
}

void explain_sub_group_info(struct why *why)
{
    uint64_t name = why_number(why, "param_name");
    size_t size = why_size(why, "input_value_size");
    size_t most = name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT ? 1 : 3;

    check_device_named(why);
    if (why->code == CL_INVALID_OPERATION && why_devices_lack_extension(why, "_subgroups"))
        check_feature(why, "sub-groups", CL_DEVICE_MAX_NUM_SUB_GROUPS);
    if (name != CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE &&
        name != CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE && most != 1)
        return;
    if (!why_pointer(why, "input_value"))
        why_broken(why, CL_INVALID_VALUE, "input_value is NULL, but %s needs one",
                   as_constant(why, name));
    else if (!size || size % sizeof(size_t) || size > most * sizeof(size_t))
        why_broken(why, CL_INVALID_VALUE, "input_value_size is %zu, but %s takes %s of %zu bytes",
                   size, as_constant(why, name), most == 1 ? "one size_t" : "1 to 3 size_t values",
                   sizeof(size_t));
}
