#include "scripted.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Its functions keep the driver's signatures. */
/* NOLINTBEGIN(misc-unused-parameters) */

enum { COMPUTE_MODE = 20, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

struct script script = {.version = 13000, .devices = 1, .architecture = 86};

/* For a program that cannot set `script`. */
__attribute__((constructor)) static void read_settings(void)
{
    const char *code = getenv("SCRIPTED_CODE"), *version = getenv("SCRIPTED_VERSION");

    if (code)
        script.code = (int)strtol(code, NULL, 10);
    if (version)
        script.version = (int)strtol(version, NULL, 10);
    if (script.code)
        script.devices = 0;
}

static int make(void **handle)
{
    static uintptr_t count;

    *handle = (void *)(++count << 12);
    return script.code;
}

int cuDriverGetVersion(int *version)
{
    *version = script.version;
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = script.devices;
    return script.devices ? 0 : 3;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = attribute == CAPABILITY_MAJOR   ? script.architecture / 10
             : attribute == CAPABILITY_MINOR ? script.architecture % 10
             : attribute == COMPUTE_MODE     ? script.compute_mode
                                             : 0;
    return 0;
}

int cuGetProcAddress(const char *name, void **function, int version)
{
    *function = strcmp(name, "cuInit") == 0               ? (void *)cuInit
                : strcmp(name, "cuDriverGetVersion") == 0 ? (void *)cuDriverGetVersion
                : strcmp(name, "cuGetProcAddress") == 0   ? (void *)cuGetProcAddress
                                                          : NULL;
    return 0;
}

int cuModuleGetFunctionCount(unsigned *count, void *module)
{
    *count = 1;
    return 0;
}

int cuModuleEnumerateFunctions(void **functions, unsigned count, void *module)
{
    *functions = "_ZN5image4blurIfEEvPT_";
    return 0;
}

int cuFuncGetName(const char **name, void *function)
{
    *name = function;
    return 0;
}

int cuInit(unsigned flags)
{
    return script.code;
}

int cuDeviceGet(int *device, int ordinal)
{
    return script.code;
}

int cuCtxCreate_v4(void **context, void *parameters, unsigned flags, int device)
{
    return make(context);
}

int cuModuleLoad(void **module, const char *file)
{
    return make(module);
}

int cuModuleLoadData(void **module, const void *image)
{
    return make(module);
}

int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options,
                       void **values)
{
    return make(module);
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    return make(function);
}

int cuModuleGetGlobal(void **pointer, size_t *size, void *module, const char *name)
{
    return make(pointer);
}

int cuLibraryLoadData(void **library, const void *image)
{
    return make(library);
}

int cuLibraryGetKernel(void **kernel, void *library, const char *name)
{
    return make(kernel);
}

int cuKernelGetFunction(void **function, void *kernel)
{
    return make(function);
}

int cuFuncLoad(void *function)
{
    return script.code;
}
/* NOLINTEND(misc-unused-parameters) */
