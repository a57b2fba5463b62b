#include "why.h"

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
        text_append_format(text, "%sbuild log of device '%s':\n%s", text->length ? "; " : "", name,
                           log);
    }
    free(log);
}

cl_build_status build_status(cl_program program, cl_device_id device)
{
    cl_build_status status = CL_BUILD_NONE;

    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                  NULL);
    return status;
}

cl_platform_id tell_build_logs(struct text *text, cl_program program)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = ASK_ARRAY(devices, MAX_DEVICES, clGetProgramInfo, program, CL_PROGRAM_DEVICES);

    for (cl_uint i = 0; i < count; i++)
        if (build_status(program, devices[i]) != CL_BUILD_SUCCESS)
            tell_log(text, program, devices[i]);
    return count ? ASK(cl_platform_id, clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM) : NULL;
}
