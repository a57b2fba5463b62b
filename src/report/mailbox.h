/* The memory that urlast(1) shares with every process that it watches. A process maps it once, and
 * from then on needs no descriptor, path or permission, and no system call but futex. So it can go
 * on reporting after it has shut itself into a sandbox.
 *
 * Any of those processes may overwrite any of it, so the tool checks whatever it reads here. */
#ifndef REPORT_MAILBOX_H
#define REPORT_MAILBOX_H

#include "address.h"
#include "protocol.h"

#include <stdatomic.h>

enum {
    MAILBOX_VERSION = 2,
    MAILBOX_SLOTS = 16,
    MAILBOX_PIECE_SIZE = 4000,
    MAILBOX_COUNTERS = 4100,
    MAILBOX_UNREAD_COUNTER = MAILBOX_COUNTERS - 1,
    MAILBOX_LAST_TEXTS = 32,
    MAILBOX_LAST_TEXT_SIZE = 1000,
    MAILBOX_PULSE_MILLISECONDS = 250
};

/* A slot's state is a phase in its low bits and a count of the changes above them, so that a
 * sender can tell whether the slot was taken from it. */
enum slot_phase { SLOT_FREE, SLOT_WITH_SENDER, SLOT_WITH_TOOL, SLOT_PHASES = 4 };

/* A packet passes through one slot, a piece at a time. */
struct slot {
    atomic_uint state;
    uint32_t offset; /* of this piece in its packet */
    uint32_t length;
    uint32_t is_last;
    struct report_reply reply;
    char piece[MAILBOX_PIECE_SIZE];
};

/* The latest message that was counted in place of being shown. */
struct last_text {
    atomic_uint is_busy;
    uint32_t length;
    char text[MAILBOX_LAST_TEXT_SIZE];
};

struct mailbox {
    uint32_t version;
    char key[ADDRESS_KEY_LENGTH];
    atomic_uint is_closed;
    atomic_uint pulse; /* changes at least once a pulse while the tool lives */
    atomic_uint bell;  /* changes when a slot is passed to the tool */
    atomic_uint was_mapped;
    atomic_uint_least64_t undelivered; /* failures that a sender gave up on */
    struct slot slots[MAILBOX_SLOTS];
    atomic_uint_least64_t counters[MAILBOX_COUNTERS];
    atomic_uchar last_text_of[MAILBOX_COUNTERS]; /* a place in `last_texts`, from 1; or 0 */
    struct last_text last_texts[MAILBOX_LAST_TEXTS];
};

static inline enum slot_phase slot_phase_of(unsigned state)
{
    return state % SLOT_PHASES;
}

static inline unsigned slot_next_state(unsigned state, enum slot_phase phase)
{
    return state - state % SLOT_PHASES + SLOT_PHASES + phase;
}

/* Moves the slot on from `*state`, and updates that. Returns false if it is in another state. */
bool mailbox_pass_slot(struct slot *slot, unsigned *state, enum slot_phase phase);
/* Sleeps while `*word` is `value`, but may return early. */
void mailbox_wait(atomic_uint *word, unsigned value, unsigned milliseconds);
void mailbox_wake(atomic_uint *word);
void mailbox_ring(struct mailbox *mailbox);
/* Keeps the start of the text, if the tool gave this counter a place for one. */
void mailbox_keep_last_text(struct mailbox *mailbox, uint16_t counter, const char *text,
                            size_t length);

#endif
