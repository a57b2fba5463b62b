#include "base/lock.h"
#include "base/setting.h"
#include "escape.h"
#include "problem.h"
#include "rules.h"

#include <stdlib.h>
#include <unistd.h>
#include <urlast/testing.h>
#include <urlast/tool.h>

enum { EXIT_BAD_RULE = 2 };

LOCK_DEFINE(lock);
/* urInjectFailures replaces the program's rules, and leaves those of `urlast run --inject`. */
static struct rule *program_rules, *tool_rules;
static uint64_t injections;

static bool apply_program_rules(ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    lock_take(&lock);

    bool refused = rules_apply(program_rules, adapter, call, native);

    injections += refused;
    lock_drop(&lock);
    return refused;
}

static bool apply_tool_rules(ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    lock_take(&lock);

    bool refused = rules_apply(tool_rules, adapter, call, native);

    lock_drop(&lock);
    return refused;
}

static bool name_no_process(const struct rule *rule, FILE *problem)
{
    while (rule && !rule->process)
        rule = rule->next;
    if (rule)
        fprintf(problem, "'/%s' names a process, which only 'urlast run --inject' can do",
                rule->process);
    return !rule;
}

static bool enable_hooks(const struct rule *rule, FILE *problem)
{
    for (; rule; rule = rule->next)
        for (size_t i = 0; i < rule->target_count; i++) {
            ur_adapter_handle_t adapter = rule->targets[i].adapter;

            if ((i == 0 || adapter != rule->targets[i - 1].adapter) &&
                urEnableCapture(adapter) != UR_RESULT_SUCCESS) {
                fprintf(problem, "%s cannot be failed: %s", rule->targets[i].call,
                        urGetLoaderError());
                return false;
            }
        }
    return true;
}

static bool prepare(const char *text, struct rule **rules, FILE *problem)
{
    if (!rules_parse(text, rules, problem))
        return false;
    if (name_no_process(*rules, problem) && enable_hooks(*rules, problem))
        return true;
    rules_free(*rules);
    return false;
}

static void replace_program_rules(struct rule *rules)
{
    lock_take(&lock);

    struct rule *old = program_rules;

    program_rules = rules;
    injections = 0;
    if (rules || old)
        urSetInjector(rules ? apply_program_rules : NULL);
    lock_drop(&lock);
    rules_free(old);
}

static bool install_for_program(const void *text, FILE *problem)
{
    struct rule *rules;

    if (!prepare(text, &rules, problem))
        return false;
    replace_program_rules(rules);
    return true;
}

static bool install_for_tool(const void *text, FILE *problem)
{
    if (!prepare(text, &tool_rules, problem))
        return false;
    if (urAddInjector(apply_tool_rules) == UR_RESULT_SUCCESS)
        return true;
    fputs(urGetLoaderError(), problem);
    return false;
}

ur_result_t urInjectFailures(const char *rules)
{
    if (rules && *rules)
        return problem_catch(install_for_program, rules) ? UR_RESULT_SUCCESS
                                                         : UR_RESULT_ERROR_INVALID_ARGUMENT;
    /* Removing the rules needs no memory, and so cannot fail. */
    replace_program_rules(NULL);
    return UR_RESULT_SUCCESS;
}

uint64_t urGetInjectionCount(void)
{
    lock_take(&lock);

    uint64_t count = injections;

    lock_drop(&lock);
    return count;
}

/* Wrong rules end the process: a test that ran without the failures it asked for would pass and
 * prove nothing. */
__attribute__((constructor)) static void inject_from_environment(void)
{
    const char *rules = secure_getenv(RULES_VARIABLE);
    bool must_stay = setting_read_unless_off(RULES_STAY_VARIABLE).length > 0;

    if (setting_is_off(span_of(rules)) ||
        problem_catch(must_stay ? install_for_tool : install_for_program, rules))
        return;
    fputs("urlast: " RULES_VARIABLE ": ", stderr);
    escape_puts(stderr, urGetTestingError());
    fputc('\n', stderr);
    fflush(NULL);
    _exit(EXIT_BAD_RULE);
}
