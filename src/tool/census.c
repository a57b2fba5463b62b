#include "census.h"

#include "channel.h"
#include "ignore.h"
#include "output.h"
#include "process_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct function {
    const struct named_process *process;
    char *name; /* "ADAPTER:CALL" */
    int64_t calls;
};

static struct function functions[CENSUS_MOST_ROWS];
static size_t function_count;
static struct {
    const struct function *function;
    int64_t number;
} calls[CENSUS_MOST_ROWS];
static size_t call_count;
static bool has_too_many;

static struct function *find_function(const struct named_process *process,
                                      const struct failure *call)
{
    char *name = output_format("%.200s:%.200s", call->adapter, call->record.call);

    for (size_t i = function_count; i-- > 0;)
        if (functions[i].process == process && strcmp(functions[i].name, name) == 0) {
            free(name);
            return &functions[i];
        }
    functions[function_count] = (struct function){process, name, 0};
    return &functions[function_count++];
}

struct report_reply census_count(const struct failure *call, int64_t limit)
{
    /* A process is named even for an ignored call, as it will be when a rule is repeated. */
    const struct named_process *process = process_names_find(call);

    if (ignore_matches(call))
        return CHANNEL_NO_MORE;
    has_too_many = call_count == CENSUS_MOST_ROWS;
    if (has_too_many)
        return CHANNEL_NO_MORE;

    struct function *function = find_function(process, call);

    if (function->calls < limit) {
        calls[call_count].function = function;
        calls[call_count++].number = ++function->calls;
    }
    return function->calls < limit ? CHANNEL_GO_ON : CHANNEL_NO_MORE;
}

struct census census_finish(void)
{
    static struct row rows[CENSUS_MOST_ROWS];

    for (size_t i = 0; i < call_count; i++) {
        const struct function *function = calls[i].function;
        char *rule = output_format("%s@%" PRId64, function->name, calls[i].number);

        if (process_names_count() == 1) {
            rows[i].rule = rule;
            continue;
        }
        rows[i].rule = output_format("%s/%s", rule, function->process->name);
        rows[i].spare_rule = output_format("%s/%s", rule, function->process->number);
        free(rule);
    }
    return (struct census){rows, call_count, has_too_many};
}
