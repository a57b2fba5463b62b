#include "injection.h"

#include "base/setting.h"
#include "channel.h"
#include "output.h"
#include "process_names.h"
#include "usage.h"

#include <stdlib.h>
#include <string.h>

static struct rule *own_rules, **own_rules_end = &own_rules;

static void keep(struct rule *rule)
{
    *own_rules_end = rule;
    own_rules_end = &rule->next;
}

static void add_to_environment(const char *rule)
{
    struct span earlier = setting_read_unless_off(RULES_VARIABLE);
    char *all = output_format("%.*s%s%s", SPAN_ARGS(earlier), earlier.length ? ";" : "", rule);

    rules_free(usage_rules(all));
    output_set_variable(RULES_VARIABLE, all);
    output_set_variable(RULES_STAY_VARIABLE, "1");
    free(all);
}

bool injection_add_option(const char *rules)
{
    char *copy = output_format("%s", rules), *rest = copy;
    bool has_any = false;

    for (const char *text; (text = rules_cut_next(&rest)); has_any = true) {
        struct rule *rule = usage_rules(text);

        if (rule->process) {
            keep(rule);
        } else {
            rules_free(rule);
            add_to_environment(text);
        }
    }
    free(copy);
    return has_any;
}

void injection_set(const char *text)
{
    struct rule *rule = usage_rules(text);

    rules_free(own_rules);
    own_rules_end = &own_rules;
    if (!rule->process)
        rule->process = output_format("#1");
    keep(rule);
}

unsigned injection_modes(void)
{
    return own_rules ? REPORT_MODE_CALLS : 0;
}

struct report_reply injection_decide(const struct failure *call)
{
    const struct named_process *process = process_names_find(call);
    struct report_reply reply = CHANNEL_NO_MORE;
    ur_adapter_handle_t adapter;

    if (urFindAdapter(call->adapter, &adapter) != UR_RESULT_SUCCESS)
        return reply;
    for (struct rule *rule = own_rules; rule; rule = rule->next) {
        const struct rule_target *target = rules_find_target(rule, adapter, call->record.call);

        if (!target || !process_names_match(process, rule->process))
            continue;
        if (rules_count_call(rule) && reply.action != REPORT_REFUSE) {
            reply.action = REPORT_REFUSE;
            reply.native = target->native;
        }
        if (rule->calls < rule->last)
            reply.scope = REPORT_COUNT_NONE;
    }
    return reply;
}
