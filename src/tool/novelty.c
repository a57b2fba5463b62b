#include "novelty.h"

#include "base/hash.h"
#include "output.h"
#include "report/shape.h"

#include <search.h>
#include <stdlib.h>

enum { SHAPES_FOR_ONE_KIND = 2048, SHAPES_IN_ALL = 8192 };

struct known_number {
    uint32_t count;
    uint32_t values[SHAPE_VALUES_SHOWN];
};

struct known_shape {
    uint64_t words;
    uint32_t varying;
    size_t shown_count;
    struct {
        uint64_t text, variant;
    } shown[SHAPE_VARIANTS_SHOWN];
    size_t number_count;
    struct known_number numbers[];
};

static size_t all_shape_count;

static int compare_words(const void *left, const void *right)
{
    const struct known_shape *first = left, *second = right;

    return (first->words > second->words) - (first->words < second->words);
}

static struct known_shape *find_shape(const struct novelty *novelty, const struct shape *shape)
{
    const struct known_shape wanted = {.words = shape->words};
    struct known_shape **node = tfind(&wanted, &novelty->shapes, compare_words);

    return node ? *node : NULL;
}

/* There is always room for a kind's first message. */
static struct known_shape *add_shape(struct novelty *novelty, const struct shape *shape)
{
    if (novelty->shape_count == SHAPES_FOR_ONE_KIND ||
        (novelty->shape_count > 0 && all_shape_count >= SHAPES_IN_ALL))
        return NULL;

    struct known_shape *known =
        output_need(calloc(1, sizeof *known + shape->count * sizeof *known->numbers));

    known->words = shape->words;
    known->number_count = shape->count;
    output_need(tsearch(known, &novelty->shapes, compare_words));
    novelty->shape_count++;
    all_shape_count++;
    return known;
}

/* Returns whether the number has now had so many values that it is taken to keep varying. */
static bool learn_value(struct known_number *number, uint32_t value)
{
    size_t index = 0;

    while (index < number->count && number->values[index] != value)
        index++;
    if (index == number->count && index < SHAPE_VALUES_SHOWN)
        number->values[number->count++] = value;
    return number->count == SHAPE_VALUES_SHOWN;
}

static void learn(struct known_shape *known, const struct shape *shape, uint64_t text)
{
    for (size_t i = 0; i < shape->count && i < known->number_count; i++)
        if (learn_value(&known->numbers[i], shape->numbers[i].value))
            known->varying |= 1U << i;
    known->shown[known->shown_count].text = text;
    known->shown[known->shown_count++].variant = shape_variant(shape, known->varying);
}

static bool has_text(const struct known_shape *known, uint64_t text)
{
    for (size_t i = 0; i < known->shown_count; i++)
        if (known->shown[i].text == text)
            return true;
    return false;
}

static bool has_variant(const struct known_shape *known, uint64_t variant)
{
    for (size_t i = 0; i < known->shown_count; i++)
        if (known->shown[i].variant == variant)
            return true;
    return false;
}

struct report_reply novelty_judge(struct novelty *novelty, const char *text, size_t length)
{
    uint64_t whole = hash_bytes(0, text, length);
    struct shape shape;

    shape_read(&shape, text, length);

    struct known_shape *known = find_shape(novelty, &shape);

    if (!known && !(known = add_shape(novelty, &shape)))
        return (struct report_reply){.scope = REPORT_COUNT_ANY_TEXT};
    if (has_text(known, whole))
        return (struct report_reply){.scope = REPORT_COUNT_SAME_TEXT};
    if (known->shown_count == SHAPE_VARIANTS_SHOWN)
        return (struct report_reply){.scope = REPORT_COUNT_SAME_SHAPE};
    if (has_variant(known, shape_variant(&shape, known->varying)))
        return (struct report_reply){.scope = REPORT_COUNT_SAME_VARIANT, .varying = known->varying};
    learn(known, &shape, whole);
    return (struct report_reply){.scope = REPORT_COUNT_NONE};
}

bool novelty_was_shown(const struct novelty *novelty, const char *text, size_t length)
{
    struct shape shape;

    shape_read(&shape, text, length);

    const struct known_shape *known = find_shape(novelty, &shape);

    return known && has_text(known, hash_bytes(0, text, length));
}
