/* An adapter for getaddrinfo, built outside the tree:
 *
 *     cc -shared -fPIC $(pkg-config --cflags urlast) adapter.c -o liburlast_resolver.so
 *
 * With its folder on URLAST_ADAPTER_PATH, a program checks its calls with
 *
 *     #define CHECK_RESOLVER(call) URLAST_CHECK("resolver", "eai", call, #call, NULL) */
#include <netdb.h>
#include <urlast/adapter.h>

static const ur_code_t codes[] = {
    {EAI_NONAME, "EAI_NONAME", UR_RESULT_ERROR_INVALID_VALUE, "no such host or service"},
    {EAI_AGAIN, "EAI_AGAIN", UR_RESULT_ERROR_DEVICE_NOT_AVAILABLE, "no name server answered"},
    {EAI_MEMORY, "EAI_MEMORY", UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "out of memory"},
};
static const ur_code_set_t code_set = {
    .name = "eai", .codes = codes, .count = sizeof codes / sizeof *codes};

/* The backend has no handle of its own, and any address that is ours will do. */
#define PLATFORM ((ur_platform_handle_t)&code_set)

static ur_result_t discover(void)
{
    return ur_link.loader->add_platform(ur_link.adapter, PLATFORM, "Resolver");
}

static ur_result_t check_failed(const ur_failure_t *seen, const void *object)
{
    ur_failure_t failure = *seen;

    (void)object;
    discover();
    failure.platform = PLATFORM;
    return ur_link.loader->fail(ur_link.adapter, &failure, gai_strerror((int)seen->native));
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "resolver",
    .summary = "getaddrinfo",
    .link = &ur_link,
    .code_sets = &code_set,
    .code_set_count = 1,
    .discover = discover,
    .check_failed = check_failed,
};
UR_DEFINE_ADAPTER(ops);
