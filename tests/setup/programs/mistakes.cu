/* A program for hipcc. It makes the mistake that its first argument names, and prints the code that
 * it gets and then what hipGetLastError says. */
#include "kernels.cu"

#include <cstdio>
#include <cstring>
#include <dlfcn.h>

static void on_host(int *)
{
}

static const char *contents_of(const char *path)
{
    static char contents[1 << 20];
    FILE *file = fopen(path, "rb");

    return file && fread(contents, 1, sizeof contents - 1, file) ? contents : nullptr;
}

static hipError_t make(const char *mistake, const char *first, const char *second)
{
    hipModule_t module;
    hipFunction_t function;
    int values[8] = {}, *cells = values;
    void *parameters[] = {&cells};

    if (strcmp(mistake, "launch") == 0)
        return hipLaunchKernel((const void *)image::sharpen, 1, 1, parameters, 0, nullptr);
    if (strcmp(mistake, "host") == 0)
        return hipLaunchKernel((const void *)on_host, 1, 1, parameters, 0, nullptr);
    if (strcmp(mistake, "device") == 0)
        return hipSetDevice(atoi(first));
    if (strcmp(mistake, "count") == 0)
        return hipGetDeviceCount(values);
    if (strcmp(mistake, "string") == 0)
        return hipMemcpyToSymbol((const void *)"totals", values, 4);
    if (strcmp(mistake, "overrun") == 0)
        return hipMemcpyToSymbol(HIP_SYMBOL(totals), values, 12, 8);
    if (strcmp(mistake, "plugin") == 0)
        return hipInit(0) || !dlopen(first, RTLD_NOW) ? hipErrorUnknown : hipSuccess;
    if (strcmp(mistake, "data") == 0)
        return hipModuleLoadData(&module, contents_of(first));

    hipError_t code = hipModuleLoad(&module, first);

    return code ? code : hipModuleGetFunction(&function, module, second);
}

int main(int count, char **arguments)
{
    printf("%d", make(arguments[1], arguments[2], count > 3 ? arguments[3] : ""));
    printf(" %d\n", hipGetLastError());
    return 0;
}
