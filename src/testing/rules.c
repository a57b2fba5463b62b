#include "rules.h"

#include "base/hash.h"
#include "base/setting.h"
#include "catalog.h"
#include "spelling.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* One rule, cut into its parts. Those left out are NULL. */
struct parser {
    const char *adapter, *call, *process, *code;
    char *when;
    struct rule *rule;
    FILE *problem;
};

__attribute__((format(printf, 2, 3))) static bool reject(FILE *problem, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vfprintf(problem, format, args);
    va_end(args);
    return false;
}

static bool parse_chance(struct parser *parser, char *after_percent)
{
    const char *end = spelling_decimal(spelling_trim(parser->when), &parser->rule->chance);
    char *seed_text = spelling_cut(after_percent, ':');
    int64_t seed = 0;

    if (!end || *end || parser->rule->chance > 100)
        return reject(parser->problem, "'%s%%' is no chance from 0%% to 100%%", parser->when);
    if ((seed_text || *after_percent) && !(seed_text && spelling_is_name(after_percent, "seed") &&
                                           spelling_number(seed_text, &seed)))
        return reject(parser->problem, "after '%s%%' only a seed may follow, as in '%s%%,seed:7'",
                      parser->when, parser->when);
    parser->rule->chance /= 100;
    parser->rule->seed = (uint64_t)seed;
    return true;
}

static bool parse_when(struct parser *parser)
{
    struct rule *rule = parser->rule;
    int64_t number;

    rule->first = 1;
    rule->last = UINT64_MAX;
    rule->chance = 1;
    if (!parser->when || strcmp(parser->when, "*") == 0)
        return true;

    char *after_percent = spelling_cut(parser->when, '%');

    if (after_percent)
        return parse_chance(parser, after_percent);

    const char *after_plus = spelling_cut(parser->when, '+');

    if (!spelling_number(parser->when, &number) || number < 1 || (after_plus && *after_plus))
        return reject(parser->problem,
                      "'@%s%s%s' is none of @N (the Nth call, from 1), @N+, @* and @P%%",
                      parser->when, after_plus ? "+" : "", after_plus ? after_plus : "");
    rule->first = (uint64_t)number;
    if (!after_plus)
        rule->last = rule->first;
    return true;
}

static bool add_target(struct rule *rule, struct rule_target target)
{
    struct rule_target *targets =
        reallocarray(rule->targets, rule->target_count + 1, sizeof target);

    if (!targets)
        return false;
    targets[rule->target_count++] = target;
    rule->targets = targets;
    return true;
}

static bool reject_unknown_call(const struct parser *parser, const struct catalog *catalog)
{
    struct nearest nearest = {.typed = parser->call};

    for (size_t i = 0; i < catalog->count; i++)
        nearest_offer_calls(&nearest, catalog->entries[i].set);
    if (!nearest.name)
        return reject(parser->problem, "adapter '%s' has no hook that can refuse a call",
                      parser->adapter);
    return reject(parser->problem, "'%s' is no call that can be failed; the nearest is %s",
                  parser->call, nearest.name);
}

static bool find_targets(struct parser *parser, const struct catalog *catalog)
{
    struct nearest nearest_code = {.typed = parser->code};

    for (size_t i = 0; i < catalog->count; i++) {
        const ur_code_set_t *set = catalog->entries[i].set;
        const ur_code_t *code = parser->code ? spelling_find_failure(parser->code, set) : NULL;
        struct rule_target target = {catalog->entries[i].adapter, NULL,
                                     code ? code->value : set->default_injection};

        for (const char *const *call = set->refusable_calls; call && *call; call++) {
            if (!spelling_is_call(parser->call, *call))
                continue;
            if (parser->code && !code) {
                nearest_offer_codes(&nearest_code, set);
                break;
            }
            target.call = *call;
            if (!add_target(parser->rule, target))
                return reject(parser->problem, "out of memory");
        }
    }
    if (parser->rule->target_count > 0)
        return true;
    if (nearest_code.name)
        return reject(parser->problem, "'%s' is no failure code of %s; the nearest is %s",
                      parser->code, parser->call, nearest_code.name);
    return reject_unknown_call(parser, catalog);
}

