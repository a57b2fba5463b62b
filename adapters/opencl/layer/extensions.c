/* An extension's address leads straight into one driver, so each function has a few thunks, and a
 * driver that is asked for it takes the next free one. */
#include "extension_calls.h"
#include "layer.h"
#include "opencl/state/startup.h"
#include "wrapper.h"

#include <string.h>

enum { DRIVERS = 4 };
enum form { FORM_ANY, FORM_WITHOUT_PROPERTIES, FORM_WITH_PROPERTIES };

struct target {
    void *_Atomic function;
    _Atomic(const cl_icd_dispatch *) beneath; /* of the route that it was last looked up through */
};

struct extension {
    const char *name;
    enum form form;
    struct target *targets;
    void *thunks[DRIVERS];
};

#define DEFINE_AS(id, shape, name, fields, ...) \
    static struct target targets_##id[DRIVERS]; \
    WITH_SHAPE(DEFINE_WRAPPER, shape, id, #name, fields, __VA_ARGS__) \
    WITH_SHAPE(DEFINE_THUNK, shape, id, id##_0, targets_##id[0].beneath, targets_##id[0].function, \
               __VA_ARGS__) \
    WITH_SHAPE(DEFINE_THUNK, shape, id, id##_1, targets_##id[1].beneath, targets_##id[1].function, \
               __VA_ARGS__) \
    WITH_SHAPE(DEFINE_THUNK, shape, id, id##_2, targets_##id[2].beneath, targets_##id[2].function, \
               __VA_ARGS__) \
    WITH_SHAPE(DEFINE_THUNK, shape, id, id##_3, targets_##id[3].beneath, targets_##id[3].function, \
               __VA_ARGS__)
#define DEFINE_ANY(shape, name, ...) DEFINE_AS(any_##name, shape, name, __VA_ARGS__)
#define DEFINE_OLD(shape, name, ...) DEFINE_AS(old_##name, shape, name, __VA_ARGS__)
#define DEFINE_NEW(shape, name, ...) DEFINE_AS(new_##name, shape, name, __VA_ARGS__)

EXTENSION_CALLS(DEFINE_ANY)
RECORDING_CALLS(DEFINE_OLD, RECORDER)
RECORDING_CALLS(DEFINE_NEW, RECORDER_WITH_PROPERTIES)

#define ROW(id, name, form) \
    {#name, form, targets_##id, {(void *)id##_0, (void *)id##_1, (void *)id##_2, (void *)id##_3}},
#define ROW_ANY(shape, name, ...) ROW(any_##name, name, FORM_ANY)
#define ROW_OLD(shape, name, ...) ROW(old_##name, name, FORM_WITHOUT_PROPERTIES)
#define ROW_NEW(shape, name, ...) ROW(new_##name, name, FORM_WITH_PROPERTIES)

static const struct extension extensions[] = {
    EXTENSION_CALLS(ROW_ANY) RECORDING_CALLS(ROW_OLD, RECORDER) RECORDING_CALLS(ROW_NEW, RECORDER)};

/* Returns 0 if the device lacks the extension. */
static cl_version command_buffer_version(cl_device_id device)
{
    size_t size = 0;
    cl_name_version *all =
        ASK_ALLOCATED(&size, clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    cl_version version = 0;

    for (size_t i = 0; all && i < size / sizeof *all; i++)
        if (strcmp(all[i].name, "cl_khr_command_buffer") == 0)
            version = all[i].version;
    free(all);
    return version;
}

/* Returns FORM_ANY where it cannot be told: a wrapper of the wrong form would lose an argument. */
static enum form recording_form(cl_platform_id platform)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;

    if (platform) {
        startup_begin_listing();
        count = driver_devices(platform, devices);
        startup_end_listing(platform);
    }
    if (startup_may_be_running(platform))
        return FORM_ANY;
    for (cl_uint i = 0; i < count; i++) {
        cl_version version = command_buffer_version(devices[i]);

        if (version)
            return version < CL_MAKE_VERSION(0, 9, 5) ? FORM_WITHOUT_PROPERTIES
                                                      : FORM_WITH_PROPERTIES;
    }
    return FORM_ANY;
}

static void *take_thunk(const struct extension *extension, void *target)
{
    for (size_t i = 0; i < DRIVERS; i++) {
        void *holder = NULL;

        if (atomic_compare_exchange_strong(&extension->targets[i].function, &holder, target) ||
            holder == target) {
            extension->targets[i].beneath = driver;
            return extension->thunks[i];
        }
    }
    return hooked_follow(extension->name, target);
}

void extensions_wrap(struct call *call)
{
    const char *name = call_pointer(call, "func_name");

    for (size_t i = 0; call->result && i < COUNT(extensions); i++) {
        const struct extension *extension = &extensions[i];

        if (strcmp(extension->name, name) == 0 &&
            (extension->form == FORM_ANY ||
             extension->form == recording_form(call_pointer(call, "platform")))) {
            call->result = take_thunk(extension, call->result);
            return;
        }
    }
    if (call->result)
        call->result = hooked_follow(name, call->result);
}
