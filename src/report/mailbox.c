#include "mailbox.h"

#include <limits.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void mailbox_wait(atomic_uint *word, unsigned value, unsigned milliseconds)
{
    const struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};

    syscall(SYS_futex, word, FUTEX_WAIT, value, &limit, NULL, 0);
}

void mailbox_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void mailbox_ring(struct mailbox *mailbox)
{
    atomic_fetch_add(&mailbox->bell, 1);
    mailbox_wake(&mailbox->bell);
}

bool mailbox_pass_slot(struct slot *slot, unsigned *state, enum slot_phase phase)
{
    unsigned expected = *state;

    *state = slot_next_state(expected, phase);
    return atomic_compare_exchange_strong(&slot->state, &expected, *state);
}

void mailbox_keep_last_text(struct mailbox *mailbox, uint16_t counter, const char *text,
                            size_t length)
{
    unsigned place = atomic_load(&mailbox->last_text_of[counter % MAILBOX_COUNTERS]);

    if (place == 0 || place > MAILBOX_LAST_TEXTS)
        return;

    struct last_text *last = &mailbox->last_texts[place - 1];
    size_t kept = length < sizeof last->text ? length : sizeof last->text;

    if (atomic_exchange(&last->is_busy, true))
        return;
    last->length = (uint32_t)kept;
    memcpy(last->text, text, kept);
    atomic_store(&last->is_busy, false);
}
