#include "untracked.h"

#include "base/base.h"
#include "explain/entries.h"
#include "explain/objects.h"

#include <string.h>

static _Atomic bool objects_possible, arguments_possible;

/* OpenCL's verbs say what a function can do. One with any other verb can do anything. */
static const struct {
    const char *prefix;
    bool makes_objects;
} never_setting_arguments[] = {
    {"clGetICDLoaderInfo", false},
    {"clIcd", false},
    {"clGetKernel", false},
    {"clGet", true},
    {"clCreate", true},
    {"clEnqueue", true},
    {"clCommand", true},
    {"clRetain", true},
    {"clRelease", true},
};

static void note_function(const char *name)
{
    for (size_t i = 0; name && i < COUNT(never_setting_arguments); i++) {
        const char *prefix = never_setting_arguments[i].prefix;

        if (strncmp(name, prefix, strlen(prefix)) != 0)
            continue;
        if (never_setting_arguments[i].makes_objects)
            objects_possible = true;
        return;
    }
    objects_possible = arguments_possible = true;
}

void untracked_note_function(const char *name)
{
    note_function(name);
    untracked_tell_record();
}

void untracked_tell_record(void)
{
    struct flight_header *header = untracked_objects_possible() ? entries_header() : NULL;

    if (header)
        __atomic_store_n(&header->has_unseen_objects, true, __ATOMIC_RELAXED);
}

bool untracked_objects_possible(void)
{
    return objects_possible || !objects_are_complete();
}

bool untracked_arguments_possible(void)
{
    return arguments_possible;
}
