#ifndef TESTS_TESTING_FIXTURE_H
#define TESTS_TESTING_FIXTURE_H

#include "support/suite.h"
#include "support/system.h"

#include <urlast/mock.h>
#include <urlast/testing.h>

static inline ur_platform_handle_t mock_platform(void)
{
    ur_adapter_handle_t mock;
    ur_platform_handle_t platform = NULL;

    if (urFindAdapter("mock", &mock) == UR_RESULT_SUCCESS)
        urGetPlatforms(mock, 1, &platform, NULL);
    return platform;
}

#endif