static bool parse_rule(char *text, struct rule *rule, FILE *problem)
{
    struct parser parser = {.rule = rule, .problem = problem};
    struct catalog catalog;
    char *seed = strcasestr(text, "seed=");

    /* The '=' of "seed=7" would be taken for the one before the code. */
    if (seed)
        seed[strlen("seed")] = ':';
    parser.code = spelling_cut(text, '=');
    parser.when = spelling_cut(text, '@');
    parser.process = parser.when ? spelling_cut(parser.when, '/') : NULL;
    parser.call = spelling_cut(text, ':');
    if (parser.call)
        parser.adapter = spelling_trim(text);
    else
        parser.call = spelling_trim(text);
    if (!*parser.call)
        return reject(problem, "a rule names no call; the form is [ADAPTER:]CALL[@WHEN][=CODE]");
    if (parser.code && strpbrk(parser.code, "@="))
        return reject(problem,
                      "'%s' is no code; the form is [ADAPTER:]CALL[@WHEN][=CODE], with ';' "
                      "between rules",
                      parser.code);
    if (parser.process && !*parser.process)
        return reject(problem, "no process is named after '/'");
    if (parser.process && !(rule->process = strdup(parser.process)))
        return reject(problem, "out of memory");
    if (parser.when)
        parser.when = spelling_trim(parser.when);
    return parse_when(&parser) && catalog_open(&catalog, parser.adapter, problem) &&
           find_targets(&parser, &catalog);
}

char *rules_cut_next(char **rest)
{
    while (*rest) {
        *rest = spelling_unquote(*rest);

        char *rule = strsep(rest, ";\r\n");

        if (!setting_is_off(span_of(rule)))
            return spelling_unquote(rule);
    }
    return NULL;
}

static bool parse_list(char *text, struct rule **end, FILE *problem)
{
    size_t count = 0;

    for (char *part; (part = rules_cut_next(&text));) {
        if (++count > RULES_MOST)
            return reject(problem, "there are more than %d rules", RULES_MOST);
        if (!(*end = calloc(1, sizeof **end)))
            return reject(problem, "out of memory");
        if (!parse_rule(part, *end, problem))
            return false;
        end = &(*end)->next;
    }
    return true;
}

bool rules_parse(const char *text, struct rule **rules, FILE *problem)
{
    *rules = NULL;
    if (strnlen(text, RULES_MOST_BYTES + 1) > RULES_MOST_BYTES)
        return reject(problem, "the rules are longer than %d bytes", RULES_MOST_BYTES);

    char *copy = strdup(text);
    bool parsed = copy ? parse_list(copy, rules, problem) : reject(problem, "out of memory");

    free(copy);
    if (!parsed) {
        rules_free(*rules);
        *rules = NULL;
    }
    return parsed;
}

void rules_free(struct rule *rules)
{
    while (rules) {
        struct rule *next = rules->next;

        free(rules->process);
        free(rules->targets);
        free(rules);
        rules = next;
    }
}

/* A number from 0 up to 1 that depends on the seed and the call's number alone. */
static double draw(const struct rule *rule)
{
    uint64_t bits = hash_number(hash_number(hash_number(0, rule->seed), rule->calls), 0);

    return (double)(bits >> 11) * 0x1p-53;
}

const struct rule_target *rules_find_target(const struct rule *rule, ur_adapter_handle_t adapter,
                                            const char *call)
{
    for (size_t i = 0; i < rule->target_count; i++)
        if (rule->targets[i].adapter == adapter && strcmp(rule->targets[i].call, call) == 0)
            return &rule->targets[i];
    return NULL;
}

bool rules_count_call(struct rule *rule)
{
    rule->calls++;
    return rule->calls >= rule->first && rule->calls <= rule->last && draw(rule) < rule->chance;
}

bool rules_apply(struct rule *rules, ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    bool refused = false;

    for (struct rule *rule = rules; rule; rule = rule->next) {
        const struct rule_target *target = rules_find_target(rule, adapter, call);

        if (target && rules_count_call(rule) && !refused) {
            *native = target->native;
            refused = true;
        }
    }
    return refused;
}
