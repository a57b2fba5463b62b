/* A library for dlopen, whose thread-local block glibc therefore allocates at its first use. */
__attribute__((visibility("default"))) void **thread_slot(void);

void **thread_slot(void)
{
    static _Thread_local void *slot;

    return &slot;
}
