/* A small runtime on two adapters. It reads a model file with the C library and uploads it with
 * OpenCL. Each level adds its context, and clean-up cannot hide the cause.
 *
 *     runtime FILE */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <fcntl.h>
#include <unistd.h>
#include <urlast/host.h>
#include <urlast/opencl.h>

enum { LAYER_SIZE = 64, LAYERS = 8 };

static ur_platform_handle_t host, opencl;
static cl_context context;
static cl_command_queue queue;

static bool start(void)
{
    ur_adapter_handle_t adapter;
    cl_device_id device;
    cl_int code;

    if (urFindAdapter("host", &adapter) || urGetPlatforms(adapter, 1, &host, NULL) ||
        urFindAdapter("opencl", &adapter) || urEnableCapture(adapter) ||
        urGetPlatforms(adapter, 1, &opencl, NULL)) {
        fprintf(stderr, "%s\n", urGetLoaderError());
        return false;
    }
    code = clGetDeviceIDs((cl_platform_id)opencl, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (code == CL_SUCCESS)
        context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
    if (code != CL_SUCCESS)
        urPrintLastResult("starting");
    return code == CL_SUCCESS;
}

/* These return the platform whose record says what went wrong, or NULL. */

static ur_platform_handle_t upload_layers(int file, cl_mem model)
{
    char bytes[LAYER_SIZE];

    for (size_t layer = 0;; layer++) {
        ssize_t size = UR_CHECK_ERRNO(read(file, bytes, sizeof bytes));

        if (size == 0)
            return NULL;
        if (size < 0) {
            urWrapLastResult(host, "reading layer %zu", layer);
            return host;
        }
        if (UR_CHECK_CL(clEnqueueWriteBuffer(queue, model, CL_TRUE, layer * LAYER_SIZE,
                                             (size_t)size, bytes, 0, NULL, NULL))) {
            urWrapLastResult(opencl, "uploading layer %zu", layer);
            return opencl;
        }
    }
}

static ur_platform_handle_t load(const char *path)
{
    const ur_record_t *cause = NULL;
    int file = UR_CHECK_ERRNO(open(path, O_RDONLY));

    if (file < 0)
        return host;

    cl_mem model = clCreateBuffer(context, CL_MEM_READ_ONLY, LAYERS * LAYER_SIZE, NULL, NULL);
    ur_platform_handle_t failed = model ? upload_layers(file, model) : opencl;

    if (failed)
        urSaveLastResult(failed, &cause);
    clReleaseMemObject(model);
    UR_CHECK_ERRNO(close(file));
    if (cause)
        urRestoreLastResult(cause);
    return failed;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !start())
        return 2;

    ur_platform_handle_t failed = load(argv[1]);

    if (failed) {
        urWrapLastResult(failed, "loading %s", argv[1]);
        urPrintLastResult("runtime");
    }
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return failed != NULL;
}
