/* Compares the adapters' tables with the vendors' headers, by having the compiler read them. */
#include "backends/support.h"

#include <regex.h>
#include <stdlib.h>

static char *output_of(const char *command)
{
    struct outcome outcome = run("%s", command);

    ck_assert_msg(outcome.status == 0, "%.1000s: %.2000s", command, outcome.err);
    return outcome.out;
}

static const ur_code_t *code_named(const char *adapter, const char *set, const char *name)
{
    const ur_adapter_description_t *about;

    ck_assert_int_eq(urDescribeAdapter(adapter_named(adapter), &about), UR_RESULT_SUCCESS);
    for (const ur_code_set_t *in = about->code_sets; in < about->code_sets + about->code_set_count;
         in++)
        for (size_t i = 0; i < in->count && strcmp(in->name, set) == 0; i++) {
            ck_assert(i == 0 || in->codes[i - 1].value <= in->codes[i].value);
            if (strcmp(in->codes[i].name, name) == 0)
                return &in->codes[i];
        }
    ck_abort_msg("the set %s lacks %s", set, name);
}

void assert_codes_match(const char *adapter, const char *set, const char *includes,
                        const char *pattern)
{
    const char *source = scratch_path("codes.c"), *program = scratch_path("codes");
    char *prints = output_of(format(
        "gcc -E -P %s -x c /dev/null | grep -owE '%s' | sort -u | grep -vE 'Tbd|FORCE_UINT32' | "
        "sed 's/.*/printf(\"%%d &\\\\n\", (int)&);/'",
        includes, pattern));
    size_t count = 0;
    char *rest;

    write_file(source, format("#include <stdio.h>\nint main(void) {\n%s}\n", prints));

    char *lines = output_of(format("gcc -w %s %s -o %s && %s", includes, source, program, program));

    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const ur_code_t *code = code_named(adapter, set, strchr(line, ' ') + 1);

        ck_assert_msg(code->value == strtol(line, NULL, 10), "the header has %s", line);
        ck_assert_msg(strlen(code->description) > 10, "%s has no description", code->name);
        if (strstr(code->name, "ERROR") || strstr(code->name, "Error"))
            ck_assert_msg((code->result == UR_RESULT_SUCCESS) == (code->value == 600),
                          "%s has the wrong kind of result", code->name);
        count++;
    }
    ck_assert_uint_ge(count, 4);
}

static bool fits(char kind, const char *type)
{
    static const char *const types[] = {
        ['_'] = ".",
        ['z'] = "^size_t$",
        ['u'] = "^(unsigned int|uint32_t|ze_init_flags_t)$",
        ['i'] = "^(int|CUdevice|.*MemcpyKind|nvJitLinkInputType|amd_comgr_.*_kind_t)$",
        ['p'] = "^((const )?void \\*|CUdeviceptr|hipDeviceptr_t)$",
        ['s'] = "^const char \\*(const)? ?$",
        ['d'] = "dim3$",
        ['g'] = "ze_group_count_t \\*$",
        ['o'] = "(\\*\\*|(CUdeviceptr|_handle_t) \\*)$",
        ['h'] = "^(CU[a-z]+|(cuda|hip)[A-Z][a-z]+_t|.*Program|.*[Hh]andle(_t)?) \\*$",
        ['l'] = "^(.*Program|nvJitLinkHandle|amd_comgr_data_set_t)$",
        ['n'] = "^uint32_t \\*$",
    };
    regex_t expression;

    ck_assert_int_eq(regcomp(&expression, types[(int)kind], REG_EXTENDED | REG_NOSUB), 0);

    bool matches = regexec(&expression, type, 0, NULL, 0) == 0;

    regfree(&expression);
    return matches;
}

/* Returns the parameters' types, separated by ", ", under the last of the function's names. */
static char *parameters_of(const char *includes, const char *function)
{
    static const char *const suffixes[] = {"_v4", "_v2", ""};
    static char *prototypes;

    if (!prototypes)
        prototypes =
            output_of(format("gcc -w -fsyntax-only -aux-info %s %s -x c /dev/null && cat %s",
                             scratch_path("prototypes"), includes, scratch_path("prototypes")));
    for (size_t i = 0; i < COUNT(suffixes); i++) {
        const char *found = strstr(prototypes, format(" %s%s (", function, suffixes[i]));

        if (found) {
            found = strchr(found, '(') + 1;
            return keep(strndup(found, strcspn(found, ")")));
        }
    }
    return NULL;
}

bool assert_shape_matches(const char *includes, const char *function, const char *shape)
{
    char *types = parameters_of(includes, function), *words = keep(strdup(shape));

    if (!types)
        return false;
    for (const char *word; *shape && (word = strsep(&words, " "));) {
        const char *type = strsep(&types, ",");

        ck_assert_msg(type, "%s has fewer parameters than its shape", function);
        type += strspn(type, " ");
        ck_assert_msg(fits(word[strlen(word) - 1], type), "%s: %s is no %s", function, type, word);
    }
    return true;
}
