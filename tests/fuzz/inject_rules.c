/* Any text is either refused with a cause, or gives rules that fail only the calls they name. */
#include "testing/rules.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void exercise(struct rule *rules)
{
    int64_t native;

    for (const struct rule *rule = rules; rule; rule = rule->next) {
        if (rule->target_count == 0 || rule->first < 1 || !(rule->chance >= 0 && rule->chance <= 1))
            abort();

        const struct rule_target *target = &rule->targets[rule->target_count - 1];

        if (rules_apply(rules, target->adapter, "noSuchCall", &native) ||
            (rules_apply(rules, target->adapter, target->call, &native) && native == 0))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *cause;
    size_t cause_length;
    FILE *problem = open_memstream(&cause, &cause_length);
    struct rule *rules;

    if (!text || !problem)
        abort();

    bool parsed = rules_parse(text, &rules, problem);

    fclose(problem);
    if (parsed != (cause_length == 0) || (!parsed && rules))
        abort();
    exercise(rules);
    rules_free(rules);
    free(cause);
    free(text);
    return 0;
}
