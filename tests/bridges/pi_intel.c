/* The pi bridge on the plugins of DPC++ 2024.2.1, which are in the folder $PLUGINS. */
#include "core/fixture.h"

static char *plugin_path(const char *backend)
{
    return format("%s/libpi_%s.so", getenv("PLUGINS"), backend);
}

static ur_result_t add(const char *backend)
{
    return urSetAdapterOption(adapter_named("pi"), "plugin", plugin_path(backend));
}

TEST(opencl_plugins_platforms_answer_with_nothing)
{
    const char *name;

    setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd", 1);
    assert_ok(add("opencl"));
    assert_ok(urGetPlatformName(platform_of("pi"), &name));
    ck_assert_str_eq(name, "Portable Computing Language");
    assert_last(platform_of("pi"), UR_RESULT_SUCCESS, "");
}

TEST(level_zero_plugins_real_message_comes_through)
{
    enum { ANY_DEVICE = 0xffffffff, FREE_MEMORY = 0x10029, ASK_THE_PLUGIN = -996 };
    uint64_t bytes;
    void *device;

    unsetenv("ZES_ENABLE_SYSMAN");
    setenv("ZE_ENABLE_ALT_DRIVERS", build_path("tests/ze-driver/first.so"), 1);
    assert_ok(add("level_zero"));

    void *plugin = dlopen(plugin_path("level_zero"), RTLD_NOW | RTLD_NOLOAD);
    int32_t (*get_devices)(void *, uint64_t, uint32_t, void **, uint32_t *) =
        dlsym(plugin, "piDevicesGet");
    int32_t (*get_info)(void *, uint32_t, size_t, void *, size_t *) =
        dlsym(plugin, "piDeviceGetInfo");

    ck_assert_int_eq(get_devices(platform_of("pi"), ANY_DEVICE, 1, &device, NULL), 0);
    ck_assert_int_eq(get_info(device, FREE_MEMORY, sizeof bytes, &bytes, NULL), ASK_THE_PLUGIN);

    const ur_record_t *record = record_of(platform_of("pi"));

    ck_assert_int_eq(record->result, UR_RESULT_ERROR_UNINITIALIZED);
    ck_assert_int_eq(record->native, -1102);
    assert_contains(record->message, "ZES_ENABLE_SYSMAN");
}

TEST(plugin_whose_entry_aborts_is_refused)
{
    assert_declined(add("unified_runtime"), UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
                    "aborts the process");
}
