#include "gpu/first_use.h"

#include "hook/hook.h"

#include <stdio.h>
#include <unistd.h>

static atomic_flag is_claimed = ATOMIC_FLAG_INIT;
static char first_function[HOOK_NAME_SIZE];
static _Atomic pid_t starter;

void first_use_note(const char *function)
{
    if (atomic_flag_test_and_set(&is_claimed))
        return;
    snprintf(first_function, sizeof first_function, "%s", function);
    starter = getpid();
}

void first_use_note_runtime(const char *function)
{
    static const char *const idle[] = {"Register", "Unregister", "Version", "Error", "ChannelDesc"};

    for (size_t i = 0; i < COUNT(idle); i++)
        if (strstr(function, idle[i]))
            return;
    first_use_note(function);
}

const char *first_use_function(void)
{
    return starter ? first_function : NULL;
}

bool first_use_tell_fork(struct text *text, const char *backend)
{
    if (!starter || starter == getpid())
        return false;
    text_append_format(text,
                       "this process comes from a fork of process %d, which had initialized %s in "
                       "%s, and a child cannot use its parent's GPU state; fork before the first "
                       "call, or start workers with exec (Python's \"spawn\")",
                       (int)starter, backend, first_function);
    return true;
}

void check_no_flags(struct why *why, unsigned flags)
{
    const int invalid_value = 1;

    if (flags)
        why_broken(why, invalid_value, "flags is %u, and must be 0", flags);
}
