#include "failure.h"

ur_platform_handle_t failure_host(void)
{
    ur_adapter_handle_t host;
    ur_platform_handle_t platform = NULL;

    if (urFindAdapter("host", &host) == UR_RESULT_SUCCESS)
        urGetPlatforms(host, 1, &platform, NULL);
    return platform;
}
