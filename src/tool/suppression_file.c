#include "suppression_file.h"

#include "output.h"
#include "testing/spelling.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

const char *const suppression_key_names[SUPPRESSION_KEYS] = {"adapter", "call", "code", "site",
                                                             "module"};

struct parser {
    size_t line;
    struct suppression entry; /* its line is 0 between entries */
    bool has_value;
    void (*take)(const struct suppression *entry);
    FILE *problem;
};

static __attribute__((format(printf, 2, 3))) bool reject(const struct parser *parser,
                                                         const char *format, ...)
{
    va_list arguments;

    fprintf(parser->problem, "%zu: ", parser->line);
    va_start(arguments, format);
    vfprintf(parser->problem, format, arguments);
    va_end(arguments);
    return false;
}

/* C++ names have '#' too, as in {lambda()#1}, so a comment must follow white space. */
static char *without_comment(char *line)
{
    for (char *mark = line; (mark = strchr(mark, '#')); mark++)
        if (mark == line || mark[-1] == ' ' || mark[-1] == '\t') {
            *mark = '\0';
            break;
        }
    return spelling_trim(line);
}

static bool set_value(struct parser *parser, const char *key, char *value)
{
    struct nearest nearest = {.typed = key};

    value = spelling_unquote(value);
    for (enum suppression_key known = 0; known < SUPPRESSION_KEYS; known++) {
        const char *name = suppression_key_names[known];

        nearest_offer(&nearest, name);
        if (!spelling_is_name(key, name))
            continue;
        if (parser->entry.values[known])
            return reject(parser, "this entry already has '%s'", name);
        if (!*value)
            return reject(parser, "'%s' needs a value", name);
        parser->entry.values[known] = value;
        parser->has_value = true;
        return true;
    }
    return reject(parser, "unknown key '%.100s'; the nearest is '%s'", key, nearest.name);
}

static bool end_entry(struct parser *parser)
{
    if (!parser->has_value)
        return reject(parser, "the entry has no key, and would hide every failure");
    parser->take(&parser->entry);
    parser->entry = (struct suppression){0};
    parser->has_value = false;
    return true;
}

static bool parse_line(struct parser *parser, char *line)
{
    if (!*line)
        return true;
    if (!parser->entry.line) {
        parser->entry.line = parser->line;
        return strcmp(line, "{") == 0 ||
               reject(parser, "expected '{' on a line of its own, not '%.100s'", line);
    }
    if (strcmp(line, "{") == 0)
        return reject(parser, "the entry from line %zu has no '}'", parser->entry.line);
    if (strcmp(line, "}") == 0)
        return end_entry(parser);

    char *value = spelling_cut(line, ':');

    if (value)
        return set_value(parser, spelling_trim(line), value);
    if (parser->entry.name || parser->has_value)
        return reject(parser, "expected KEY:VALUE or '}', not '%.100s'", line);
    parser->entry.name = line;
    return true;
}

bool suppression_file_parse(char *text, size_t length,
                            void (*take)(const struct suppression *entry), FILE *problem)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct parser parser = {.take = take, .problem = problem};
    char *end = text + length;

    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    for (char *line_end; text < end; text = line_end + 1) {
        parser.line++;
        line_end = text + strcspn(text, "\n");
        if (line_end < end && *line_end != '\n')
            return reject(&parser, "a zero byte; the file must be text in UTF-8");
        *line_end = '\0';
        if (!parse_line(&parser, without_comment(text)))
            return false;
    }
    parser.line = parser.entry.line;
    return !parser.entry.line || reject(&parser, "this entry has no '}'");
}

static char *read_whole(const char *path, size_t *length)
{
    FILE *file = fopen(path, "re");
    char *text = output_need(malloc(LARGEST_FILE + 1));

    *length = file ? fread(text, 1, LARGEST_FILE + 1, file) : 0;
    if (!file || ferror(file))
        output_die(EXIT_USAGE, "cannot read '%s': %s", path, strerror(errno));
    if (*length > LARGEST_FILE)
        output_die(EXIT_USAGE, "'%s' is over %d MiB", path, LARGEST_FILE >> 20);
    fclose(file);
    text[*length] = '\0';
    return output_need(realloc(text, *length + 1));
}

char *suppression_file_read(const char *path, void (*take)(const struct suppression *entry))
{
    size_t length, reason_length;
    char *text = read_whole(path, &length), *reason;
    FILE *problem = output_need(open_memstream(&reason, &reason_length));
    bool is_valid = suppression_file_parse(text, length, take, problem);

    fclose(problem);
    if (!is_valid)
        output_die(EXIT_USAGE, "%s:%s", path, reason);
    free(reason);
    return text;
}
