/* Whatever a program sends, the tool refuses it or gives valid JSON and text with no escapes. */
#include "report/identity.h"
#include "tool/channel.h"
#include "tool/json.h"
#include "tool/outcome.h"
#include "tool/show.h"
#include "tool/tally.h"
#include "tool/unwatched.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_json(const struct failure *failure, const struct stack *stack)
{
    char *line = json_line(failure, stack, true);
    json_t *object = json_loads(line, JSON_ALLOW_NUL, NULL);

    if (!json_is_string(json_object_get(object, "message")) || strchr(line, '\n'))
        abort();
    json_decref(object);
    free(line);
}

static void check_text(const struct failure *failure, const struct stack *stack)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    show_failure(out, failure, stack, 0);
    fclose(out);
    if (strlen(text) != length || strpbrk(text, "\033\r\b\a") || strstr(text, "\nurlast"))
        abort();
    free(text);
}

static uint64_t own_identity(void)
{
    uintptr_t headers = getauxval(AT_PHDR);

    return identity_of((void *)(headers - headers % IDENTITY_PAGE_SIZE)).hash;
}

static struct report_reply receive(const struct failure *received)
{
    struct failure failure = *received;
    struct stack stack;

    /* Made-up paths and pids would have the fuzzer read whatever files it hit upon. */
    failure.pid = getpid();
    for (size_t i = 0; i < failure.frame_count; i++) {
        failure.frames[i].identity = *failure.frames[i].module ? own_identity() : 0;
        failure.frames[i].module = *failure.frames[i].module ? "/proc/self/exe" : "";
    }
    if (unwatched_take(&failure))
        return CHANNEL_GO_ON;
    stack_read(&stack, &failure, true);

    struct report_reply reply = tally_add(&failure, &stack).reply;

    if (reply.counter >= MAILBOX_COUNTERS)
        abort();
    check_json(&failure, &stack);
    check_text(&failure, &stack);
    outcome_note_injection(&failure);
    return reply;
}

static void serve(struct mailbox *mailbox)
{
    mailbox->slots[0].state = SLOT_WITH_TOOL;
    channel_serve(mailbox, receive);
}

static void read_as_module(const uint8_t *data, size_t size)
{
    char page[IDENTITY_PAGE_SIZE] = "\177ELF";

    memcpy(page + strlen(page), data, size < sizeof page - 4 ? size : sizeof page - 4);
    if (identity_of(page).hash == 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct mailbox mailbox;
    struct slot *slot = &mailbox.slots[0];
    struct report_header header;

    tally_start(&mailbox);
    read_as_module(data, size);
    memcpy(slot, data, size < sizeof *slot ? size : sizeof *slot);
    serve(&mailbox);
    /* Again as one whole packet, with the fields that chance would seldom get right. */
    if (size >= sizeof header && size < sizeof slot->piece) {
        memcpy(&header, data, sizeof header);
        header.kind %= REPORT_KINDS;
        header.frame_count %= REPORT_MOST_FRAMES + 2;
        header.python_frame_count %= REPORT_MOST_FRAMES + 2;
        header.frames_before_python %= REPORT_MOST_FRAMES + 2;
        *slot = (struct slot){.length = (uint32_t)size + 1, .is_last = true};
        memcpy(slot->piece, data, size);
        memcpy(slot->piece, &header, sizeof header);
        serve(&mailbox);
    }
    return 0;
}
