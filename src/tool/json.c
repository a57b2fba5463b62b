#include "json.h"

#include "output.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4 };

/* Jansson is the judge, so that what passes here cannot fail there. */
static size_t character_length(const char *text, size_t available)
{
    if (!(*text & 0x80))
        return 1;
    for (size_t length = 2; length <= LONGEST_CHARACTER && length <= available; length++) {
        json_t *character = json_stringn(text, length);

        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

static json_t *from_bytes(const char *text, size_t length)
{
    static const char replacement[] = "\xef\xbf\xbd";
    json_t *string = json_stringn(text, length);

    if (string)
        return string;

    char *valid = output_need(calloc(length + 1, strlen(replacement))), *next = valid;

    for (const char *end = text + length; text < end;) {
        size_t taken = character_length(text, (size_t)(end - text));

        next = taken ? mempcpy(next, text, taken) : stpcpy(next, replacement);
        text += taken ? taken : 1;
    }
    string = json_stringn(valid, (size_t)(next - valid));
    free(valid);
    return string;
}

static json_t *from_string(const char *text)
{
    return from_bytes(text, strlen(text));
}

static json_t *from_known(const char *text)
{
    return *text ? from_string(text) : json_null();
}

static void put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        output_need(NULL);
}

/* Frees the object. */
static char *to_line(json_t *object)
{
    char *line = output_need(json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII));

    json_decref(object);
    return line;
}

static json_t *from_place(const struct place *place)
{
    json_t *object = json_object();

    put(object, "function", from_known(place->function));
    put(object, "file", from_known(place->file));
    put(object, "line", *place->file ? json_integer(place->line) : json_null());
    put(object, "module", from_known(place->module));
    put(object, "offset", json_integer((json_int_t)place->offset));
    return object;
}

static json_t *from_stack(const struct stack *stack)
{
    json_t *array = json_array();

    for (size_t i = 0; i < stack->count; i++)
        json_array_append_new(array, from_place(&stack->places[i]));
    return array;
}

char *json_line(const struct failure *failure, const struct stack *stack, bool with_backtrace)
{
    const ur_record_t *record = &failure->record;
    json_t *object = json_object();

    put(object, "message", from_bytes(record->message, record->message_length));
    put(object, "severity",
        json_string(record->severity == UR_SEVERITY_WARNING ? "warning" : "error"));
    put(object, "adapter", from_string(failure->adapter));
    put(object, "call", from_known(record->call));
    put(object, "native",
        record->flags & UR_RECORD_NO_CODE ? json_null() : json_integer(record->native));
    put(object, "native_name", from_known(record->native_name));
    put(object, "result", json_string(urGetResultName(record->result)));
    put(object, "injected", json_boolean(record->flags & UR_RECORD_INJECTED));
    put(object, "program", from_string(failure->program));
    put(object, "pid", json_integer(failure->pid));
    put(object, "thread", json_integer(record->thread_id));
    put(object, "site", stack->count > 0 ? from_place(stack->places) : json_null());
    put(object, "via", stack->has_via ? from_place(&stack->via) : json_null());
    if (with_backtrace)
        put(object, "backtrace", from_stack(stack));
    return to_line(object);
}

char *json_sweep_row(const struct row *row)
{
    json_t *object = json_object();

    put(object, "rule", from_string(row->rule));
    put(object, "outcome", json_string(outcome_name(row->outcome)));
    put(object, "called_at", row->site ? from_string(row->site) : json_null());
    put(object, "end", from_string(row->detail));
    return to_line(object);
}
