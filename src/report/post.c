#include "post.h"

#include <string.h>
#include <time.h>

enum {
    NAP_MILLISECONDS = 50,
    /* A tool with no pulse for this long was killed or stopped. */
    SILENCE_MILLISECONDS = 20 * MAILBOX_PULSE_MILLISECONDS,
    /* So was a sender that leaves its slot alone for this long. */
    ABANDONED_MILLISECONDS = 2000
};

/* One more than the pulse at which this process gave up on the tool, so that it waits only once. */
static atomic_uint_least64_t dead_pulse;

static int64_t milliseconds_now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* Returns the time slept. Any more than a nap is time for which this process was itself stopped,
 * probably together with the tool, and does not count. */
static int64_t nap(struct slot *slot, unsigned state)
{
    int64_t start = milliseconds_now();

    mailbox_wait(&slot->state, state, NAP_MILLISECONDS);

    int64_t slept = milliseconds_now() - start;

    return slept < NAP_MILLISECONDS ? slept : NAP_MILLISECONDS;
}

static bool tool_is_gone(struct mailbox *mailbox)
{
    return mailbox->is_closed || dead_pulse == (uint64_t)mailbox->pulse + 1;
}

enum wait_result { WAIT_CHANGED, WAIT_ABANDONED, WAIT_TOOL_GONE };

static enum wait_result wait_for_change(struct mailbox *mailbox, struct slot *slot, unsigned state)
{
    unsigned pulse = mailbox->pulse;
    int64_t unchanged = 0, silent = 0;

    while (slot->state == state) {
        if (tool_is_gone(mailbox))
            return WAIT_TOOL_GONE;
        if (slot_phase_of(state) != SLOT_WITH_TOOL && unchanged > ABANDONED_MILLISECONDS)
            return WAIT_ABANDONED;

        int64_t slept = nap(slot, state);

        unchanged += slept;
        silent = mailbox->pulse == pulse ? silent + slept : 0;
        pulse = mailbox->pulse;
        if (silent > SILENCE_MILLISECONDS)
            dead_pulse = (uint64_t)pulse + 1;
    }
    return WAIT_CHANGED;
}

static bool take_slot(struct post *post, struct slot *slot, unsigned state)
{
    if (!mailbox_pass_slot(slot, &state, SLOT_WITH_SENDER))
        return false;
    post->slot = slot;
    post->state = state;
    return true;
}

static bool take_free_slot(struct post *post)
{
    for (size_t i = 0; i < MAILBOX_SLOTS; i++) {
        struct slot *slot = &post->mailbox->slots[i];
        unsigned state = slot->state;

        if (slot_phase_of(state) == SLOT_FREE && take_slot(post, slot, state))
            return true;
    }
    return false;
}

void post_begin(struct post *post, struct mailbox *mailbox)
{
    *post = (struct post){.mailbox = mailbox};
    while (!tool_is_gone(mailbox) && !take_free_slot(post)) {
        struct slot *slot = &mailbox->slots[mailbox->bell % MAILBOX_SLOTS];
        unsigned state = slot->state;

        if (slot_phase_of(state) != SLOT_FREE &&
            wait_for_change(mailbox, slot, state) == WAIT_ABANDONED && take_slot(post, slot, state))
            return;
    }
}

static enum post_result send_piece(struct post *post, bool is_last)
{
    struct slot *slot = post->slot;

    if (!slot || slot->state != post->state)
        return POST_FAILED;
    slot->offset = post->offset;
    slot->length = post->length;
    slot->is_last = is_last;
    if (!mailbox_pass_slot(slot, &post->state, SLOT_WITH_TOOL))
        return POST_FAILED;
    mailbox_ring(post->mailbox);
    if (wait_for_change(post->mailbox, slot, post->state) != WAIT_CHANGED)
        return POST_UNANSWERED;
    post->state = slot_next_state(post->state, SLOT_WITH_SENDER);
    post->offset += post->length;
    post->length = 0;
    return POST_ANSWERED;
}

void post_write(struct post *post, const void *bytes, size_t size)
{
    for (const char *next = bytes, *end = next + size; next < end && post->slot;) {
        size_t room = MAILBOX_PIECE_SIZE - post->length, left = (size_t)(end - next);
        size_t taken = left < room ? left : room;

        if (post->slot->state != post->state ||
            (room == 0 && send_piece(post, false) != POST_ANSWERED)) {
            post->slot = NULL;
            return;
        }
        memcpy(post->slot->piece + post->length, next, taken);
        post->length += (uint32_t)taken;
        next += taken;
    }
}

void post_write_string(struct post *post, const char *string)
{
    post_write(post, string, strlen(string) + 1);
}

enum post_result post_finish(struct post *post, struct report_reply *reply)
{
    enum post_result result = send_piece(post, true);

    *reply = (struct report_reply){0};
    if (result != POST_ANSWERED)
        return result;

    struct report_reply answer = post->slot->reply;

    /* If the slot was taken away meanwhile, the answer may be to another's packet. */
    if (mailbox_pass_slot(post->slot, &post->state, SLOT_FREE))
        *reply = answer;
    mailbox_wake(&post->slot->state);
    return POST_ANSWERED;
}
