/* Reading a suppressions file. urlast(1) gives the format. */
#ifndef TOOL_SUPPRESSION_FILE_H
#define TOOL_SUPPRESSION_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum suppression_key {
    SUPPRESS_ADAPTER,
    SUPPRESS_CALL,
    SUPPRESS_CODE,
    SUPPRESS_SITE,
    SUPPRESS_MODULE,
    SUPPRESSION_KEYS
};

extern const char *const suppression_key_names[SUPPRESSION_KEYS];

/* The strings point into the file's text. */
struct suppression {
    size_t line;                          /* of its opening brace */
    const char *name;                     /* may be NULL */
    const char *values[SUPPRESSION_KEYS]; /* NULL for any; at least one is set */
};

/* Cuts up `text`, which has a terminator after `length` bytes, and hands over each entry. At a bad
 * line, writes "NUMBER: REASON" to `problem` and returns false. */
bool suppression_file_parse(char *text, size_t length,
                            void (*take)(const struct suppression *entry), FILE *problem);
/* The same for a file, but a problem ends the tool. Returns the text that the entries point into.
 */
char *suppression_file_read(const char *path, void (*take)(const struct suppression *entry));

#endif
