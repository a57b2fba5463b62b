/* Names and numbers as people type them, for injection rules and for urlast(1). */
#ifndef TESTING_SPELLING_H
#define TESTING_SPELLING_H

#include <urlast/urlast.h>

/* Cuts white space from both ends, in place. */
char *spelling_trim(char *text);
/* The same, and then any quotes that enclose all of it. */
char *spelling_unquote(char *text);
/* Ends `text` at the first `separator`, and returns what came after it, trimmed, or NULL. */
char *spelling_cut(char *text, char separator);
/* Reads a whole decimal or hexadecimal number, with or without a sign. */
bool spelling_number(const char *text, int64_t *number);
/* Reads digits with an optional fraction, whatever the locale. Returns their end, or NULL. */
const char *spelling_decimal(const char *text, double *number);
/* Compares letters and digits alone, in any case. */
bool spelling_is_name(const char *text, const char *name);
/* The same, but '*' stands for any part of the name. */
bool spelling_is_call(const char *text, const char *call);
const char *spelling_without_prefix(const char *name);
/* A code is typed as its number, or as its name with or without the prefix. */
bool spelling_is_code(const char *text, int64_t value, const char *name);
/* Returns the code, or NULL if the set lacks it or it is no failure. */
const ur_code_t *spelling_find_failure(const char *text, const ur_code_set_t *set);

/* Start with `typed` alone set, then offer every candidate. */
struct nearest {
    const char *typed;
    const char *name; /* NULL until something is offered */
    uint64_t distance;
};

/* Returns whether `name` is the nearest so far. */
bool nearest_offer(struct nearest *nearest, const char *name);
void nearest_offer_calls(struct nearest *nearest, const ur_code_set_t *set);
void nearest_offer_codes(struct nearest *nearest, const ur_code_set_t *set);

#endif
