/* Compiling the files in kernels/, and reading the results. */
#ifndef TESTS_DEVICE_COMPILERS_H
#define TESTS_DEVICE_COMPILERS_H

#include "support/system.h"

#define KERNELS "tests/device/kernels/"

#define CLANG_NVPTX \
    "clang-14 -x c --target=nvptx64-nvidia-cuda -march=sm_75 -O2 -S -DKERNEL= -Wall -Wextra " \
    "-Werror"

/* Returns the output of a command that must succeed. */
#define SUCCEED(...) succeed(format(__VA_ARGS__))
char *succeed(const char *command);
/* Returns the path of what `compiler` made from a kernel. */
char *compile(const char *compiler, const char *kernel);

/* `ptx` comes from packed.cl. */
void assert_packed_for_vprintf(const char *ptx);
void assert_refuses_a_33rd_argument(const char *compiler);

#endif
