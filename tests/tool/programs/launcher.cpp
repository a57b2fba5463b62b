// An OpenCL program that knows nothing of urlast. Its second launch is a mistake.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <cstdio>

namespace demo
{

[[gnu::noinline]] void launch(cl::CommandQueue &queue, cl::Kernel &kernel, size_t local)
{
    cl_int code = queue.enqueueNDRangeKernel(kernel, cl::NullRange, 10, local); // mark: launch

    std::printf("%d\n", code);
}

} // namespace demo

int main()
{
    cl::Context context(CL_DEVICE_TYPE_ALL);
    cl::CommandQueue queue(context);
    cl::Program program(context, "kernel void idle(void) {}");

    program.build("-cl-std=CL1.2");

    cl::Kernel kernel(program, "idle");

    demo::launch(queue, kernel, 5);
    demo::launch(queue, kernel, 3);
    return queue.finish();
}
