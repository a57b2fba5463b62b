/* Building, compiling and linking. */
#include "common.h"

#include <stdatomic.h>
#include <string.h>

static cl_program_binary_type binary_type(cl_program program, cl_device_id device)
{
    return ASK(cl_program_binary_type, clGetProgramBuildInfo, program, device,
               CL_PROGRAM_BINARY_TYPE);
}

static bool is_unlinked(cl_program_binary_type type)
{
    return type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || type == CL_PROGRAM_BINARY_TYPE_LIBRARY;
}

bool check_built(struct why *why, cl_program program)
{
    const int64_t code = CL_INVALID_PROGRAM_EXECUTABLE;
    cl_build_status worst = CL_BUILD_NONE;
    bool unlinked = false, taken;

    for (cl_uint i = 0; i < why->around->device_count; i++) {
        cl_build_status status = build_status(program, why->around->devices[i]);

        if (status == BUILD_STATUS_UNKNOWN ||
            (status == CL_BUILD_SUCCESS &&
             !is_unlinked(binary_type(program, why->around->devices[i]))))
            return true;
        unlinked |= status == CL_BUILD_SUCCESS;
        worst = status < worst ? status : worst;
    }
    if (!why->around->device_count)
        return true;
    if (unlinked)
        taken = why_broken(why, code,
                           "the program is a compiled object or library, not an executable; link "
                           "it with clLinkProgram");
    else if (worst == CL_BUILD_NONE)
        taken = why_broken(why, code,
                           "the program was never built for %s (CL_BUILD_NONE); call "
                           "clBuildProgram first",
                           as_devices(why));
    else if (worst == CL_BUILD_IN_PROGRESS)
        taken = why_broken(why, code, "the program's build is not finished (CL_BUILD_IN_PROGRESS)");
    else if ((taken = why_broken(why, code, "the program's last build failed (CL_BUILD_ERROR)")))
        tell_failed_builds(&why->finding, program, why->around->devices, why->around->device_count);
    return !taken;
}

static bool has_log(int64_t code)
{
    return code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
           code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS ||
           code == CL_INVALID_COMPILER_OPTIONS || code == CL_INVALID_LINKER_OPTIONS ||
           code == CL_INVALID_BINARY;
}

/* A log is the driver's own word, so it is added to whatever else was found. */
static void add_logs(struct why *why, const struct text *logs)
{
    if (logs->length && why->rank)
        text_append_format(&why->finding, "; %s", logs->data);
    else if (logs->length)
        why_broken(why, why->code, "%s", logs->data);
}

OUT_OF_LINE static void check_compiler_output(struct why *why, cl_program program,
                                              const char *options, bool links)
{
    struct text logs;

    text_start(&logs, MESSAGE_LIMIT);
    if (has_log(why->code))
        tell_failed_builds(&logs, program, why->around->devices, why->around->devices_found);
    check_options(why, options, true, links, logs.data);
    add_logs(why, &logs);
    text_free(&logs);
}

/* Returns how many kernels of the program are alive, and copies the name of one. */
static size_t count_kernels(cl_program handle, char name[KERNEL_NAME_SIZE])
{
    size_t count = 0;

    objects_lock();

    const struct object *program = tracked_find(handle, KIND_PROGRAM);

    for (struct object *each = program ? program->children : NULL; each; each = each->next)
        if (object_is_alive(each) && !count++)
            memcpy(name, facts_of(each)->command.kernel, KERNEL_NAME_SIZE);
    objects_unlock();
    return count;
}

OUT_OF_LINE static void check_idle(struct why *why, cl_program program)
{
    char name[KERNEL_NAME_SIZE];

    if (why->code != CL_INVALID_OPERATION)
        return;

    size_t count = count_kernels(program, name);

    if (count)
        why_broken(why, why->code,
                   "the program still has %zu kernel object%s attached ('%s'%s); release them "
                   "before building again",
                   count, plural(count), name, count > 1 ? " among them" : "");
    for (cl_uint i = 0; i < why->around->device_count; i++)
        if (build_status(program, why->around->devices[i]) == CL_BUILD_IN_PROGRESS)
            why_broken(why, why->code, "an earlier build of the program for %s is not finished",
                       as_device(why, why->around->devices[i]));
}

static void check_tool(struct why *why, int64_t code, const char *tool, cl_device_info query)
{
    for (cl_uint i = 0; i < why->around->device_count && why->code == code; i++)
        if (!device_number(why->around->devices[i], query))
            why_broken(why, code, "%s has no %s (%s is false)",
                       as_device(why, why->around->devices[i]), tool, as_constant(why, query));
}

static void check_build(struct why *why, cl_program program, const char *options, bool links)
{
    struct tracked object;

    if (!tracked_get(program, KIND_PROGRAM, &object))
        return;

    const char *maker = object.facts.command.call;
    bool has_source = !maker || strstr(maker, "WithSource") || strstr(maker, "WithIL");

    check_idle(why, program);
    if (!has_source && !(links && strstr(maker, "WithBinary")))
        why_suspect(why, why->code == CL_INVALID_PROGRAM ? why->code : CL_INVALID_OPERATION,
                    "the program came from %s, so it has no source to %s", maker,
                    links ? "build" : "compile");
    check_tool(why, CL_COMPILER_NOT_AVAILABLE, "compiler", CL_DEVICE_COMPILER_AVAILABLE);
    if (!has_source && strstr(maker, "WithBinary"))
        why_suspect(why, CL_INVALID_BINARY,
                    "the program's binary is not one that %s accepts; if it comes from a cache, "
                    "that may be stale",
                    as_devices(why));
    check_compiler_output(why, program, options, links);
}

