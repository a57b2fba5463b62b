/* The log of a failed Comgr action, which is an item of its result set. */
#include "hip/hip.h"

enum { STATUS_ERROR = 1, DATA_KIND_LOG = 5, ACTION_INFO_ARGUMENT = 1 };

/* Each of Comgr's handles is a structure of one 64-bit word. */
typedef struct {
    uint64_t handle;
} comgr_handle;

/* A process may hold two versions of Comgr, and only the one that was called knows the handles. */
static void *find_function(const struct report *report, const char *name)
{
    return report->call ? urlast_hook_sibling(report->call->slot, name)
                        : capture_function("libamd_comgr", name);
}

static bool logging_is_off(const struct report *report, comgr_handle info)
{
    int (*get_logging)(comgr_handle, bool *) =
        find_function(report, "amd_comgr_action_info_get_logging");
    bool logging;

    return get_logging && get_logging(info, &logging) == 0 && !logging;
}

/* Returns false if the set holds no log. */
static bool attach_log(struct report *report, comgr_handle results)
{
    int (*count_items)(comgr_handle, int, size_t *) =
        find_function(report, "amd_comgr_action_data_count");
    int (*get_item)(comgr_handle, int, size_t, comgr_handle *) =
        find_function(report, "amd_comgr_action_data_get_data");
    int (*get_bytes)(comgr_handle, size_t *, char *) = find_function(report, "amd_comgr_get_data");
    int (*release)(comgr_handle) = find_function(report, "amd_comgr_release_data");
    comgr_handle log;
    size_t count, size;

    /* A set that is used again keeps the logs of earlier actions before this one's. */
    if (!count_items || !get_item || !get_bytes || !release ||
        count_items(results, DATA_KIND_LOG, &count) != 0 || count == 0 ||
        get_item(results, DATA_KIND_LOG, count - 1, &log) != 0)
        return false;
    if (get_bytes(log, &size, NULL) == 0 && report_allocate_log(report, size))
        get_bytes(log, &size, report->log);
    release(log);
    return true;
}

void comgr_explain(struct report *report)
{
    const void *results = report->call ? arguments_of_kind(report->arguments, 'l') : report->object;

    /* After any other status the handles themselves may be what was wrong. */
    if (report->failure.native != STATUS_ERROR || !results)
        return;

    bool off = report->call &&
               logging_is_off(report, (comgr_handle){report->call->words[ACTION_INFO_ARGUMENT]});

    if (off || !attach_log(report, (comgr_handle){(uintptr_t)results}))
        report_finding(report, "it left no log, which amd_comgr_action_info_set_logging turns on");
}
