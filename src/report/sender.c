#include "sender.h"

#include "attach.h"
#include "base/hash.h"
#include "post.h"

#include <time.h>
#include <unistd.h>

static struct mailbox *mailbox;
static struct timespec start_time;

void sender_start(const struct address *address)
{
    clock_gettime(CLOCK_MONOTONIC, &start_time);
    mailbox = attach_mailbox(address);
}

uint64_t sender_process(void)
{
    return hash_bytes((uint64_t)getpid(), &start_time, sizeof start_time);
}

static void write_header(struct post *post, const struct report *report)
{
    const ur_record_t *record = report->record;
    const struct report_header header = {
        .kind = report->kind,
        .frame_count = report->frames ? (uint32_t)report->frames->count : 0,
        .python_frame_count = report->python ? report->python->frame_count : 0,
        .frames_before_python = report->python ? report->python->first_native : UINT32_MAX,
        .result = record->result,
        .severity = record->severity,
        .flags = record->flags,
        .line = record->line,
        .native = record->native,
        .thread_id = record->thread_id,
        .pid = getpid(),
        .process = sender_process(),
    };

    post_write(post, &header, sizeof header);
}

static void write_strings(struct post *post, const ur_record_t *record)
{
    const ur_adapter_description_t *adapter;
    bool has_adapter = record->adapter && !urDescribeAdapter(record->adapter, &adapter);
    const char *strings[REPORT_STRINGS] = {
        [REPORT_PROGRAM] = program_invocation_short_name,
        [REPORT_ADAPTER] = has_adapter ? adapter->name : "",
        [REPORT_CALL_NAME] = record->call,
        [REPORT_NATIVE_NAME] = record->native_name,
        [REPORT_FILE] = record->file,
    };

    for (size_t i = 0; i < REPORT_STRINGS; i++)
        post_write_string(post, strings[i]);
}

static void write_frames(struct post *post, const struct frames *frames)
{
    for (size_t i = 0; frames && i < frames->count; i++) {
        struct report_frame frame;
        const char *module = frames_locate(frames->return_addresses[i], &frame);

        post_write(post, &frame, sizeof frame);
        post_write_string(post, module);
    }
}

static void write_to_post(void *post, const void *bytes, size_t size)
{
    post_write(post, bytes, size);
}

bool sender_deliver(const struct report *report, struct report_reply *reply)
{
    const ur_record_t *record = report->record;
    struct post post;

    *reply = (struct report_reply){0};
    if (!mailbox)
        return false;
    post_begin(&post, mailbox);
    write_header(&post, report);
    write_strings(&post, record);
    write_frames(&post, report->frames);
    if (report->python)
        python_write(report->python, &(struct python_sink){write_to_post, &post});
    post_write(&post, record->message, record->message_length + 1);

    enum post_result result = post_finish(&post, reply);

    if (result == POST_FAILED && record->severity == UR_SEVERITY_ERROR)
        atomic_fetch_add(&mailbox->undelivered, 1);
    return result == POST_ANSWERED;
}

void sender_count(uint16_t counter, enum report_scope scope, const ur_record_t *record)
{
    atomic_fetch_add_explicit(&mailbox->counters[counter % MAILBOX_COUNTERS], 1,
                              memory_order_relaxed);
    if (scope != REPORT_COUNT_SAME_TEXT)
        mailbox_keep_last_text(mailbox, counter, record->message, record->message_length);
}
