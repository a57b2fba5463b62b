/* cuBLAS, cuDNN and NCCL, as scripted libraries over the scripted driver. */
#include "backends/support.h"
#include "setup/programs/scripted.h"

static void *handle;

static const char *message(void)
{
    return last_record("cuda")->message;
}

static void start(int driver_code, int library_code)
{
    enable_capture("cuda");
    script.code = driver_code;
    script.library_code = library_code;
}

TEST(failure_beneath_is_part_of_one_record)
{
    start(101, 1);
    cublasCreate_v2(&handle);
    assert_failure("cuda", "cublasCreate", 1, "CUBLAS_STATUS_NOT_INITIALIZED");
    assert_contains(message(), "beneath it, cuDeviceGet: CUDA_ERROR_INVALID_DEVICE (101)");
    assert_contains(message(), "device 5 was asked for");
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

TEST(failure_that_a_library_handles_is_neither_recorded_nor_blamed_later)
{
    start(101, 0);
    cublasSscal_v2();
    ck_assert_uint_eq(records_made(), 0);
    start(0, 7);
    cublasSscal_v2();
    assert_failure("cuda", "cublasSscal", 7, "CUBLAS_STATUS_INVALID_VALUE");
    assert_lacks(message(), "beneath");
}
END_TEST

TEST(lost_context_is_recorded_even_if_the_library_succeeds)
{
    start(700, 0);
    cublasSscal_v2();
    assert_failure("cuda", "cuDeviceGet", 700, "CUDA_ERROR_ILLEGAL_ADDRESS");
}
END_TEST

TEST(results_that_are_no_failures_are_not_recorded)
{
    start(0, 3002);
    cublasSscal();
    cudnnBackendFinalize(NULL);
    cudnnGetVersion();
    start(0, 7);
    ncclCommInitAll(&handle, 1);
    ck_assert_uint_eq(records_made(), 0);
}
END_TEST

TEST(cudnn_message_is_told_and_the_program_still_gets_it_once)
{
    char text[64];

    start(0, 4000);
    cudnnCreate(&handle);
    assert_contains(message(), "cuDNN says: no 100%s handle; cuDNN 9.10.2 was loaded from /");
    cudnnGetLastErrorString(text, sizeof text);
    ck_assert_str_eq(text, "no 100%s handle");
    cudnnGetLastErrorString(text, sizeof text);
    ck_assert_str_eq(text, "");
}
END_TEST

TEST(nccl_tells_its_warning_and_its_late_failures)
{
    int result;

    start(0, 2);
    ncclCommInitAll(&handle, 1);
    assert_contains(message(), "NCCL last warned: Error while creating shared memory segment");
    assert_contains(message(), "/dev/shm has ");
    start(0, 6);
    ck_assert_int_eq(ncclCommGetAsyncError(handle, &result), 0);
    assert_failure("cuda", "ncclCommGetAsyncError", 6, "ncclRemoteError");
}
END_TEST
