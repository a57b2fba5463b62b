/* Short ways to reach the core's adapters, platforms and records. */
#ifndef TESTS_SUPPORT_CORE_H
#define TESTS_SUPPORT_CORE_H

#include "suite.h"
#include "system.h"

#include <urlast/urlast.h>

#define assert_ok(call) \
    ck_assert_msg((call) == UR_RESULT_SUCCESS, "%s: %s", #call, urGetLoaderError())
/* The call fails for a reason of urlast's own, and the reason holds `part`. */
#define assert_declined(call, result, part) \
    do { \
        ck_assert_int_eq(call, result); \
        assert_contains(urGetLoaderError(), part); \
    } while (0)

static inline ur_adapter_handle_t adapter_named(const char *name)
{
    ur_adapter_handle_t adapter = NULL;

    assert_ok(urFindAdapter(name, &adapter));
    return adapter;
}

static inline ur_platform_handle_t platform_of(const char *adapter)
{
    ur_platform_handle_t platform = NULL;

    assert_ok(urGetPlatforms(adapter_named(adapter), 1, &platform, NULL));
    return platform;
}

static inline const ur_record_t *record_of(ur_platform_handle_t platform)
{
    const ur_record_t *record;

    ck_assert_int_eq(urGetLastRecord(platform, &record), UR_RESULT_SUCCESS);
    return record;
}

/* A handle that points at nothing. */
static inline ur_platform_handle_t made_up_platform(uintptr_t value)
{
    return (ur_platform_handle_t)value;
}

#endif
