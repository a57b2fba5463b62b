/* Mentions an earlier call as an adapter does. It is built at a fixed address. */
#include <urlast/urlast.h>

static __attribute__((noinline)) void *call_site(void)
{
    return (char *)__builtin_return_address(0) - 1;
}

int main(int argc, char **argv)
{
    void *site = call_site(); // mark: earlier

    urSetThreadLastResult(UR_RESULT_ERROR_INVALID_VALUE,
                          "made at /unknown+0x12, at %s+0x1 and freed at %s+%p", argv[0], argv[0],
                          site);
    return argc - 1;
}
