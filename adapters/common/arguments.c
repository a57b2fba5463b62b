#include "common/arguments.h"

#include "base/peek.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_STRING = 4096 };

struct parameter {
    const char *label;
    int label_length;
    char kind;
    int index;
    const char *rest; /* of the shape */
};

static bool next_parameter(struct parameter *parameter)
{
    const char *word = parameter->rest;
    int length = (int)strcspn(word, " ");

    if (length == 0)
        return false;
    parameter->index += parameter->kind == 'd' ? 2 : 1;
    parameter->label = word;
    parameter->label_length = length - 2;
    parameter->kind = word[length - 1];
    parameter->rest = word + length + (word[length] == ' ');
    return true;
}

unsigned arguments_count_words(const char *shape)
{
    struct parameter parameter = {.index = -1, .rest = shape};

    while (next_parameter(&parameter))
        continue;
    return (unsigned)(parameter.index + (parameter.kind == 'd' ? 2 : 1));
}

int arguments_find(const struct arguments *arguments, char kind)
{
    struct parameter parameter = {.index = -1, .rest = arguments->shape};

    while (next_parameter(&parameter))
        if (parameter.kind == kind)
            return parameter.index;
    return -1;
}

void *arguments_pointer(const struct arguments *arguments, int index)
{
    void *pointer;

    memcpy(&pointer, arguments->places[index], sizeof pointer);
    return pointer;
}

void *arguments_of_kind(const struct arguments *arguments, char kind)
{
    int index = arguments ? arguments_find(arguments, kind) : -1;

    return index < 0 ? NULL : arguments_pointer(arguments, index);
}

static void print_size(size_t size, FILE *out)
{
    fprintf(out, "%zu", size);
    if (size > PTRDIFF_MAX)
        fprintf(out, " (%td as a signed number)", (ptrdiff_t)size);
}

static void print_pointer(char kind, const void *pointer, FILE *out)
{
    uint32_t counts[3];
    struct text string;

    text_start(&string, LONGEST_STRING);
    if (!pointer)
        fputs("NULL", out);
    else if (kind == 's' && (peek_string(&string, pointer) || string.length))
        fprintf(out, "\"%s\"", string.data);
    else if (kind == 'g' && peek(counts, pointer, sizeof counts))
        fprintf(out, "%" PRIu32 "x%" PRIu32 "x%" PRIu32, counts[0], counts[1], counts[2]);
    else
        fprintf(out, "%p", pointer);
    text_free(&string);
}

static void print_value(const struct arguments *arguments, const struct parameter *parameter,
                        FILE *out)
{
    const void *const *place = &arguments->places[parameter->index];
    uint32_t numbers[3];

    memcpy(numbers, place[0], sizeof numbers[0]);
    switch (parameter->kind) {
    case 'u':
        fprintf(out, "%" PRIu32, numbers[0]);
        break;
    case 'i':
        fprintf(out, "%" PRId32, (int32_t)numbers[0]);
        break;
    case 'z':
        print_size((size_t)arguments_pointer(arguments, parameter->index), out);
        break;
    case 'd':
        memcpy(numbers, place[0], 2 * sizeof numbers[0]);
        memcpy(numbers + 2, place[1], sizeof numbers[0]);
        print_pointer('g', numbers, out);
        break;
    default:
        print_pointer(parameter->kind, arguments_pointer(arguments, parameter->index), out);
    }
}

void arguments_print(const struct arguments *arguments, const char *introduction, FILE *out)
{
    struct parameter parameter = {.index = -1, .rest = arguments->shape};
    const char *separator = introduction;

    while (next_parameter(&parameter)) {
        if (parameter.label_length <= 0)
            continue;
        fprintf(out, "%s%.*s ", separator, parameter.label_length, parameter.label);
        print_value(arguments, &parameter, out);
        separator = ", ";
    }
}
