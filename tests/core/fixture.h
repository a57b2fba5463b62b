#ifndef TESTS_CORE_FIXTURE_H
#define TESTS_CORE_FIXTURE_H

#include "support/core.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <urlast/adapter.h>
#include <urlast/mock.h>

#define BAD_VALUE UR_RESULT_ERROR_INVALID_VALUE
#define LOST UR_RESULT_ERROR_DEVICE_LOST
#define MEBIBYTE ((size_t)1 << 20)

#define assert_last(platform, wanted_result, wanted_message) \
    do { \
        const char *last_message = NULL; \
        ck_assert_int_eq(urGetLastResult(platform, &last_message), wanted_result); \
        ck_assert_str_eq(last_message, wanted_message); \
    } while (0)

/* Loads programs/sample_adapter.c, and returns its link. */
static inline const ur_adapter_link_t *sample_link(void)
{
    const ur_adapter_description_t *description;

    setenv("URLAST_ADAPTER_PATH", build_path("tests"), 1);
    assert_ok(urDescribeAdapter(adapter_named("sample"), &description));

    void *library = dlopen(description->path, RTLD_NOW | RTLD_NOLOAD);

    return ((__typeof__(urGetAdapterOps) *)dlsym(library, "urGetAdapterOps"))()->link;
}

/* Ends the capture and returns its text. */
static inline char *captured(void)
{
    char *text;

    assert_ok(urEndLogCapture(&text));
    return keep(text);
}

#endif
