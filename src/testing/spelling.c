#include "spelling.h"

#include "base/edit_distance.h"
#include "base/setting.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 127 };

static const char white_space[] = " \t\r\n\v\f";

struct letters {
    char text[LONGEST_NAME + 1];
    size_t length;
};

char *spelling_trim(char *text)
{
    text += strspn(text, white_space);

    size_t length = strlen(text);

    while (length > 0 && strchr(white_space, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

char *spelling_unquote(char *text)
{
    struct span value = setting_clean(span_of(text));
    char *start = text + (value.start - text);

    start[value.length] = '\0';
    return start;
}

char *spelling_cut(char *text, char separator)
{
    char *rest = strchr(text, separator);

    if (!rest)
        return NULL;
    *rest = '\0';
    return spelling_trim(rest + 1);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* A code is often pasted from a message, with its brackets or a typographic minus. */
bool spelling_number(const char *text, int64_t *number)
{
    static const char minus_sign[] = "\xe2\x88\x92";
    char *end;

    text += strspn(text, " \t(");

    bool typographic = strncmp(text, minus_sign, strlen(minus_sign)) == 0;
    bool negative = typographic || *text == '-';

    text += typographic ? strlen(minus_sign) : negative || *text == '+';
    if (!is_digit(*text))
        return false;
    errno = 0;
    *number = strtoll(text, &end, text[1] == 'x' || text[1] == 'X' ? 16 : 10);
    if (negative)
        *number = -*number;
    return errno == 0 && end[strspn(end, " \t\r\n),;:")] == '\0';
}

const char *spelling_decimal(const char *text, double *number)
{
    double unit = 1;

    if (!is_digit(text[*text == '.']))
        return NULL;
    for (*number = 0; is_digit(*text); text++)
        *number = *number * 10 + (*text - '0');
    if (*text == '.')
        for (text++; is_digit(*text); text++)
            *number += (unit /= 10) * (*text - '0');
    return text;
}

/* Not tolower, whose answer depends on the program's locale. */
static struct letters letters_of(const char *text)
{
    struct letters letters = {.length = 0};

    for (; *text && letters.length < LONGEST_NAME; text++)
        if (*text >= 'A' && *text <= 'Z')
            letters.text[letters.length++] = (char)(*text - 'A' + 'a');
        else if ((*text >= 'a' && *text <= 'z') || is_digit(*text) || *text & 0x80)
            letters.text[letters.length++] = *text;
    return letters;
}

bool spelling_is_name(const char *text, const char *name)
{
    struct letters typed = letters_of(text), known = letters_of(name);

    return typed.length > 0 && strcmp(typed.text, known.text) == 0;
}

bool spelling_is_call(const char *text, const char *call)
{
    return strchr(text, '*') ? fnmatch(text, call, FNM_CASEFOLD) == 0
                             : spelling_is_name(text, call);
}

/* CL_OUT_OF_RESOURCES and cudaErrorInvalidValue lose what is before OUT and Invalid. */
const char *spelling_without_prefix(const char *name)
{
    const char *error = strstr(name, "ERROR_"), *underscore = strchr(name, '_');

    if (error || (error = strstr(name, "Error")))
        return error + strlen("error");
    return underscore ? underscore : name;
}

/* Programs print a negative code with %x or %u, too. */
static int64_t as_signed(int64_t number)
{
    return number > INT32_MAX && number <= UINT32_MAX ? number - UINT32_MAX - 1 : number;
}

bool spelling_is_code(const char *text, int64_t value, const char *name)
{
    int64_t number;

    if (spelling_number(text, &number))
        return as_signed(number) == as_signed(value);
    return spelling_is_name(text, name) || spelling_is_name(text, spelling_without_prefix(name));
}

const ur_code_t *spelling_find_failure(const char *text, const ur_code_set_t *set)
{
    for (const ur_code_t *code = set->codes; code < set->codes + set->count; code++)
        if (code->result != UR_RESULT_SUCCESS && spelling_is_code(text, code->value, code->name))
            return code;
    return NULL;
}

static size_t distance_between(const char *text, const char *name)
{
    struct letters from = letters_of(text), to = letters_of(name);

    return edit_distance(span_of(from.text), span_of(to.text));
}

static bool offer_at(struct nearest *nearest, const char *name, uint64_t distance)
{
    if (nearest->name && distance >= nearest->distance)
        return false;
    nearest->name = name;
    nearest->distance = distance;
    return true;
}

bool nearest_offer(struct nearest *nearest, const char *name)
{
    return offer_at(nearest, name, distance_between(nearest->typed, name));
}

void nearest_offer_calls(struct nearest *nearest, const ur_code_set_t *set)
{
    for (const char *const *call = set->refusable_calls; call && *call; call++)
        nearest_offer(nearest, *call);
}

/* The sign counts for nothing, since a lost minus is the likeliest slip. */
static uint64_t number_distance(int64_t typed, int64_t value)
{
    return (uint64_t)llabs(llabs(as_signed(typed)) - llabs(as_signed(value)));
}

void nearest_offer_codes(struct nearest *nearest, const ur_code_set_t *set)
{
    int64_t number;
    bool is_number = spelling_number(nearest->typed, &number);

    for (const ur_code_t *code = set->codes; code < set->codes + set->count; code++) {
        if (code->result == UR_RESULT_SUCCESS)
            continue;
        if (is_number) {
            offer_at(nearest, code->name, number_distance(number, code->value));
        } else {
            nearest_offer(nearest, code->name);
            offer_at(nearest, code->name,
                     distance_between(nearest->typed, spelling_without_prefix(code->name)));
        }
    }
}
