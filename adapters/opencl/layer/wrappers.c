/* The wrappers of the core functions, with a set of entry points for each route. */
#include "core_calls.h"
#include "layer.h"
#include "wrapper.h"

#include <string.h>

#define DEFINE_FOR_ROUTE(index, shape, name, ...) \
    WITH_SHAPE(DEFINE_THUNK, shape, name, name##_##index, &routes[index].beneath, \
               (void *)routes[index].beneath.name, __VA_ARGS__)
#define DEFINE(shape, name, fields, ...) \
    WITH_SHAPE(DEFINE_WRAPPER, shape, name, #name, fields, __VA_ARGS__) \
    DEFINE_FOR_ROUTE(0, shape, name, __VA_ARGS__) \
    DEFINE_FOR_ROUTE(1, shape, name, __VA_ARGS__) \
    DEFINE_FOR_ROUTE(2, shape, name, __VA_ARGS__) \
    DEFINE_FOR_ROUTE(3, shape, name, __VA_ARGS__)
CORE_CALLS(DEFINE)

/* The assignments are not cast, so the compiler checks each row against OpenCL's headers. */
#define INSTALL_0(shape, name, ...) .name = name##_0,
#define INSTALL_1(shape, name, ...) .name = name##_1,
#define INSTALL_2(shape, name, ...) .name = name##_2,
#define INSTALL_3(shape, name, ...) .name = name##_3,
const cl_icd_dispatch route_wrappers[ROUTE_COUNT] = {{CORE_CALLS(INSTALL_0)},
                                                     {CORE_CALLS(INSTALL_1)},
                                                     {CORE_CALLS(INSTALL_2)},
                                                     {CORE_CALLS(INSTALL_3)}};

#define NAME(shape, name, ...) [offsetof(cl_icd_dispatch, name) / sizeof(void *)] = #name,
const char *const core_call_names[DISPATCH_ENTRIES] = {CORE_CALLS(NAME)};
