/* A Level Zero program that knows nothing of urlast. It prints the codes that it gets. */
#include <level_zero/ze_api.h>
#include <stdio.h>

int main(void)
{
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    uint32_t count = 1;
    ze_result_t result = zeInit(0);

    if (result == ZE_RESULT_SUCCESS && zeDriverGet(&count, &driver) == ZE_RESULT_SUCCESS &&
        zeDeviceGet(driver, &count, &device) == ZE_RESULT_SUCCESS)
        result = zeDeviceGetStatus(device);
    printf("%#x\n", result);
    return 0;
}
