// GoogleTest: any backend failure fails the test, and its cause is in GoogleTest's own report.
// One test fails on purpose.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <gtest/gtest.h>
#include <urlast/testing.h>

static testing::AssertionResult Matched(bool matched)
{
    return matched ? testing::AssertionSuccess()
                   : testing::AssertionFailure() << urGetTestingError();
}

class Buffers : public testing::Test
{
  protected:
    void SetUp() override
    {
        cl_platform_id platform = nullptr;
        cl_device_id device = nullptr;

        BeginScope();
        clGetPlatformIDs(1, &platform, nullptr);
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        ASSERT_NE(context, nullptr);
    }

    void TearDown() override
    {
        EXPECT_TRUE(Matched(urMatchNoFailure(scope)));
        clReleaseContext(context);
    }

    void BeginScope()
    {
        scope = urBeginTestScope();
        urConfineMatchers(scope);
    }

    void Allocate(size_t size)
    {
        if (cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr))
            clReleaseMemObject(buffer);
    }

    ur_test_scope_t scope = {};
    cl_context context = nullptr;
};

TEST_F(Buffers, EmptyOneIsRefused)
{
    Allocate(0);
    EXPECT_TRUE(Matched(urMatchNative(nullptr, CL_INVALID_BUFFER_SIZE)));
    BeginScope(); // that failure was expected
}

TEST_F(Buffers, SmallOneFits)
{
    Allocate(64);
    EXPECT_TRUE(Matched(urMatchResult(nullptr, UR_RESULT_SUCCESS)));
}

TEST_F(Buffers, FailsOnPurpose)
{
    Allocate(size_t{1} << 50);
}
