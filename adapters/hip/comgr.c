#include "hip/comgr.h"

#include "hooked/hooked.h"

enum { STATUS_ERROR = 1, DATA_KIND_LOG = 5 };

struct log {
    int (*get_bytes)(comgr_handle, size_t *, char *);
    comgr_handle item;
};

static void *find_function(const struct why *why, const char *name)
{
    return hooked_function_beside(why->call, "libamd_comgr", name);
}

static bool logging_is_off(const struct why *why, comgr_handle info)
{
    int (*get_logging)(comgr_handle, bool *) =
        find_function(why, "amd_comgr_action_info_get_logging");
    bool logging;

    return get_logging && get_logging(info, &logging) == 0 && !logging;
}

static int read_log(const void *source, size_t *size, char *text)
{
    const struct log *log = source;

    return log->get_bytes(log->item, size, text);
}

/* Returns false if the set holds no log. */
static bool attach_log(struct why *why, comgr_handle results)
{
    int (*count_items)(comgr_handle, int, size_t *) =
        find_function(why, "amd_comgr_action_data_count");
    int (*get_item)(comgr_handle, int, size_t, comgr_handle *) =
        find_function(why, "amd_comgr_action_data_get_data");
    int (*release)(comgr_handle) = find_function(why, "amd_comgr_release_data");
    struct log log = {.get_bytes = find_function(why, "amd_comgr_get_data")};
    size_t count;

    /* A set that is used again keeps the logs of earlier actions before this one's. */
    if (!count_items || !get_item || !log.get_bytes || !release ||
        count_items(results, DATA_KIND_LOG, &count) != 0 || count == 0 ||
        get_item(results, DATA_KIND_LOG, count - 1, &log.item) != 0)
        return false;
    why_attach_log(why, read_log, &log);
    release(log.item);
    return true;
}

void explain_action(struct why *why, const comgr_handle *info, comgr_handle results)
{
    /* After any other status the handles themselves may be what was wrong. */
    if (why->code != STATUS_ERROR || !results.handle)
        return;
    if ((info && logging_is_off(why, *info)) || !attach_log(why, results))
        why_remark(why, "it left no log, which amd_comgr_action_info_set_logging turns on");
}