void explain_build(struct why *why, cl_program program, const char *options)
{
    check_build(why, program, options, true);
}

void explain_compile(struct why *why, cl_program program, const char *options, cl_uint count,
                     const char **names)
{
    if (!count != !names)
        why_broken(why, CL_INVALID_VALUE,
                   "header_include_names is %sNULL, but num_input_headers is %u",
                   names ? "not " : "", count);
    check_build(why, program, options, false);
}

/* Returns NULL if the input can be linked for the device, or if that is not known. */
static const char *fault_of_input(cl_program input, cl_device_id device)
{
    cl_build_status status = build_status(input, device);
    cl_program_binary_type type = binary_type(input, device);

    if (status == CL_BUILD_ERROR)
        return "failed to compile";
    if (status == CL_BUILD_IN_PROGRESS)
        return "is still being compiled";
    if (type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return "is already an executable";
    return status == CL_BUILD_NONE && !is_unlinked(type) ? "was never compiled" : NULL;
}

static bool is_of_context(const struct why *why, cl_program program)
{
    struct tracked known;

    return tracked_get(program, KIND_PROGRAM, &known) && known.context == why->around->context;
}

static void check_inputs(struct why *why, const struct link *link, cl_device_id device)
{
    const char *fault = NULL;
    size_t faulty = 0;
    bool any_compiled = false;
    cl_program input;

    for (size_t i = 0; i < link->input_count && i < LONGEST_LIST; i++) {
        if (!PEEK_ELEMENT(&input, link->inputs, i) || !is_of_context(why, input))
            return;

        const char *found = fault_of_input(input, device);

        any_compiled |= !found;
        if (found && !fault) {
            fault = found;
            faulty = i;
        }
    }
    /* A link for several devices may leave out one for which no input is compiled. */
    if (fault)
        (any_compiled || why->around->device_count == 1 ? why_broken : why_doubt)(
            why, CL_INVALID_OPERATION,
            "input_programs[%zu] %s for %s; a link takes only compiled objects from "
            "clCompileProgram, and libraries",
            faulty, fault, as_device(why, device));
}

/* Shared with a callback that may come late, so whoever is done with it last frees it. */
struct link_log {
    atomic_bool half_done;
    struct text text;
};

static void drop_link_log(struct link_log *log)
{
    text_free(&log->text);
    free(log);
}

static void CL_CALLBACK take_link_log(cl_program program, void *data)
{
    struct link_log *log = data;

    if (program)
        tell_build_logs(&log->text, program);
    if (atomic_exchange(&log->half_done, true))
        drop_link_log(log);
}

/* The driver may have failed before it read the options, so they may be wild. */
OUT_OF_LINE static bool has_readable_options(const char *pointer)
{
    struct text options;

    text_start(&options, MESSAGE_LIMIT);

    bool readable = !pointer || peek_string(&options, pointer);

    text_free(&options);
    return readable;
}

/* Some drivers return no program from a failed link, and show it only to a callback. Adding one
 * to the program's own call could make that asynchronous, so the link is made again. */
static void tell_logs_of_second_link(const struct why *why, const struct link *link,
                                     struct text *logs)
{
    struct link_log *log = calloc(1, sizeof *log);

    if (!log)
        return;
    text_start(&log->text, MESSAGE_LIMIT);

    cl_program program = driver->clLinkProgram(why->around->context, link->device_count,
                                               link->devices, link->options, link->input_count,
                                               link->inputs, take_link_log, log, NULL);

    /* With no program returned, no callback is still to come. */
    if (atomic_exchange(&log->half_done, true) || !program) {
        text_append_string(logs, log->text.data);
        drop_link_log(log);
    }
    if (program)
        driver->clReleaseProgram(program);
}

static bool may_link_again(const struct why *why, const struct link *link)
{
    return (why->code == CL_LINK_PROGRAM_FAILURE || why->code == CL_INVALID_LINKER_OPTIONS) &&
           !why->around->doubtful_handle && why->around->device_count && trials_are_safe() &&
           has_readable_options(link->options);
}

void explain_link(struct why *why, const struct link *link)
{
    struct text logs;

    for (cl_uint i = 0; i < why->around->device_count; i++)
        check_inputs(why, link, why->around->devices[i]);
    check_tool(why, CL_LINKER_NOT_AVAILABLE, "linker", CL_DEVICE_LINKER_AVAILABLE);
    text_start(&logs, MESSAGE_LIMIT);
    if (why->call->result && has_log(why->code))
        tell_failed_builds(&logs, why->call->result, why->around->devices,
                           why->around->devices_found);
    else if (!why->call->result && may_link_again(why, link))
        tell_logs_of_second_link(why, link, &logs);
    check_options(why, link->options, false, true, logs.data);
    add_logs(why, &logs);
    text_free(&logs);
}
