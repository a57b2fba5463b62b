/* Building, compiling and linking. */
#include "why.h"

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
    const cl_int code = CL_INVALID_PROGRAM_EXECUTABLE;
    cl_build_status worst = CL_BUILD_NONE;
    bool unlinked = false, taken;

    for (cl_uint i = 0; i < why->device_count; i++) {
        cl_build_status status = build_status(program, why->devices[i]);

        if (status == CL_BUILD_SUCCESS && !is_unlinked(binary_type(program, why->devices[i])))
            return true;
        unlinked |= status == CL_BUILD_SUCCESS;
        worst = status < worst ? status : worst;
    }
    if (!why->device_count)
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
        tell_build_logs(&why->text, program);
    return !taken;
}

static bool has_log(cl_int code)
{
    return code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
           code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS ||
           code == CL_INVALID_COMPILER_OPTIONS || code == CL_INVALID_LINKER_OPTIONS ||
           code == CL_INVALID_BINARY;
}

/* A log is the driver's own word, so it is added to whatever else was found. */
static void add_logs(struct why *why, const struct text *logs)
{
    if (!logs->length)
        return;
    text_append_format(&why->text, "%s%s", why->rank ? "; " : "", logs->data);
    why->rank = RANK_PROVEN;
}

static void add_logs_of(struct why *why, cl_program program)
{
    struct text logs;

    text_start(&logs, MESSAGE_LIMIT);
    tell_build_logs(&logs, program);
    add_logs(why, &logs);
    text_free(&logs);
}

struct kernel_search {
    cl_program program;
    size_t count;
    char name[KERNEL_NAME_SIZE];
};

static bool count_kernel(const struct object *object, void *data)
{
    struct kernel_search *search = data;

    if (object->kind == KIND_KERNEL && object->parent == search->program && !search->count++)
        memcpy(search->name, object->command.kernel, sizeof search->name);
    return false;
}

static void check_idle(struct why *why, cl_program program)
{
    struct kernel_search search = {.program = program};

    if (why->code != CL_INVALID_OPERATION)
        return;
    objects_visit(count_kernel, &search);
    if (search.count)
        why_broken(why, why->code,
                   "the program still has %zu kernel object%s attached ('%s'%s); release them "
                   "before building again",
                   search.count, plural(search.count), search.name,
                   search.count > 1 ? " among them" : "");
    for (cl_uint i = 0; i < why->device_count; i++)
        if (build_status(program, why->devices[i]) == CL_BUILD_IN_PROGRESS)
            why_broken(why, why->code, "an earlier build of the program for %s is not finished",
                       as_device(why, why->devices[i]));
}

static void check_tool(struct why *why, cl_int code, const char *tool, cl_device_info query)
{
    for (cl_uint i = 0; i < why->device_count && why->code == code; i++)
        if (!device_number(why->devices[i], query))
            why_broken(why, code, "%s has no %s (%s is false)", as_device(why, why->devices[i]),
                       tool, as_constant(why, query));
}

static void check_build(struct why *why, bool links)
{
    cl_program program = why_handle(why, "program");
    struct object object;

    if (!objects_get(program, &object))
        return;

    const char *maker = object.command.call;
    bool has_source = !maker || strstr(maker, "WithSource") || strstr(maker, "WithIL");

    check_idle(why, program);
    if (!has_source && !(links && strstr(maker, "WithBinary")))
        why_suspect(why, why->code == CL_INVALID_PROGRAM ? why->code : CL_INVALID_OPERATION,
                    "the program came from %s, so it has no source to %s", maker,
                    links ? "build" : "compile");
    check_tool(why, CL_COMPILER_NOT_AVAILABLE, "compiler", CL_DEVICE_COMPILER_AVAILABLE);
    check_options(why, true, links);
    if (!has_source && strstr(maker, "WithBinary"))
        why_suspect(why, CL_INVALID_BINARY,
                    "the program's binary is not one that %s accepts; if it comes from a cache, "
                    "that may be stale",
                    as_devices(why));
    if (has_log(why->code) && !why->doubtful_handle)
        add_logs_of(why, program);
}

void explain_build(struct why *why)
{
    check_build(why, true);
}

void explain_compile(struct why *why)
{
    uint64_t count = why_number(why, "num_input_headers");
    const void *names = why_pointer(why, "header_include_names");

    if (!count != !names)
        why_broken(why, CL_INVALID_VALUE,
                   "header_include_names is %sNULL, but num_input_headers is %" PRIu64,
                   names ? "not " : "", count);
    check_build(why, false);
}

static void check_inputs(struct why *why)
{
    cl_program input;

    for (size_t i = 0; i < why_number(why, "num_input_programs") && i < LONGEST_LIST; i++) {
        if (!PEEK_ELEMENT(&input, why_pointer(why, "input_programs"), i) ||
            !is_live(input, KIND_PROGRAM))
            return;
        for (cl_uint j = 0; j < why->device_count; j++) {
            cl_build_status status = build_status(input, why->devices[j]);
            cl_program_binary_type type = binary_type(input, why->devices[j]);
            const char *state = "was never compiled";

            if (status == CL_BUILD_ERROR)
                state = "failed to compile";
            else if (status == CL_BUILD_IN_PROGRESS)
                state = "is still being compiled";
            else if (type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
                state = "is already an executable";
            else if (is_unlinked(type))
                continue;
            (why->device_count == 1 ? why_broken : why_suspect)(
                why, CL_INVALID_OPERATION,
                "input_programs[%zu] %s for %s; a link takes only compiled objects from "
                "clCompileProgram, and libraries",
                i, state, as_device(why, why->devices[j]));
        }
    }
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

/* Some drivers return no program from a failed link, and show it only to a callback. Adding one
 * to the program's own call could make that asynchronous, so the link is made again. */
static void add_logs_of_second_link(struct why *why)
{
    struct link_log *log = calloc(1, sizeof *log);

    if (!log)
        return;
    text_start(&log->text, MESSAGE_LIMIT);

    cl_program program = driver->clLinkProgram(
        why->context, (cl_uint)why_number(why, "num_devices"), why_pointer(why, "device_list"),
        why_pointer(why, "options"), (cl_uint)why_number(why, "num_input_programs"),
        why_pointer(why, "input_programs"), take_link_log, log, NULL);

    /* With no program returned, no callback is still to come. */
    if (atomic_exchange(&log->half_done, true) || !program) {
        add_logs(why, &log->text);
        drop_link_log(log);
    }
    if (program)
        driver->clReleaseProgram(program);
}

void explain_link(struct why *why)
{
    check_inputs(why);
    check_tool(why, CL_LINKER_NOT_AVAILABLE, "linker", CL_DEVICE_LINKER_AVAILABLE);
    check_options(why, false, true);
    if (!has_log(why->code) || why->doubtful_handle)
        return;
    if (why->call->result)
        add_logs_of(why, why->call->result);
    else
        add_logs_of_second_link(why);
}
