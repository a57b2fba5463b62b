/* Copies and fills, in one to three dimensions. */
#ifndef ADAPTERS_GPU_COPIES_H
#define ADAPTERS_GPU_COPIES_H

#include "gpu/gpu.h"

/* The values of cudaMemcpyKind and hipMemcpyKind. */
enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, ANY_DIRECTION };

void check_copy(struct why *why, const void *destination, const void *source, size_t size,
                int kind);
void check_copy_2d(struct why *why, const void *destination, size_t destination_pitch,
                   const void *source, size_t source_pitch, size_t width, size_t height, int kind);
/* For a cudaMemcpy3DParms or a hipMemcpy3DParms. */
void check_copy_3d(struct why *why, const void *parameters);
/* For the driver's CUDA_MEMCPY2D and CUDA_MEMCPY3D. */
void check_driver_copy_2d(struct why *why, const void *parameters);
void check_driver_copy_3d(struct why *why, const void *parameters);

/* `count` and `width` are in elements of `unit` bytes. */
void check_fill(struct why *why, const void *destination, size_t count, size_t unit);
void check_fill_2d(struct why *why, const void *destination, size_t pitch, size_t width,
                   size_t height, size_t unit);

#endif
