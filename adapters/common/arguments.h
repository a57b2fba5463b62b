/* The arguments of a hooked call, read with the help of a line of text that gives their shape.
 *
 * A shape has one word for each parameter: "_" to pass over it, or LABEL:KIND. One without a label
 * is not shown. The kinds are:
 *   z size_t          u uint32_t       i int          p pointer      s string
 *   d dim3 by value   g pointer to three uint32_t
 *   o where a new pointer is stored    h where a new handle is stored
 *   l what a build log is read from    n a pointer to a count, before a list of new handles */
#ifndef ADAPTERS_COMMON_ARGUMENTS_H
#define ADAPTERS_COMMON_ARGUMENTS_H

#include <stddef.h>
#include <stdio.h>

struct arguments {
    const char *shape;         /* "" where it is unknown */
    const void *const *places; /* of each word; a dim3 takes two */
};

unsigned arguments_count_words(const char *shape);
/* Returns the index of the first word of a kind, or -1. */
int arguments_find(const struct arguments *arguments, char kind);
void *arguments_pointer(const struct arguments *arguments, int index);
/* Returns the first argument of a kind, or NULL if there is none or `arguments` is NULL. */
void *arguments_of_kind(const struct arguments *arguments, char kind);
/* Prints `introduction` and then the labelled arguments, if there are any. */
void arguments_print(const struct arguments *arguments, const char *introduction, FILE *out);

#endif
