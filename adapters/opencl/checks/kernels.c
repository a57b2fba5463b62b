/* Making kernels, and asking about them. */
#include "common.h"

#include "explain/nearest.h"

/* Returns a malloc'd list, or NULL. Intel's driver has no answer where the list is empty. */
static char *kernel_names(cl_program program)
{
    size_t size, count = 1;
    char *names = ASK_ALLOCATED(&size, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);

    if (!names)
        driver->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    return count ? names : strdup("");
}

/* The code has this one meaning. What the builds were given shows where to look. */
static void check_definition(struct why *why, cl_program program, const char *kernel)
{
    if (why->around->device_count < 2 ||
        !why_suspect(why, CL_INVALID_KERNEL_DEFINITION,
                     "the definition of %s is not the same on all %u devices of the program",
                     kernel, why->around->device_count))
        return;
    for (cl_uint i = 0; i < why->around->device_count; i++) {
        cl_device_id device = why->around->devices[i];
        size_t size;
        char *options =
            ASK_ALLOCATED(&size, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);

        if (options)
            text_append_format(&why->finding, "; the build for %s had the options \"%s\"",
                               as_device(why, device), options);
        free(options);
    }
}

void explain_kernel(struct why *why, cl_program program, const char *kernel_name)
{
    struct text wanted;

    if (!is_live(program, KIND_PROGRAM) || !check_built(why, program))
        return;

    char *names = kernel_names(program);

    text_start(&wanted, MESSAGE_LIMIT);

    bool readable = peek_string(&wanted, kernel_name);

    if (names && readable && !list_has_name(names, wanted.data, wanted.length) &&
        why_broken(why, CL_INVALID_KERNEL_NAME, "the program has no kernel named '%s'",
                   wanted.data)) {
        tell_names(&why->finding, names, wanted.data, "kernels");
        tell_function_in_source(&why->finding, program, wanted.data);
        tell_entry_point_in_module(&why->finding, program, wanted.data);
    }
    check_definition(why, program, phrase(why, "kernel '%.200s'", wanted.data));
    text_free(&wanted);
    free(names);
}

void explain_kernels(struct why *why, cl_program program, size_t num_kernels,
                     const cl_kernel *kernels)
{
    if (!is_live(program, KIND_PROGRAM) || !check_built(why, program))
        return;

    size_t count = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);

    if (kernels && num_kernels < count)
        why_broken(why, CL_INVALID_VALUE,
                   "the program has %zu kernel%s, but num_kernels is only %zu", count,
                   plural(count), num_kernels);
    check_definition(why, program, "a kernel");
}

void explain_exec_info(struct why *why, cl_kernel_exec_info name, size_t size,
                       const void *param_value)
{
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
               peek(&enable, param_value, size) && enable &&
               devices_lack(why, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)) {
        why_broken(why, CL_INVALID_OPERATION, "%s lacks CL_DEVICE_SVM_FINE_GRAIN_SYSTEM",
                   as_devices(why));
    }
}

static void check_device_named(struct why *why, cl_device_id device)
{
    struct tracked kernel;

    if (device && why->code == CL_INVALID_KERNEL &&
        tracked_get(why->around->kernel, KIND_KERNEL, &kernel) &&
        is_live(kernel.parent, KIND_PROGRAM))
        check_built(why, kernel.parent);
    if (!device && why->around->device_count > 1)
        why_broken(why, CL_INVALID_DEVICE,
                   "device is NULL, which needs a single device, but the program has %u",
                   why->around->device_count);
}

void explain_work_group_info(struct why *why, cl_device_id device, cl_uint name)
{
    check_device_named(why, device);
    if (name == CL_KERNEL_GLOBAL_WORK_SIZE &&
        devices_lack(why, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM))
        why_broken(why, CL_INVALID_VALUE,
                   "CL_KERNEL_GLOBAL_WORK_SIZE is only for custom devices and built-in kernels");
}

void explain_sub_group_info(struct why *why, cl_device_id device, cl_uint name, size_t size,
                            const void *input_value)
{
    size_t most = name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT ? 1 : 3;

    check_device_named(why, device);
    if (why->code == CL_INVALID_OPERATION && devices_lack_extension(why, "_subgroups"))
        check_feature(why, "sub-groups", CL_DEVICE_MAX_NUM_SUB_GROUPS);
    if (name != CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE &&
        name != CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE && most != 1)
        return;
    if (!input_value)
        why_broken(why, CL_INVALID_VALUE, "input_value is NULL, but %s needs one",
                   as_constant(why, name));
    else if (!size || size % sizeof(size_t) || size > most * sizeof(size_t))
        why_broken(why, CL_INVALID_VALUE, "input_value_size is %zu, but %s takes %s of %zu bytes",
                   size, as_constant(why, name), most == 1 ? "one size_t" : "1 to 3 size_t values",
                   sizeof(size_t));
}
