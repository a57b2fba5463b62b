#include "channel.h"

#include "bell.h"
#include "entrance.h"
#include "flights.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

/* What has come through a slot so far. */
struct packet {
    char *bytes;
    size_t size;
};

static struct mailbox *open_mailbox;
static channel_handler open_handler;
static struct packet packets[MAILBOX_SLOTS];
static int rung = -1;

struct mailbox *channel_open(unsigned modes, channel_handler handler)
{
    open_handler = handler;
    return open_mailbox = entrance_open(modes);
}

static void forget(struct packet *packet)
{
    free(packet->bytes);
    *packet = (struct packet){0};
}

/* A sender may change the slot meanwhile, so each field is read once. */
static bool add_piece(struct packet *packet, const volatile struct slot *slot)
{
    size_t offset = slot->offset, length = slot->length;

    if (offset == 0)
        forget(packet);
    if (offset != packet->size || length > MAILBOX_PIECE_SIZE ||
        offset + length > REPORT_MOST_BYTES)
        return false;
    packet->bytes = output_need(realloc(packet->bytes, offset + length + 1));
    memcpy(packet->bytes + offset, (const char *)slot->piece, length);
    packet->size += length;
    return true;
}

static struct report_reply answer(const struct failure *report, channel_handler handler)
{
    if (report->kind != REPORT_RECORD)
        return handler(report);
    return open_mailbox ? flights_add(report, entrance_address()->key) : CHANNEL_GO_ON;
}

static void serve_slot(struct mailbox *mailbox, size_t index, channel_handler handler)
{
    struct slot *slot = &mailbox->slots[index];
    struct packet *packet = &packets[index];
    unsigned state = slot->state;
    struct failure failure;

    if (slot_phase_of(state) != SLOT_WITH_TOOL)
        return;

    bool was_added = add_piece(packet, slot);

    if (slot->is_last) {
        bool is_whole = was_added && failure_decode(&failure, packet->bytes, packet->size);

        slot->reply = is_whole ? answer(&failure, handler) : CHANNEL_GO_ON;
        if (!is_whole)
            atomic_fetch_add(&mailbox->undelivered, 1);
        forget(packet);
    }
    mailbox_pass_slot(slot, &state, SLOT_WITH_SENDER);
    mailbox_wake(&slot->state);
}

void channel_serve(struct mailbox *mailbox, channel_handler handler)
{
    for (size_t i = 0; i < MAILBOX_SLOTS; i++)
        serve_slot(mailbox, i, handler);
}

void channel_poll(struct pollfd *others, size_t count, int timeout)
{
    enum { BELL, ENTRANCE, ENDINGS, OWN };

    if (rung < 0)
        rung = bell_start(open_mailbox);

    struct pollfd all[OWN + CHANNEL_MOST_OTHERS] = {[BELL] = {rung, POLLIN, 0},
                                                    [ENTRANCE] = {entrance_socket(), POLLIN, 0},
                                                    [ENDINGS] = {flights_descriptor(), POLLIN, 0}};
    eventfd_t rings;

    for (size_t i = 0; i < count; i++)
        all[OWN + i] = (struct pollfd){others[i].fd, others[i].events, 0};
    poll(all, OWN + count, timeout);
    for (size_t i = 0; i < count; i++)
        others[i].revents = all[OWN + i].revents;
    if (all[ENDINGS].revents)
        flights_serve();
    if (all[ENTRANCE].revents)
        entrance_answer();
    if (all[BELL].revents && eventfd_read(rung, &rings) == 0)
        channel_serve(open_mailbox, open_handler);
}

void channel_pause(void)
{
    bell_stop();
    rung = -1;
    channel_serve(open_mailbox, open_handler);
}

void channel_close(void)
{
    channel_pause();
    entrance_close();
    flights_close();
    for (size_t i = 0; i < MAILBOX_SLOTS; i++)
        forget(&packets[i]);
}
