/* Compiler and linker options, against those that the specification lists. */
#include "why.h"

#include <string.h>

static const char for_both[] =
    "-cl-denorms-are-zero -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
    "-cl-fast-relaxed-math -cl-no-subgroup-ifp";
static const char for_compiler[] =
    "-cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
    "-cl-strict-aliasing -cl-uniform-work-group-size -cl-mad-enable -cl-kernel-arg-info -w -Werror "
    "-g -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0";
static const char for_linker[] = "-create-library -enable-link-options";
static const char spaces[] = " \t\r\n";

/* Spaces between double quotes do not end a word. */
static size_t word_length(const char *word, bool *unclosed)
{
    size_t length = 0;

    for (*unclosed = false; word[length] && (*unclosed || !strchr(spaces, word[length])); length++)
        *unclosed ^= word[length] == '"';
    return length;
}

static const char *fault_of(const char *word, size_t length, bool compiles, bool links)
{
    bool takes_value = word[0] == '-' && (word[1] == 'D' || word[1] == 'I');

    if (list_has_name(for_both, word, length))
        return NULL;
    if (takes_value || list_has_name(for_compiler, word, length))
        return compiles ? NULL : "is for the compiler, and is not valid when linking";
    if (list_has_name(for_linker, word, length))
        return links && !compiles ? NULL : "is valid only for clLinkProgram";
    if (strncmp(word, "-cl-std=", strlen("-cl-std=")) == 0)
        return "is not a standard version (CL1.1, CL1.2, CL2.0 or CL3.0)";
    if (strncmp(word, "-cl-nv-", strlen("-cl-nv-")) == 0)
        return "is not a standard option, but one of NVIDIA's";
    return *word == '-'
               ? "is not a standard OpenCL option"
               : "is not an option, as it lacks the '-' (a value with spaces needs double quotes)";
}

static void tell_faults(struct text *text, const char *word, bool compiles, bool links)
{
    bool is_value = false, unclosed;

    for (size_t length; *(word += strspn(word, spaces)); word += length) {
        length = word_length(word, &unclosed);

        const char *fault = is_value ? NULL : fault_of(word, length, compiles, links);

        is_value = !is_value && length == 2 && word[0] == '-' && strchr("DI", word[1]);
        if (unclosed)
            fault = "has an unclosed quote";
        else if (is_value && !word[length + strspn(word + length, spaces)])
            fault = "lacks its value";
        if (fault)
            text_append_format(text, "%soption '%.*s' %s", text->length ? "; " : "", (int)length,
                               word, fault);
    }
}

void check_options(struct why *why, bool compiles, bool links)
{
    struct text options, faults;

    if (why->code != CL_INVALID_BUILD_OPTIONS && why->code != CL_INVALID_COMPILER_OPTIONS &&
        why->code != CL_INVALID_LINKER_OPTIONS)
        return;
    text_start(&options, MESSAGE_LIMIT);
    text_start(&faults, MESSAGE_LIMIT);
    peek_string(&options, why_pointer(why, "options"));
    tell_faults(&faults, options.data, compiles, links);
    if (faults.length)
        why_suspect(why, why->code, "%s", faults.data);
    text_free(&options);
    text_free(&faults);
}
