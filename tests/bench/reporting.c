/* Context, history and snapshots, beside OpenSSL's error queue. Each turn starts with a failure,
 * since none of them can be repeated without one. */
#include "stage.h"

#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/check.h>

#define FAIL urSetLastResult(platform, FAILED, -54, LITERAL)
#define RAISE ERR_raise_data(ERR_LIB_USER, 54, LITERAL)

BENCH_LOOP(wrap, FAIL; urWrapLastResult(platform, "loading model.bin"))
BENCH_LOOP(openssl_append, RAISE; ERR_add_error_txt(": ", "loading model.bin"))
BENCH_LOOP(openssl_stack, RAISE; ERR_raise_data(ERR_LIB_USER, 1, "loading model.bin"))
BENCH_LOOP(wrap_formatted, FAIL; urWrapLastResult(platform, "uploading layer %zu", turn))
BENCH_LOOP(openssl_stack_formatted, RAISE;
           ERR_raise_data(ERR_LIB_USER, 1, "uploading layer %zu", turn))

static void read_history(void)
{
    const ur_record_t *records[4];
    uint64_t mark = urMarkHistory();
    uint32_t count;

    for (int i = 0; i < 3; i++)
        FAIL;
    urGetHistory(mark, 4, records, &count);
    BENCH_USE(records[0]->message);
}

static void openssl_read_history(void)
{
    const char *text;

    ERR_set_mark();
    for (int i = 0; i < 3; i++)
        RAISE;
    while (ERR_get_error_all(NULL, NULL, NULL, &text, NULL))
        BENCH_USE(text);
}

static void snapshot_and_restore(void)
{
    const ur_record_t *record, *snapshot;

    FAIL;
    urGetLastRecord(platform, &record);
    urCreateSnapshot(record, &snapshot);
    urRestoreSnapshot(snapshot);
    urReleaseSnapshot(snapshot);
}

/* OpenSSL 3.0 has no snapshot: a program copies the text out and raises it again. */
static void openssl_snapshot_and_restore(void)
{
    const char *text;

    RAISE;
    unsigned long code = ERR_peek_last_error_data(&text, NULL);
    char *copy = strdup(text);

    ERR_raise_data(ERR_GET_LIB(code), ERR_GET_REASON(code), "%s", copy);
    free(copy);
}

static void read_journal(void)
{
    const ur_record_t *snapshot;
    uint64_t cursor = urMarkJournal() - 1;

    urReadJournal(&cursor, &snapshot, NULL);
    urReleaseSnapshot(snapshot);
}

BENCH_LOOP(history, read_history())
BENCH_LOOP(openssl_history, openssl_read_history())
BENCH_LOOP(snapshot, snapshot_and_restore())
BENCH_LOOP(openssl_snapshot, openssl_snapshot_and_restore())
BENCH_LOOP(clean_up, const ur_record_t *saved; FAIL; urSaveLastResult(platform, &saved); FAIL;
           urRestoreLastResult(saved))
BENCH_LOOP(openssl_clean_up, RAISE; ERR_set_mark(); RAISE; ERR_pop_to_mark())
BENCH_LOOP(hook_failure,
           stage.loader->fail(stage.adapter, argument, "global size 4099 is not a multiple of 96"))
BENCH_LOOP(check_failure,
           BENCH_USE(URLAST_CHECK("bench", "bench", -54, "benchCall(queue, 4099)", NULL)))
BENCH_LOOP(openssl_failure, RAISE)
BENCH_LOOP(journal, read_journal())

void time_reporting(void)
{
    const ur_failure_t failure = {platform, .native = -54, .call = "benchCall",
                                  .flags = UR_RECORD_HOOKED};

    BENCH("Fail and wrap", {"urWrapLastResult", wrap},
          {"OpenSSL, ERR_add_error_txt", openssl_append, .faster_by = 2},
          {"OpenSSL, a second entry", openssl_stack, .faster_by = 2});
    BENCH("Fail and wrap, formatted", {"urWrapLastResult", wrap_formatted},
          {"OpenSSL, a second entry", openssl_stack_formatted, .faster_by = 2});
    BENCH("Mark, fail three times and read the history", {"urMarkHistory, urGetHistory", history},
          {"OpenSSL", openssl_history, .faster_by = 2});
    BENCH("Fail, snapshot and restore", {"urCreateSnapshot, urRestoreSnapshot", snapshot},
          {"OpenSSL", openssl_snapshot, .faster_by = 2});
    BENCH("Fail, save, fail and restore", {"urSaveLastResult, urRestoreLastResult", clean_up},
          {"OpenSSL", openssl_clean_up, .faster_by = 2});
    BENCH("A caught failure, journal included", {"from a hook", hook_failure, &failure},
          {"from a hook, 2 threads", hook_failure, &failure, 2},
          {"from a check macro", check_failure}, {"urReadJournal", journal},
          {"OpenSSL's ERR_raise_data", openssl_failure, .faster_by = 2});
}
