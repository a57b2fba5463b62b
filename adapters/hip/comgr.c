/* The log of a failed Comgr action, which is an item of its result set. */
#include "hip/hip.h"

enum { STATUS_ERROR = 1, DATA_KIND_LOG = 5, ACTION_INFO_ARGUMENT = 1 };

/* Each of Comgr's handles is a structure of one 64-bit word. */
typedef struct {
    uint64_t handle;
} comgr_handle;

static struct library comgr = LIBRARY("libamd_comgr.so");

static bool logging_is_off(void *library, comgr_handle info)
{
    int (*get_logging)(comgr_handle, bool *) =
        library_lookup(library, "amd_comgr_action_info_get_logging");
    bool logging;

    return get_logging && get_logging(info, &logging) == 0 && !logging;
}

/* Returns false if the set holds no log. */
static bool attach_log(struct report *report, void *library, comgr_handle results)
{
    int (*count_items)(comgr_handle, int, size_t *) =
        library_lookup(library, "amd_comgr_action_data_count");
    int (*get_item)(comgr_handle, int, size_t, comgr_handle *) =
        library_lookup(library, "amd_comgr_action_data_get_data");
    int (*get_bytes)(comgr_handle, size_t *, char *) =
        library_lookup(library, "amd_comgr_get_data");
    int (*release)(comgr_handle) = library_lookup(library, "amd_comgr_release_data");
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

    void *library =
        report->call ? library_holding(report->call->slot->target) : library_handle(&comgr);
    bool off =
        report->call &&
        logging_is_off(library, (comgr_handle){report->call->registers[ACTION_INFO_ARGUMENT]});

    if (library && (off || !attach_log(report, library, (comgr_handle){(uintptr_t)results})))
        report_finding(report, "it left no log, which amd_comgr_action_info_set_logging turns on");
}
