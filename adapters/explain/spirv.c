/* A module is a header of five 32-bit words and then instructions. The first word of each holds its
 * length in words above its opcode. */
#include "explain/spirv.h"

#include "explain/content.h"

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, WORD = sizeof(uint32_t), WINDOW_WORDS = 256 };
enum { OP_MEMORY_MODEL = 14, OP_ENTRY_POINT = 15, OP_FUNCTION = 54, OP_FUNCTION_END = 56 };
#define ANY_MODEL UINT32_MAX

/* Each peek is a system call, so words are read a window at a time. */
struct reader {
    const char *module;
    size_t words;
    size_t window_start, window_end;
    uint32_t window[WINDOW_WORDS];
};

static bool read_word(struct reader *reader, size_t at, uint32_t *word)
{
    if (at >= reader->words)
        return false;
    if (at < reader->window_start || at >= reader->window_end) {
        size_t count = reader->words - at < WINDOW_WORDS ? reader->words - at : WINDOW_WORDS;

        reader->window_start = reader->window_end = at;
        if (!peek(reader->window, reader->module + at * WORD, count * WORD))
            return false;
        reader->window_end += count;
    }
    *word = reader->window[at - reader->window_start];
    return true;
}

static OUT_OF_LINE bool check_instructions(struct why *why, int64_t code, const char *name,
                                           const void *module, size_t length)
{
    struct reader reader = {.module = module, .words = length / WORD};
    bool in_function = false, has_memory_model = false;
    uint32_t word;

    for (size_t at = HEADER_WORDS, words; at < reader.words; at += words) {
        if (!read_word(&reader, at, &word))
            return false;
        words = word >> 16;
        if (words == 0)
            return why_suspect(why, code,
                               "%s is damaged, or shorter than the %zu bytes given: the SPIR-V "
                               "instruction at byte %zu has a length of 0",
                               name, length, at * WORD);
        if (words > reader.words - at)
            return why_suspect(why, code,
                               "%s is cut short: the SPIR-V instruction at byte %zu needs %zu "
                               "bytes, and the module ends at %zu",
                               name, at * WORD, words * WORD, length);
        has_memory_model |= (uint16_t)word == OP_MEMORY_MODEL;
        if ((uint16_t)word == OP_FUNCTION || (uint16_t)word == OP_FUNCTION_END)
            in_function = (uint16_t)word == OP_FUNCTION;
    }
    return (in_function || !has_memory_model) &&
           why_suspect(why, code, "%s is cut short: its %zu bytes of SPIR-V end %s", name, length,
                       in_function ? "inside a function" : "before any OpMemoryModel");
}

bool check_is_spirv(struct why *why, int64_t code, const char *name, const void *module,
                    const char *length_name, size_t length)
{
    uint32_t magic = 0;

    if (length == 0)
        return why_broken(why, code, "%s is 0, so the module is empty", length_name);
    if (!peek(&magic, module, length < WORD ? length : WORD))
        return false;
    if (magic != MAGIC && __builtin_bswap32(magic) != MAGIC)
        return why_suspect(why, code,
                           "%s (%s) is not SPIR-V: it does not begin with the magic number "
                           "0x07230203",
                           name, as_content(why, module, length));
    return length % WORD &&
           why_broken(why, code, "%s %zu is not a whole number of 4-byte SPIR-V words", length_name,
                      length);
}

bool check_spirv(struct why *why, int64_t code, const char *name, const void *module,
                 const char *length_name, size_t length)
{
    uint32_t magic;

    if (check_is_spirv(why, code, name, module, length_name, length))
        return true;
    if (length < WORD || !peek(&magic, module, WORD))
        return false;
    if (__builtin_bswap32(magic) == MAGIC)
        return why_suspect(why, code,
                           "%s is SPIR-V in the other byte order (endianness), which not every "
                           "driver takes: its magic number reads 0x03022307",
                           name);
    return magic == MAGIC && check_instructions(why, code, name, module, length);
}

/* OpEntryPoint has an execution model, a function, and then the name. */
static bool append_name(struct text *list, struct reader *reader, size_t at, size_t end)
{
    uint32_t word;

    text_append_string(list, list->length ? ";" : "");
    for (at += 3; at < end && read_word(reader, at, &word); at++) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            char letter = (char)(word >> shift);

            if (!letter)
                return true;
            text_append(list, &letter, 1);
        }
    }
    return false;
}

bool spirv_list_entry_points_of(struct text *list, const void *module, size_t length,
                                uint32_t model)
{
    struct reader reader = {.module = module, .words = length / WORD};
    size_t at = HEADER_WORDS;
    uint32_t word, its_model;

    if (!read_word(&reader, 0, &word) || word != MAGIC)
        return false;
    /* All entry points come before the first function. */
    for (; at != reader.words; at += word >> 16) {
        if (!read_word(&reader, at, &word) || word >> 16 == 0)
            return false;
        if ((uint16_t)word == OP_FUNCTION)
            break;
        if ((uint16_t)word != OP_ENTRY_POINT)
            continue;
        if (!read_word(&reader, at + 1, &its_model) ||
            ((model == ANY_MODEL || model == its_model) &&
             !append_name(list, &reader, at, at + (word >> 16))))
            return false;
    }
    return !list->lost;
}

bool spirv_list_entry_points(struct text *list, const void *module, size_t length)
{
    return spirv_list_entry_points_of(list, module, length, ANY_MODEL);
}
