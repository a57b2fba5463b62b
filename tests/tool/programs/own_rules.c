/* Injects a failure of its own, removes its rules, and then aborts if a call fails. */
#include <stdlib.h>
#include <urlast/mock.h>
#include <urlast/testing.h>
#include <urlast/tool.h>

int main(void)
{
    ur_adapter_handle_t mock;
    ur_platform_handle_t platform;

    if (urFindAdapter("mock", &mock) || urGetPlatforms(mock, 1, &platform, NULL) ||
        urInjectFailures("urCallMock@1") || !urCallMock(platform) || urGetInjectionCount() != 1 ||
        urInjectFailures(NULL))
        return EXIT_FAILURE;
    urSetInjector(NULL);
    if (urCallMock(platform)) /* mark: after_own_rules */
        abort();
    return EXIT_SUCCESS;
}
