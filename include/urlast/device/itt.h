/* ITT annotations for SPIR-V devices, with the names and values that Intel's compiler and tools
 * use. On other targets they do nothing. See urlast-itt(3). */
#ifndef URLAST_DEVICE_ITT_H
#define URLAST_DEVICE_ITT_H

#include <urlast/device/target.h>

#if !defined(URLAST_FOR_OPENCL) && !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#include <stddef.h>
#endif

/* The one-byte specialization constant that switches the annotations on. It is 0 unless set. */
#define UR_ITT_SPEC_CONSTANT 0xFF747469U

typedef enum __itt_atomic_mem_op_t {
    __itt_mem_load = 0,
    __itt_mem_store = 1,
    __itt_mem_update = 2
} __itt_atomic_mem_op_t;

typedef enum __itt_atomic_mem_order_t {
    __itt_mem_order_relaxed = 0,
    __itt_mem_order_acquire = 1,
    __itt_mem_order_release = 2,
    __itt_mem_order_acquire_release = 3
} __itt_atomic_mem_order_t;

/* Built from source, a program may have no generic pointers, so an address goes as a number. */
#ifdef URLAST_FROM_SOURCE
typedef __private size_t *urlast_itt_group;
typedef size_t urlast_itt_address;
#define __itt_offload_wg_local_range(ptr, size) __itt_offload_wg_local_range((size_t)(ptr), size)
#define __itt_offload_atomic_op_start(object, op_type, mem_order) \
    __itt_offload_atomic_op_start((size_t)(object), op_type, mem_order)
#define __itt_offload_atomic_op_finish(object, op_type, mem_order) \
    __itt_offload_atomic_op_finish((size_t)(object), op_type, mem_order)
#elif !defined(URLAST_HAS_GENERIC)
#error "the ITT modules take generic pointers: use -cl-std=CL2.0, or build with urGetIttSource"
#else
typedef size_t *urlast_itt_group;
typedef void *urlast_itt_address;
#endif

/* Calls X(name, parameters, arguments) for each annotation. __itt_offload_NAME is the function
 * that a kernel calls; while switched on, it calls __itt_offload_NAME_stub, where tools listen. */
#define URLAST_EACH_ANNOTATION(X) \
    X(wi_start, (urlast_itt_group group_id, size_t wi_id, urlast_u32 wg_size), \
      (group_id, wi_id, wg_size)) \
    X(wi_finish, (urlast_itt_group group_id, size_t wi_id), (group_id, wi_id)) \
    X(wg_barrier, (size_t barrier_id), (barrier_id)) \
    X(wi_resume, (urlast_itt_group group_id, size_t wi_id), (group_id, wi_id)) \
    X(sync_acquired, (size_t sync_id), (sync_id)) \
    X(sync_releasing, (size_t sync_id), (sync_id)) \
    X(wg_local_range, (urlast_itt_address ptr, size_t size), (ptr, size)) \
    X(atomic_op_start, \
      (urlast_itt_address object, __itt_atomic_mem_op_t op_type, \
       __itt_atomic_mem_order_t mem_order), \
      (object, op_type, mem_order)) \
    X(atomic_op_finish, \
      (urlast_itt_address object, __itt_atomic_mem_op_t op_type, \
       __itt_atomic_mem_order_t mem_order), \
      (object, op_type, mem_order))

#if defined(URLAST_FOR_OPENCL) || defined(URLAST_FOR_SPIRV)
#define URLAST_ITT_DECLARE(name, parameters) URLAST_EXTERNAL void(name) parameters;
#else
#define URLAST_ITT_DECLARE(name, parameters) \
    static URLAST_INLINE void name parameters \
    { \
    }
#endif
#define URLAST_ITT_DECLARE_PAIR(name, parameters, arguments) \
    URLAST_ITT_DECLARE(__itt_offload_##name, parameters) \
    URLAST_ITT_DECLARE(__itt_offload_##name##_stub, parameters)

#ifdef __cplusplus
extern "C" {
#endif
#ifndef __CUDACC_RTC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

URLAST_EACH_ANNOTATION(URLAST_ITT_DECLARE_PAIR) /* NOLINT(misc-unused-parameters) */

/* What a compiler inserts. They supply the group, the global linear id and the group's size. */
URLAST_ITT_DECLARE(__itt_offload_wi_start_wrapper, (void))
URLAST_ITT_DECLARE(__itt_offload_wi_finish_wrapper, (void))
URLAST_ITT_DECLARE(__itt_offload_wg_barrier_wrapper, (void))
URLAST_ITT_DECLARE(__itt_offload_wi_resume_wrapper, (void))

/* For runtimes that urBindIttCollector does not reach, such as SYCL. Run each in a kernel of one
 * work-item, in this order, and then call urCheckIttCollector. */
#ifndef URLAST_FROM_SOURCE
URLAST_ITT_DECLARE(urBindIttLog, (void *buffer)) /* NOLINT(misc-unused-parameters) */
URLAST_ITT_DECLARE(urProbeIttLog, (void))
#endif

#ifndef __CUDACC_RTC__
#pragma GCC diagnostic pop
#endif
#ifdef __cplusplus
}
#endif

#endif
