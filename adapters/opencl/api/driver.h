/* The adapter's own way into OpenCL, which does not go through its wrappers. */
#ifndef ADAPTERS_OPENCL_API_DRIVER_H
#define ADAPTERS_OPENCL_API_DRIVER_H

#include "base/base.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <urlast/adapter.h>

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 64 };

/* The functions beneath urlast, for the call that this thread is handling. */
extern HIDDEN THREAD_LOCAL const cl_icd_dispatch *driver;
/* Set while this thread asks questions of its own, whose failures the program must not hear of. */
extern THREAD_LOCAL bool driver_probing;

/* Notes the functions beneath the layer, for a loader that exports none of its own. */
void driver_note_layer(const cl_icd_dispatch *beneath);
/* Points `driver` at the process's ICD loader, for work outside a captured call, and declines if
 * there is none. With `load` false it must be in the process already. */
ur_result_t driver_start(bool load);
/* Each writes at most its MAX_ and returns how many it wrote. */
cl_uint driver_platforms(cl_platform_id platforms[MAX_PLATFORMS]);
cl_uint driver_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES]);

/* 120 for OpenCL 1.2; 0 if it is unknown. */
unsigned driver_device_version(cl_device_id device);
unsigned driver_platform_version(cl_platform_id platform);

/* The answer of a clGet*Info function, or 0. */
#define ASK(type, function, ...) \
    __extension__({ \
        type answer_ = 0; \
        driver->function(__VA_ARGS__, sizeof answer_, &answer_, NULL); \
        answer_; \
    })

/* The same for an answer of any length: malloc'd and followed by a zero byte, or NULL. */
#define ASK_ALLOCATED(size, function, ...) \
    __extension__({ \
        void *answer_ = NULL; \
        if (driver->function(__VA_ARGS__, 0, NULL, size) == CL_SUCCESS) \
            answer_ = calloc(*(size) + 1, 1); \
        if (answer_ && *(size)) \
            driver->function(__VA_ARGS__, *(size), answer_, NULL); \
        answer_; \
    })

/* Fills an array, and gives the number of elements: 0 if they do not fit. */
#define ASK_ARRAY(array, capacity, function, ...) \
    __extension__({ \
        size_t bytes_ = 0; \
        cl_int code_ = \
            driver->function(__VA_ARGS__, (capacity) * sizeof *(array), array, &bytes_); \
        (cl_uint)(code_ == CL_SUCCESS ? bytes_ / sizeof *(array) : 0); \
    })

#endif
