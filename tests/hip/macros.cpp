// The macros that attach a log build a temporary, which C++ spells differently.
#include "hip/macros.h"

#include <urlast/hip.h>

hiprtcResult compile_from_cpp(hiprtcProgram program, const char *option)
{
    return UR_CHECK_HIPRTC_BUILD(program, hiprtcCompileProgram(program, 1, &option));
}
