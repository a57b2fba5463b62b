/* Starts the driver as a static runtime of CUDA 13 does, and has that runtime's text. */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*look_up)(const char *, void *, int), (*get_version)(int *), (*init)(unsigned);
    int version = 0;

    if (driver) {
        look_up = (__typeof__(look_up))dlsym(driver, "cuGetProcAddress");
        look_up("", &init, 0);
        look_up("cuFromCuda13", &init, 13000);
        look_up("cuInit", &init, 2000);
        look_up("cuDriverGetVersion", &get_version, 2020);
        get_version(&version);
    }
    if (version < 13000)
        return puts("CUDA driver version is insufficient for CUDA runtime version") < 0;
    return printf("%d\n", init(0)) < 0;
}
