#include "why.h"

#include "opencl/state/notes.h"
#include "opencl/state/startup.h"

#include <string.h>

bool is_shortage(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

URLAST_PRINTF(4, 0)
static bool offer(struct why *why, enum rank rank, cl_int code, const char *format, va_list values)
{
    if (rank <= why->rank)
        return false;
    why->rank = rank;
    why->found_code = code;
    text_clear(&why->text);
    text_append_vformat(&why->text, format, values);
    return true;
}

bool why_broken(struct why *why, cl_int code, const char *format, ...)
{
    bool matches = code == why->code || why->call->entry->no_code;
    va_list values;

    if (!matches && !is_substitute_code(why, code))
        return false;
    va_start(values, format);

    bool taken = offer(why, matches ? RANK_PROVEN : RANK_SUBSTITUTE_CODE, code, format, values);

    va_end(values);
    return taken;
}

bool why_suspect(struct why *why, cl_int code, const char *format, ...)
{
    va_list values;

    if (code != why->code && !why->call->entry->no_code)
        return false;
    va_start(values, format);

    bool taken = offer(why, RANK_SUSPECTED, code, format, values);

    va_end(values);
    return taken;
}

bool why_doubt(struct why *why, cl_int code, const char *format, ...)
{
    va_list values;

    if (code != why->code && !why->call->entry->no_code)
        return false;
    va_start(values, format);

    bool taken = offer(why, RANK_DOUBTED, code, format, values);

    va_end(values);
    return taken;
}

/* A forked child lacks the threads that a compiler may wait for, and the program's context callback
 * must not hear of a trial that fails. */
bool trials_are_safe(void)
{
    return !startup_was_in_parent() && notes_all_callbacks_filtered();
}

cl_int why_size_code(const struct why *why, cl_int code)
{
    return is_shortage(why->code) ? why->code : code;
}

bool why_has(const struct why *why, const char *name)
{
    return call_named(why->call, name) != NULL;
}

uint64_t why_number(const struct why *why, const char *name)
{
    return call_number(why->call, name);
}

size_t why_size(const struct why *why, const char *name)
{
    return (size_t)call_number(why->call, name);
}

void *why_pointer(const struct why *why, const char *name)
{
    return call_pointer(why->call, name);
}

bool why_triple(const struct why *why, const char *name, size_t triple[3])
{
    return peek(triple, why_pointer(why, name), 3 * sizeof *triple);
}

void *why_handle(const struct why *why, const char *name)
{
    const union value *value = call_named(why->call, name);

    if (!value)
        return NULL;

    enum kind kind = why->call->entry->parameters[value - why->call->values].detail;

    return is_live(value->pointer, kind) ? value->pointer : NULL;
}

bool why_tracked(const struct why *why, const char *name, struct tracked *copy)
{
    const union value *value = call_named(why->call, name);

    if (!value)
        return tracked_get(NULL, KIND_NONE, copy);
    return tracked_get(value->pointer,
                       why->call->entry->parameters[value - why->call->values].detail, copy);
}

uint64_t device_number(cl_device_id device, cl_device_info name)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } answer = {.wide = 0};
    size_t size = 0;

    if (driver->clGetDeviceInfo(device, name, 0, NULL, &size) == CL_SUCCESS &&
        size <= sizeof answer)
        driver->clGetDeviceInfo(device, name, size, &answer, NULL);
    return size == sizeof answer.narrow ? answer.narrow : answer.wide;
}

unsigned device_version(cl_device_id device)
{
    char version[PHRASE_SIZE] = "";
    const size_t major = strlen("OpenCL ");

    driver->clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strlen(version) < strlen("OpenCL 1.0"))
        return 0;
    return (unsigned)(version[major] - '0') * 100 + (unsigned)(version[major + 2] - '0') * 10;
}

