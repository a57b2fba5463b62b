/* The logs of builds that failed. */
#include "common.h"

#include <ctype.h>
#include <string.h>

static void tell_log(struct text *text, cl_program program, cl_device_id device)
{
    size_t size;
    char *log = ASK_ALLOCATED(&size, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    char name[PHRASE_SIZE] = "";
    size_t length = log ? strlen(log) : 0;

    while (length && isspace((unsigned char)log[length - 1]))
        log[--length] = '\0';
    if (length) {
        driver->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        text_append_format(text, "%sbuild log", text->length ? "; " : "");
        if (*name)
            text_append_format(text, " of device '%s'", name);
        text_append_format(text, ":\n%s", log);
    }
    free(log);
}

cl_build_status build_status(cl_program program, cl_device_id device)
{
    cl_build_status status = BUILD_STATUS_UNKNOWN;

    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                  NULL);
    return status;
}

void tell_failed_builds(struct text *text, cl_program program, const cl_device_id *devices,
                        cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        if (build_status(program, devices[i]) != CL_BUILD_SUCCESS)
            tell_log(text, program, devices[i]);
}

cl_platform_id tell_build_logs(struct text *text, cl_program program)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = ASK_ARRAY(devices, MAX_DEVICES, clGetProgramInfo, program, CL_PROGRAM_DEVICES);

    tell_failed_builds(text, program, devices, count);
    return count ? ASK(cl_platform_id, clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM) : NULL;
}

bool has_log(int64_t code)
{
    return code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
           code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS ||
           code == CL_INVALID_COMPILER_OPTIONS || code == CL_INVALID_LINKER_OPTIONS ||
           code == CL_INVALID_BINARY;
}

void add_logs(struct why *why, const struct text *logs)
{
    if (logs->length && why->rank)
        text_append_format(&why->finding, "; %s", logs->data);
    else if (logs->length)
        why_broken(why, why->code, "%s", logs->data);
}
