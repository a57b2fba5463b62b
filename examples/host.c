/* The main job, on the C library: a call fails, and its caller asks why. */
#include <fcntl.h>
#include <urlast/host.h>

int main(void)
{
    ur_adapter_handle_t host;
    ur_platform_handle_t platform;
    const char *message;

    if (urFindAdapter("host", &host) || urGetPlatforms(host, 1, &platform, NULL)) {
        fprintf(stderr, "%s\n", urGetLoaderError());
        return 1;
    }
    printf("before: %d\n", UR_CHECK_ERRNO(open("/no/such/model.bin", O_RDONLY)));
    urWrapLastResult(platform, "loading %s", "model.bin");

    ur_result_t result = urGetLastResult(platform, &message);

    printf("after:  %s\n        %s\n", urGetResultName(result), message);
    return 0;
}
