/* A libcuda.so.1, and libraries built on it, that fail as a test tells them to. They choose no code
 * themselves, so a test on them checks only the explanation. */
#ifndef TESTS_SETUP_PROGRAMS_SCRIPTED_H
#define TESTS_SETUP_PROGRAMS_SCRIPTED_H

#include <stddef.h>

struct script {
    int code;         /* for each call but the queries */
    int library_code; /* for each call of a library */
    int version, devices, architecture, compute_mode;
};

#pragma GCC visibility push(default)
extern struct script script;

int cuDriverGetVersion(int *version);
int cuDeviceGetCount(int *count);
int cuDeviceGetAttribute(int *value, int attribute, int device);
int cuGetProcAddress(const char *name, void **function, int version);
int cuModuleGetFunctionCount(unsigned *count, void *module);
int cuModuleEnumerateFunctions(void **functions, unsigned count, void *module);
int cuFuncGetName(const char **name, void *function);

int cuInit(unsigned flags);
int cuDeviceGet(int *device, int ordinal);
int cuCtxCreate_v4(void **context, void *parameters, unsigned flags, int device);
int cuModuleLoad(void **module, const char *file);
int cuModuleLoadData(void **module, const void *image);
int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options,
                       void **values);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuModuleGetGlobal(void **pointer, size_t *size, void *module, const char *name);
int cuLibraryLoadData(void **library, const void *image);
int cuLibraryGetKernel(void **kernel, void *library, const char *name);
int cuKernelGetFunction(void **function, void *kernel);
int cuFuncLoad(void *function);

/* Each of these asks the driver for device 5. */
int cublasCreate_v2(void **handle);
int cublasSscal_v2(void);
int cublasSscal(void);
int cudnnCreate(void **handle);
int cudnnBackendFinalize(void *descriptor);
int ncclCommInitAll(void **communicators, int count);

void cudnnGetLastErrorString(char *message, size_t size);
size_t cudnnGetVersion(void);
const char *ncclGetLastError(void *communicator);
int ncclCommGetAsyncError(void *communicator, int *result);
#pragma GCC visibility pop

#endif
