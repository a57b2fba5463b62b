/* A model of nvJitLink 12.1, which exports no name without a version. Every link fails. */
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): these are NVIDIA's names */
#pragma GCC visibility push(default)
int __nvJitLinkComplete_12_1(void *handle);
int __nvJitLinkGetErrorLogSize_12_1(void *handle, size_t *size);
int __nvJitLinkGetErrorLog_12_1(void *handle, char *log);
#pragma GCC visibility pop

static const char error_log[] = "error: undefined reference to 'blur'";

int __nvJitLinkComplete_12_1(void *handle)
{
    (void)handle;
    return 6;
}

int __nvJitLinkGetErrorLogSize_12_1(void *handle, size_t *size)
{
    (void)handle;
    *size = sizeof error_log;
    return 0;
}

int __nvJitLinkGetErrorLog_12_1(void *handle, char *log)
{
    (void)handle;
    memcpy(log, error_log, sizeof error_log);
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */
