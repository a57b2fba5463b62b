#define CL_TARGET_OPENCL_VERSION 300
#include <boost/compute/buffer.hpp>
#include <boost/compute/system.hpp>

int main()
{
    try {
        boost::compute::buffer empty(boost::compute::system::default_context(),
                                     SIZE_MAX); // mark: buffer
    } catch (const boost::compute::opencl_error &) {
        return 0;
    }
    return 1;
}
