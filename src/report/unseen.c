#include "unseen.h"

#include "attach.h"
#include "base/descriptor.h"
#include "base/setting.h"
#include "post.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static bool tell_tool(const char *channel, enum report_kind kind, const char *backend,
                      const char *reason)
{
    const struct report_header header = {.kind = kind, .pid = getpid()};
    struct report_reply reply;
    struct address address;
    struct mailbox *mailbox;
    struct post post;

    if (!address_parse(&address, setting_clean(span_of(channel))) ||
        !(mailbox = attach_mailbox(&address)))
        return false;
    post_begin(&post, mailbox);
    post_write(&post, &header, sizeof header);
    for (enum report_string string = 0; string < REPORT_STRINGS; string++)
        post_write_string(&post, string == REPORT_ADAPTER ? backend : "");
    post_write_string(&post, reason);

    bool told = post_finish(&post, &reply) == POST_ANSWERED && reply.action != REPORT_PRINT;

    attach_release(mailbox);
    return told;
}

/* A reason may quote a path, so its control characters are replaced. */
static OUT_OF_LINE void print_line(const char *backend, const char *reason)
{
    const char *const parts[] = {"urlast: ", backend, " is not watched: ", reason};
    char line[512];
    size_t length = 0;

    for (size_t i = 0; i < COUNT(parts); i++)
        for (const char *next = parts[i]; *next && length < sizeof line - 1; next++)
            line[length++] = (char)((unsigned char)*next < ' ' || *next == '\177' ? '?' : *next);
    line[length++] = '\n';
    descriptor_write(STDERR_FILENO, (struct descriptor_traits){.may_signal = true}, line, length);
}

static void tell(const char *channel, enum report_kind kind, const char *backend,
                 const char *reason)
{
    KEEP_ERRNO;
    int cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (!tell_tool(channel, kind, backend, reason) && kind == REPORT_UNSEEN)
        print_line(backend, reason);
    pthread_setcancelstate(cancel_state, NULL);
}

void unseen_report(const char *channel, const char *backend, const char *reason)
{
    tell(channel, REPORT_UNSEEN, backend, reason);
}

void unseen_suspect(const char *channel, const char *backend, const char *reason)
{
    tell(channel, REPORT_SUSPECT, backend, reason);
}

void unseen_withdraw(const char *channel, const char *backend, const char *reason)
{
    tell(channel, REPORT_WITHDRAW, backend, reason);
}
