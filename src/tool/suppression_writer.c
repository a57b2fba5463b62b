#include "suppression_writer.h"

#include "base/descriptor.h"
#include "base/span.h"
#include "output.h"
#include "suppression_file.h"
#include "suppressions.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *file_path;
static int file = -1;
static bool has_failed;
static void *known_keys; /* the keys of each entry in the file, as write_keys gives them */

/* Whatever the format or a pattern would take otherwise becomes '?', which matches it. */
static void write_value(FILE *out, const char *value)
{
    for (const char *next = value; *next; next++) {
        bool is_at_edge = next == value || !next[1];
        bool is_special = (unsigned char)*next < ' ' || strchr("\177#[\\\"'", *next);

        fputc(is_special || (*next == ' ' && is_at_edge) ? '?' : *next, out);
    }
}

/* The caller frees the text. */
static char *write_keys(const struct suppression *entry)
{
    char *text;
    size_t length;
    FILE *out = output_need(open_memstream(&text, &length));

    for (enum suppression_key key = 0; key < SUPPRESSION_KEYS; key++)
        if (entry->values[key] && *entry->values[key]) {
            fprintf(out, "    %s: ", suppression_key_names[key]);
            write_value(out, entry->values[key]);
            fputc('\n', out);
        }
    fclose(out);
    return text;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Returns the entry's keys as text, or NULL if they were known. */
static const char *learn(const struct suppression *entry)
{
    char *keys = write_keys(entry);

    if (*(char **)output_need(tsearch(keys, &known_keys, compare_texts)) == keys)
        return keys;
    free(keys);
    return NULL;
}

static void learn_old(const struct suppression *entry)
{
    learn(entry);
}

void suppression_writer_open(const char *path)
{
    struct stat status;

    file_path = path;
    file = strcmp(path, "-") == 0
               ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
               : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, DEFFILEMODE);
    if (file < 0)
        output_die(EXIT_TOOL_FAILED, "cannot write '%s': %s", path, strerror(errno));
    if (strcmp(path, "-") != 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        free(suppression_file_read(path, learn_old));
}

static void append(const char *call, const char *keys)
{
    /* The first newline ends a last line that has none. */
    char *text = output_format("\n{\n    %s\n%s}\n", call, keys);

    if (descriptor_write(file, descriptor_examine(file), text, strlen(text)) != strlen(text)) {
        output_note("cannot write '%s': %s", file_path, strerror(errno));
        has_failed = true;
    }
    free(text);
}

static bool is_identifier(const char *text)
{
    const char *end = text;

    while (ascii_in_identifier(*end))
        end++;
    return end > text && !*end;
}

void suppression_writer_add(const struct failure *failure, const struct stack *stack)
{
    if (file < 0 || has_failed)
        return;

    const ur_record_t *record = &failure->record;
    const struct place *site = stack->count > 0 ? stack->places : NULL;
    char *number = output_format("%" PRId64, record->native);
    char *position = site ? suppressions_position(site) : NULL;
    struct suppression entry = {
        .values = {[SUPPRESS_ADAPTER] = failure->adapter,
                   [SUPPRESS_CALL] = record->call,
                   [SUPPRESS_CODE] = *record->native_name ? record->native_name : number}};

    /* An entry should hold on another machine, and after a rebuild. */
    if (site && *site->file) {
        entry.values[SUPPRESS_SITE] = *position == '/' ? basename(position) : position;
    } else if (site) {
        entry.values[SUPPRESS_SITE] = *site->function ? site->function : position;
        entry.values[SUPPRESS_MODULE] = basename(site->module);
    }

    const char *keys = learn(&entry);

    if (keys)
        append(is_identifier(record->call) ? record->call : "failure", keys);
    free(number);
    free(position);
}

bool suppression_writer_has_failed(void)
{
    return has_failed;
}
