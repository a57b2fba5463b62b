/* Making programs, and asking about them. */
#include "why.h"

#include <ctype.h>
#include <string.h>

enum { HEAD_SIZE = 256 };

void explain_source(struct why *why)
{
    const char *string;

    for (size_t i = 0; i < why_number(why, "count") && i < LONGEST_LIST; i++) {
        if (!PEEK_ELEMENT(&string, why_pointer(why, "strings"), i))
            return;
        if (!string)
            why_broken(why, CL_INVALID_VALUE, "strings[%zu] is NULL (count is %" PRIu64 ")", i,
                       why_number(why, "count"));
    }
}

static const char spirv[] = "a SPIR-V module";

/* What the first bytes look like, or NULL. */
OUT_OF_LINE static const char *recognize(const void *data, size_t length)
{
    static const struct {
        const char *magic, *name;
    } formats[] = {{"\x03\x02\x23\x07", spirv},
                   {"\x07\x23\x02\x03", spirv},
                   {"\x7f\x45LF", "an ELF file"},
                   {"BC\xc0\xde", "LLVM bitcode"},
                   {"poclbin", "a PoCL binary"}};
    char head[HEAD_SIZE + 1] = "";
    size_t printable = 0;

    if (!peek(head, data, length < HEAD_SIZE ? length : HEAD_SIZE))
        return NULL;
    for (size_t i = 0; i < COUNT(formats); i++)
        if (strncmp(head, formats[i].magic, strlen(formats[i].magic)) == 0)
            return formats[i].name;
    if (strstr(head, ".version ") || strstr(head, "NVIDIA NVVM"))
        return "NVIDIA PTX";
    while (isprint((unsigned char)head[printable]) || isspace((unsigned char)head[printable]))
        printable++;
    return printable > 3 && printable + 1 >= (length < HEAD_SIZE ? length : HEAD_SIZE)
               ? "plain text"
               : NULL;
}

static const char *as_content(struct why *why, const void *data, size_t length)
{
    const char *format = recognize(data, length);

    return phrase(why, "%s bytes%s%s", as_size(why, length), format ? ", which look like " : "",
                  format ? format : "");
}

static void check_binary(struct why *why, size_t i, uint64_t count)
{
    const void *binary, *statuses = why_pointer(why, "binary_status");
    cl_device_id device, earlier;
    size_t length;
    cl_int status;

    if (!PEEK_ELEMENT(&device, why_pointer(why, "device_list"), i) ||
        !PEEK_ELEMENT(&length, why_pointer(why, "lengths"), i) ||
        !PEEK_ELEMENT(&binary, why_pointer(why, "binaries"), i))
        return;
    if (!binary)
        why_broken(why, CL_INVALID_VALUE, "binaries[%zu] is NULL", i);
    if (!length)
        why_broken(why, CL_INVALID_VALUE, "lengths[%zu] is 0, so that binary is empty", i);
    for (size_t j = 0; j < i; j++)
        if (PEEK_ELEMENT(&earlier, why_pointer(why, "device_list"), j) && earlier == device)
            why_suspect(why, CL_INVALID_DEVICE, "device_list[%zu] repeats device_list[%zu]", i, j);

    bool rejected =
        count == 1 || (PEEK_ELEMENT(&status, statuses, i) && status == CL_INVALID_BINARY);

    if (rejected && is_live(device, KIND_DEVICE))
        why_suspect(why, CL_INVALID_BINARY,
                    "binaries[%zu] (%s) is not a binary that %s accepts; if it comes from a cache, "
                    "that may be stale, cut short, or written for another driver",
                    i, as_content(why, binary, length), as_device(why, device));
}

void explain_binaries(struct why *why)
{
    uint64_t count = why_number(why, "num_devices");

    for (size_t i = 0; i < count && i < MAX_DEVICES; i++)
        check_binary(why, i, count);
}

