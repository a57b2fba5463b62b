/* Built once for each library, with CUBLAS, CUDNN or NCCL defined. */
#include "scripted.h"

#include <stdio.h>

static int work(void)
{
    int device;

    cuDeviceGet(&device, 5);
    return script.library_code;
}

#if defined(CUBLAS)
int cublasCreate_v2(void **handle)
{
    return work();
}

int cublasSscal_v2(void)
{
    return work();
}

int cublasSscal(void)
{
    return work();
}
#elif defined(CUDNN)
static _Thread_local const char *last_message = "";

int cudnnCreate(void **handle)
{
    last_message = "no 100%s handle";
    return work();
}

int cudnnBackendFinalize(void *descriptor)
{
    return work();
}

void cudnnGetLastErrorString(char *message, size_t size)
{
    snprintf(message, size, "%s", last_message);
    last_message = "";
}

size_t cudnnGetVersion(void)
{
    return 91002;
}
#else
int ncclCommInitAll(void **communicators, int count)
{
    return work();
}

const char *ncclGetLastError(void *communicator)
{
    return "Error while creating shared memory segment";
}

int ncclCommGetAsyncError(void *communicator, int *result)
{
    *result = script.library_code;
    return 0;
}
#endif