static bool device_has_extension(cl_device_id device, const char *extension)
{
    size_t size;
    char *all = ASK_ALLOCATED(&size, clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    bool found = !all || strstr(all, extension); /* so that no lack is claimed unchecked */

    free(all);
    return found;
}

bool why_devices_lack_extension(const struct why *why, const char *extension)
{
    for (cl_uint i = 0; i < why->device_count; i++)
        if (device_has_extension(why->devices[i], extension))
            return false;
    return why->device_count > 0;
}

uint64_t why_limit(const struct why *why, cl_device_info name)
{
    uint64_t greatest = 0;

    for (cl_uint i = 0; i < why->device_count; i++) {
        uint64_t value = device_number(why->devices[i], name);

        greatest = value > greatest ? value : greatest;
    }
    return greatest;
}

bool why_devices_lack(const struct why *why, cl_device_info name, uint64_t bits)
{
    for (cl_uint i = 0; i < why->device_count; i++)
        if (device_number(why->devices[i], name) & bits)
            return false;
    return why->device_count > 0;
}

void check_limit(struct why *why, cl_int code, const char *what, uint64_t value,
                 cl_device_info name)
{
    uint64_t limit = why_limit(why, name);

    if (limit && value > limit)
        why_broken(why, code, "%s %s exceeds the limit of %" PRIu64 " (%s of %s)", what,
                   as_size(why, value), limit, as_constant(why, name), as_devices(why));
}

void check_memory_limit(struct why *why, cl_int code, const char *what, uint64_t value,
                        cl_device_info name)
{
    check_limit(why, why_size_code(why, code), what, value, name);
}

/* Khronos hands out constants from 0x1000 up, and those from 0x2000 up only to extensions. */
bool may_be_extension(uint64_t value)
{
    return value >= 0x1000 && value < UINT32_MAX && (value >= 0x2000 || !name_of_constant(value));
}

void report_constant(struct why *why, cl_int code, const char *name, uint64_t value,
                     const char *standard)
{
    if (may_be_extension(value))
        why_doubt(
            why, code,
            "%s is %s, which urlast cannot check and the driver may lack; the standard takes %s",
            name, as_constant(why, value), standard);
    else
        why_broken(why, code, "%s is %s, but must be %s", name, as_constant(why, value), standard);
}

bool check_feature(struct why *why, const char *feature, cl_device_info name)
{
    if (!why_devices_lack(why, name, UINT64_MAX))
        return true;
    why_broken(why, CL_INVALID_OPERATION, "%s does not support %s (%s is 0 or unknown)",
               as_devices(why), feature, as_constant(why, name));
    return false;
}

const char *phrase(struct why *why, const char *format, ...)
{
    char *place = why->phrases[why->phrase_count++ % PHRASES];
    va_list values;

    va_start(values, format);
    vsnprintf(place, PHRASE_SIZE, format, values);
    va_end(values);
    return place;
}

const char *as_size(struct why *why, uint64_t size)
{
    enum { SMALL = 1 << 20 };
    bool is_negative_int = size <= UINT32_MAX && size > UINT32_MAX - SMALL;

    if (size <= INT64_MAX && !is_negative_int)
        return phrase(why, "%" PRIu64, size);
    return phrase(why, "%" PRIu64 " (the negative number %" PRId64 " cast to unsigned?)", size,
                  is_negative_int ? (int32_t)size : (int64_t)size);
}

const char *as_constant(struct why *why, uint64_t value)
{
    const char *name = name_of_constant(value);

    return name ? name : phrase(why, "%#" PRIx64, value);
}

const char *as_flags(struct why *why, enum flag_set set, uint64_t flags)
{
    struct text names;

    text_start(&names, MESSAGE_LIMIT);
    tell_flags(&names, set, flags);

    const char *result = phrase(why, "%s", names.data);

    text_free(&names);
    return result;
}

const char *as_sizes(struct why *why, const size_t *sizes, size_t count, const char *separator)
{
    if (count == 1)
        return phrase(why, "%zu", sizes[0]);
    if (count == 2)
        return phrase(why, "%zu%s%zu", sizes[0], separator, sizes[1]);
    return phrase(why, "%zu%s%zu%s%zu", sizes[0], separator, sizes[1], separator, sizes[2]);
}

const char *as_device(struct why *why, cl_device_id device)
{
    char name[PHRASE_SIZE] = "";

    driver->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    return phrase(why, "device '%.200s'", name);
}

const char *as_devices(struct why *why)
{
    return why->device_count == 1 ? as_device(why, why->devices[0]) : why->devices_name;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

const char *article(const char *noun)
{
    return strchr("aeiS", *noun) ? "an" : "a";
}