bool list_has_name(const char *list, const char *name, size_t length)
{
    for (size_t size; *(list += strspn(list, "; ")); list += size) {
        size = strcspn(list, "; ");
        if (size == length && memcmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static void tell_device_lists(struct why *why, struct text *text, cl_device_info query)
{
    for (cl_uint i = 0; i < why->device_count; i++) {
        size_t size;
        char *list = ASK_ALLOCATED(&size, clGetDeviceInfo, why->devices[i], query);

        if (list && *list)
            text_append_format(text, "%s%s", text->length ? ";" : "", list);
        free(list);
    }
}

void explain_built_in_kernels(struct why *why)
{
    struct text wanted, offered;

    text_start(&wanted, MESSAGE_LIMIT);
    text_start(&offered, MESSAGE_LIMIT);
    tell_device_lists(why, &offered, CL_DEVICE_BUILT_IN_KERNELS);

    bool readable = peek_string(&wanted, why_pointer(why, "kernel_names"));
    const char *name = wanted.data;

    if (readable && !name[strspn(name, "; ")])
        why_broken(why, CL_INVALID_VALUE, "kernel_names names no kernel");
    for (size_t size; readable && why->device_count && *(name += strspn(name, "; "));
         name += size) {
        size = strcspn(name, "; ");
        if (!list_has_name(offered.data, name, size))
            why_broken(why, CL_INVALID_VALUE, "%s has no built-in kernel '%.*s'; it has %s",
                       as_devices(why), (int)size, name, offered.length ? offered.data : "none");
    }
    text_free(&wanted);
    text_free(&offered);
}

static void check_il_support(struct why *why)
{
    struct text versions;

    text_start(&versions, MESSAGE_LIMIT);
    tell_device_lists(why, &versions, CL_DEVICE_IL_VERSION);
    if (why->device_count && !versions.length)
        why_broken(why, CL_INVALID_OPERATION,
                   "%s does not support SPIR-V or any other IL (CL_DEVICE_IL_VERSION is empty)",
                   as_devices(why));
    text_free(&versions);
}

void explain_il(struct why *why)
{
    const void *il = why_pointer(why, "il");
    size_t length = why_size(why, "length");
    char first;

    if (length == 0)
        why_broken(why, CL_INVALID_VALUE, "length is 0, so the module is empty");
    else if (peek(&first, il, sizeof first) && recognize(il, length) != spirv)
        why_suspect(why, CL_INVALID_VALUE,
                    "il (%s) is not SPIR-V: it does not begin with the magic number 0x07230203",
                    as_content(why, il, length));
    else if (length % sizeof(uint32_t) && recognize(il, length) == spirv)
        why_broken(why, CL_INVALID_VALUE, "length %zu is not a whole number of 4-byte SPIR-V words",
                   length);
    check_il_support(why);
}

void explain_release_callback(struct why *why)
{
    if (why->device_count && device_version(why->devices[0]) != 220)
        why_suspect(why, CL_INVALID_OPERATION,
                    "%s does not support program release callbacks, which only OpenCL 2.2 requires",
                    as_devices(why));
}

void explain_specialization(struct why *why)
{
    struct tracked program;

    if (!why_tracked(why, "program", &program))
        return;
    if (program.facts.command.call && !strstr(program.facts.command.call, "WithIL"))
        why_broken(why, CL_INVALID_PROGRAM,
                   "program came from %s, and only one from clCreateProgramWithIL (SPIR-V) has "
                   "specialization constants",
                   program.facts.command.call);
    check_il_support(why);
    why_suspect(why, CL_INVALID_SPEC_ID,
                "the program's module has no specialization constant with spec_id %" PRIu64,
                why_number(why, "spec_id"));
}

void explain_program_info(struct why *why)
{
    cl_program program = why_handle(why, "program");
    uint64_t name = why_number(why, "param_name");
    bool needs_executable = name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES ||
                            name == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT ||
                            name == CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT;

    /* PoCL calls a live program invalid when asked for its log or binaries too early. */
    if (program && (needs_executable || why->code == CL_INVALID_PROGRAM) &&
        why->code != CL_INVALID_VALUE && !check_built(why, program))
        text_append_format(&why->text, " (asking for %s)", as_constant(why, name));
}
