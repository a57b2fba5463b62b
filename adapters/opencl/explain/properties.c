#include "why.h"

enum { LONGEST_PROPERTY_LIST = 64, FIRST_EXTENSION_KEY = 0x2000 };

static bool peek_property(uint64_t *value, const void *list, size_t width, size_t index)
{
    uint32_t narrow;

    if (width == sizeof *value)
        return PEEK_ELEMENT(value, list, index);

    bool readable = PEEK_ELEMENT(&narrow, list, index);

    *value = narrow;
    return readable;
}

static void report_unknown(struct why *why, const char *place, cl_int code, uint64_t key,
                           const struct property_rule *rules)
{
    bool may_be_extension =
        key >= FIRST_EXTENSION_KEY || key == CL_QUEUE_PRIORITY_KHR || key == CL_QUEUE_THROTTLE_KHR;
    bool is_queue_flag = rules->key == CL_QUEUE_PROPERTIES && key <= known_flags(FLAGS_QUEUE);

    /* Drivers disagree on the code for a property that they lack. */
    if (why->code == CL_INVALID_PROPERTY || why->code == CL_INVALID_VALUE ||
        why->code == CL_INVALID_QUEUE_PROPERTIES ||
        (why->code == CL_INVALID_DEVICE && why_has(why, "device_type")))
        code = why->code;
    if (!(may_be_extension ? why_suspect : why_broken)(
            why, code, "%s is %s, which is not a %sproperty name here", place,
            as_constant(why, key), may_be_extension ? "standard " : "valid "))
        return;
    if (is_queue_flag)
        text_append_format(&why->text,
                           "; %s is a flag, and goes in the value of CL_QUEUE_PROPERTIES",
                           as_flags(why, FLAGS_QUEUE, key));
    else if (!rules->key)
        text_append_format(&why->text, "; OpenCL 3.0 defines none for this call");
    for (const struct property_rule *rule = rules; rule->key && !is_queue_flag; rule++)
        text_append_format(&why->text, "%s%s", rule == rules ? "; the standard ones are " : ", ",
                           as_constant(why, rule->key));
}

void check_properties(struct why *why, const char *name, size_t width, cl_int code,
                      const struct property_rule *rules)
{
    const void *list = why_pointer(why, name);
    unsigned seen = 0;
    uint64_t key, value;

    for (size_t i = 0; i < LONGEST_PROPERTY_LIST; i += 2) {
        if (!peek_property(&key, list, width, i) || !key)
            return;
        peek_property(&value, list, width, i + 1);

        const struct property_rule *rule = rules;

        while (rule->key && rule->key != key)
            rule++;
        if (!rule->key) {
            report_unknown(why, phrase(why, "%s[%zu]", name, i), code, key, rules);
            continue;
        }
        if (seen & 1U << (rule - rules))
            why_broken(why, code, "%s has %s more than once (again at index %zu)", name,
                       as_constant(why, key), i);
        seen |= 1U << (rule - rules);
        *rule->value = value;
    }
}
