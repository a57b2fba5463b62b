/* An image that is text: PTX, or something that was given in its place. */
#include "gpu/device_code.h"

#include <stdio.h>

static const char spaces[] = " \t\r\n";

static void blank_comments(char *text)
{
    for (char *start = text, *end; (start = strchr(start, '/')); start = end) {
        end = start + 1;
        if (start[1] == '/')
            end = strchrnul(start, '\n');
        else if (start[1] == '*')
            end = (end = strstr(start + 2, "*/")) ? end + 2 : strchr(start, '\0');
        memset(start, ' ', end == start + 1 ? 0 : (size_t)(end - start));
    }
}

/* Returns the first word after the directive, or NULL. */
static const char *operand_of(const char *text, const char *directive)
{
    while ((text = strstr(text, directive))) {
        text += strlen(directive);
        if (strspn(text, spaces))
            return text + strspn(text, spaces);
    }
    return NULL;
}

static OUT_OF_LINE void read_names(struct device_code *code, const char *ptx)
{
    struct text kernels;

    text_start(&kernels, MESSAGE_LIMIT);
    while ((ptx = operand_of(ptx, ".entry")))
        text_append_format(&kernels, "%.*s;", (int)strcspn(ptx, "({; \t\r\n"), ptx);
    device_code_take_names(&code->kernels, &kernels);
}

static void read_target(struct device_code *code, const char *version, const char *architecture)
{
    char *end;
    unsigned long major = strtoul(version, &end, 10);
    unsigned long minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 0;
    struct target target = {.ptx_version = (unsigned)(major * 10 + minor)};

    if (!architecture || strncmp(architecture, "sm_", 3) != 0 || !major || major > 99 ||
        minor > 9) {
        code->is_partial = true;
        return;
    }
    snprintf(target.name, sizeof target.name, "compute_%.*s",
             (int)strspn(architecture + 3, "0123456789af"), architecture + 3);
    device_code_add_target(code, &target);
}

static enum code_format format_of_other(const char *text)
{
    if (strstr(text, "__global__"))
        return CODE_SOURCE;
    for (const char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ' && !strchr(spaces, *letter))
            return CODE_UNKNOWN;
    return strlen(text) < 4 ? CODE_UNKNOWN : CODE_TEXT;
}

void code_text_read(struct device_code *code, struct bytes image, bool is_part)
{
    struct text text;

    text_start(&text, MESSAGE_LIMIT);
    bytes_read_string(image, 0, &text);

    enum code_format other = format_of_other(text.data);

    blank_comments(text.data);

    const char *version = operand_of(text.data, ".version");

    if (version && !text.lost)
        read_names(code, text.data);
    if (!is_part)
        code->format = version || strstr(text.data, ".entry") ? CODE_PTX : other;
    if (!is_part && code->format == CODE_PTX)
        read_target(code, version ? version : "", operand_of(text.data, ".target"));
    text_free(&text);
}
