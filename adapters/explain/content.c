#include "explain/content.h"

#include "explain/phrases.h"

enum { HEAD_SIZE = 256 };

static bool is_text(char letter)
{
    return (letter >= ' ' && letter <= '~') || (letter >= '\t' && letter <= '\r');
}

/* Returns NULL if the first bytes look like nothing that is known. */
static OUT_OF_LINE const char *recognize(const void *data, size_t length)
{
    static const struct {
        const char *magic, *name;
    } formats[] = {{"\x03\x02\x23\x07", "a SPIR-V module"},
                   {"\x07\x23\x02\x03", "a SPIR-V module"},
                   {"\x7f\x45LF", "an ELF file"},
                   {"BC\xc0\xde", "LLVM bitcode"},
                   {"poclbin", "a PoCL binary"}};
    char head[HEAD_SIZE + 1] = "";
    size_t head_length = length < HEAD_SIZE ? length : HEAD_SIZE, printable = 0;

    if (!peek(head, data, head_length))
        return NULL;
    for (size_t i = 0; i < COUNT(formats); i++)
        if (strncmp(head, formats[i].magic, strlen(formats[i].magic)) == 0)
            return formats[i].name;
    if (strstr(head, ".version ") || strstr(head, "NVIDIA NVVM"))
        return "NVIDIA PTX";
    while (is_text(head[printable]))
        printable++;
    /* Text that was read into whole words is padded with zeros. */
    while (head_length > printable && !head[head_length - 1])
        head_length--;
    if (printable <= 3 || printable + 1 < head_length)
        return NULL;
    if (strstr(head, "#version "))
        return "GLSL source text, which glslc or glslangValidator compiles";
    if (strstr(head, "; SPIR-V") || strstr(head, "OpCapability "))
        return "SPIR-V assembly text, which spirv-as turns into a module";
    return "plain text";
}

const char *as_content(struct why *why, const void *data, size_t length)
{
    const char *format = recognize(data, length);

    return phrase(why, "%s bytes%s%s", as_size(why, length), format ? ", which look like " : "",
                  format ? format : "");
}
