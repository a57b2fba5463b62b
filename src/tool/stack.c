#include "stack.h"

#include "output.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Modules are matched by their file's name alone. */
static const char *const own_modules[] = {
    "report.so", "liburlast[._-]*", "lib[at]san.so*", "libclang_rt.*", NULL,
};

/* What stands between a program and the hook. */
static const char *const backend_modules[] = {
    "libOpenCL.so*", "libpocl*",         "liboclgrind*",    "libcuda.so*", "libcudart.so*",
    "libnvrtc*",     "libnvJitLink.so*", "libamdhip64.so*", "libhiprtc*",  "libamd_comgr.so*",
    "libze_*",       "libur_*",          "libpi_*",         "libsycl.so*", "libxptifw.so*",
    "libc.so*",      "libstdc++.so*",    "libffi.so*",      NULL,
};

/* The backends' C++ wrappers, and the standard library's, are compiled into the program. */
static const char *const backend_headers[] = {
    "*/CL/*.hpp",       "*/include/sycl/*",
    "*/cuda_runtime.h", "*/hip/hip_runtime_api.h",
    "*/include/c++/*",  NULL,
};

/* By default the CUDA runtime is linked into the program, with no debug information. */
static const char *const backend_functions[] = {
    "cuda[A-Z]*",
    "__cuda*",
    "libcudart_static_*",
    NULL,
};

/* clang links a sanitizer's runtime into the program, with or without debug information. */
static const char *const sanitizer_functions[] = {
    "__interceptor_*", "___interceptor_*", "__[amt]san*", "__sanitizer*", NULL,
};

static bool matches(const char *const *patterns, const char *text)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns;
}

static bool is_backend_code(const struct place *place)
{
    if (matches(sanitizer_functions, place->function))
        return true;
    return place->in_layer || (*place->file ? matches(backend_headers, place->file)
                                            : matches(backend_functions, place->function));
}

static void add_places(struct stack *stack, const struct place *place, size_t capacity)
{
    for (; place && stack->count < capacity; place = place->inlined_into)
        stack->places[stack->count++] = *place;
}

/* Returns the index of the frame that holds `*site`, or the number of frames if none does. */
static size_t find_site(const struct failure *failure, bool skip_backends,
                        const struct place **site)
{
    size_t index = 0;

    for (; index < failure->frame_count; index++) {
        const struct frame *frame = &failure->frames[index];
        const char *name = basename(frame->module);

        if (matches(own_modules, name) || (skip_backends && matches(backend_modules, name)))
            continue;
        for (*site = symbols_find(frame, failure->pid); *site; *site = (*site)->inlined_into)
            if (!skip_backends || !is_backend_code(*site))
                return index;
    }
    return index;
}

void stack_read(struct stack *stack, const struct failure *failure, bool with_callers)
{
    size_t capacity = with_callers ? STACK_CAPACITY : 1;
    const struct place *site = NULL;

    symbols_trim();

    size_t index = find_site(failure, true, &site);

    /* A runtime's worker thread has no frame of the program's. */
    if (!site)
        index = find_site(failure, false, &site);
    stack->count = 0;
    add_places(stack, site, capacity);
    while (++index < failure->frame_count && stack->count < capacity)
        add_places(stack, symbols_find(&failure->frames[index], failure->pid), capacity);

    /* A check macro knows its line where the program has no debug information. */
    if (*failure->record.file && !(site && *site->file)) {
        if (!site)
            stack->places[stack->count++] = (struct place){.module = "", .function = ""};
        stack->places[0].file = failure->record.file;
        stack->places[0].line = failure->record.line;
    }
}

static const char *below_working_directory(const char *path)
{
    static char *directory;

    if (!directory)
        directory = getcwd(NULL, 0);

    size_t length = directory ? strlen(directory) : 0;

    return length > 0 && strncmp(path, directory, length) == 0 && path[length] == '/'
               ? path + length + 1
               : path;
}

char *stack_describe(const struct place *place)
{
    char *where = *place->file
                      ? output_format("%s:%u", below_working_directory(place->file), place->line)
                      : output_format("%s+%#" PRIx64, basename(place->module), place->offset);

    if (!*place->function)
        return where;

    char *whole = output_format("%s (%s)", place->function, where);

    free(where);
    return whole;
}
