/* A model of a program with CUDA's runtime linked in: it has the runtime's text, and reaches the
 * driver as that does. With an argument, it then asks for more memory than there is. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *memory;
    int (*init)(unsigned), (*get_device)(int *), (*allocate)(void **, size_t), device;

    (void)arguments;
    if (!driver)
        return puts("CUDA driver version is insufficient for CUDA runtime version") < 0;

    int (*look_up)(const char *, void *) =
        (int (*)(const char *, void *))dlsym(driver, "cuGetProcAddress");

    look_up("cuFromTheFuture", &init);
    look_up("cuInit", &init);
    look_up("cuCtxGetDevice", &get_device);
    look_up("cuMemAlloc", &allocate);
    init(0);
    get_device(&device);
    printf("%d\n", allocate(&memory, count > 1 ? SIZE_MAX : 1));
    return 0;
}
