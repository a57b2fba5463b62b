/* Injection rules: [ADAPTER:]CALL[@WHEN[/PROCESS]][=CODE], separated by semicolons. */
#ifndef TESTING_RULES_H
#define TESTING_RULES_H

#include <urlast/urlast.h>

#define RULES_VARIABLE "URLAST_INJECT"
/* urlast(1) sets this so that urInjectFailures leaves the rules of RULES_VARIABLE in force. */
#define RULES_STAY_VARIABLE "URLAST_INJECT_STAYS"

enum { RULES_MOST_BYTES = 65536, RULES_MOST = 256 };

struct rule_target {
    ur_adapter_handle_t adapter;
    const char *call;
    int64_t native;
};

struct rule {
    struct rule *next;
    struct rule_target *targets;
    size_t target_count;
    uint64_t first, last; /* the calls that may fail, counted from 1 over all the targets */
    double chance;        /* that one of those does */
    uint64_t seed;
    uint64_t calls;
    char *process; /* the one process that it is for, as urlast(1) names it; or NULL */
};

/* Gives a list, which is NULL for a text with no rule such as "off", or prints the cause on
 * `problem`. */
bool rules_parse(const char *text, struct rule **rules, FILE *problem);
/* Cuts the next rule from `*rest`, without its quotes. Returns NULL if there is none. */
char *rules_cut_next(char **rest);
void rules_free(struct rule *rules);
/* Returns NULL unless this one rule names the call. */
const struct rule_target *rules_find_target(const struct rule *rule, ur_adapter_handle_t adapter,
                                            const char *call);
/* Counts a call that this one rule names, and returns whether the rule is due to fail it. */
bool rules_count_call(struct rule *rule);
/* Counts the call in every rule that names it. The first that is due gives the code. */
bool rules_apply(struct rule *rules, ur_adapter_handle_t adapter, const char *call,
                 int64_t *native);

#endif
