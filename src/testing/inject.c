#include "escape.h"
#include "problem.h"
#include "rules.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include <urlast/testing.h>
#include <urlast/tool.h>

enum { EXIT_BAD_RULE = 2 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct rule *active_rules;
static uint64_t injections;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static bool decide(ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    lock();

    bool refused = rules_apply(active_rules, adapter, call, native);

    injections += refused;
    unlock();
    return refused;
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

static void activate(struct rule *rules)
{
    lock();

    struct rule *old = active_rules;

    active_rules = rules;
    injections = 0;
    if (rules || old)
        urSetInjector(rules ? decide : NULL);
    unlock();
    rules_free(old);
}

static bool install(const void *text, FILE *problem)
{
    struct rule *rules;

    if (!rules_parse(text, &rules, problem))
        return false;
    if (!enable_hooks(rules, problem)) {
        rules_free(rules);
        return false;
    }
    activate(rules);
    return true;
}

ur_result_t urInjectFailures(const char *rules)
{
    if (rules && *rules)
        return problem_catch(install, rules) ? UR_RESULT_SUCCESS : UR_RESULT_ERROR_INVALID_ARGUMENT;
    /* Removing the rules needs no memory, and so cannot fail. */
    activate(NULL);
    return UR_RESULT_SUCCESS;
}

uint64_t urGetInjectionCount(void)
{
    lock();

    uint64_t count = injections;

    unlock();
    return count;
}

/* A test that ran without the failures it asked for would pass and prove nothing. */
__attribute__((constructor)) static void inject_from_environment(void)
{
    const char *rules = secure_getenv(RULES_VARIABLE);

    pthread_atfork(lock, unlock, unlock);
    if (!rules || urInjectFailures(rules) == UR_RESULT_SUCCESS)
        return;
    fputs("urlast: " RULES_VARIABLE ": ", stderr);
    escape_puts(stderr, urGetTestingError());
    fputc('\n', stderr);
    fflush(NULL);
    _exit(EXIT_BAD_RULE);
}
