/* Which GPUs CUDA_VISIBLE_DEVICES and its kin select, and the ordinals that this leaves. Each lists
 * numbers or UUIDs, and counts only up to its first entry that is no GPU. */
#ifndef ADAPTERS_GPU_VISIBLE_H
#define ADAPTERS_GPU_VISIBLE_H

#include "base/span.h"
#include "explain/findings.h"

enum { UNKNOWN_COUNT = -1, MOST_SELECTED = 64 };

/* How a backend reads one entry. */
enum entry_syntax {
    ENTRY_LEADING_NUMBER, /* CUDA ignores what follows a number */
    ENTRY_WHOLE_NUMBER,   /* ROCr ignores only spaces, and stops at a repeat */
    ENTRY_EXACT_NUMBER    /* HIP allows nothing else, and skips a repeat */
};

struct visibility {
    const char *variable;
    enum entry_syntax syntax;
    int present; /* how many GPUs it chooses from, or UNKNOWN_COUNT */
    /* NULL, or gives the number of the GPU that has a UUID, or -1. */
    int (*find_uuid)(struct span uuid);
};

enum stop { STOP_AT_END, STOP_NO_NUMBER, STOP_NEGATIVE, STOP_NO_SUCH_GPU, STOP_REPEAT };

struct selection {
    const char *value;          /* NULL if the variable is not set */
    int count;                  /* at most, if `present` is not known or there are UUIDs */
    int numbers[MOST_SELECTED]; /* -1 for a UUID that was not looked up */
    enum stop stop;
    struct span stopper; /* the entry that ended the list */
};

void visible_select(struct selection *selection, const struct visibility *visibility);

/* Returns whether the variable surely hides every GPU, which is then the finding. Otherwise it
 * remarks on its value. */
bool check_hidden_gpus(struct why *why, const struct visibility *visibility);
/* Returns whether `ordinal` is not among the `count` devices, which is then the finding. */
bool check_ordinal(struct why *why, const struct visibility *visibility, int count, int ordinal);
/* Whether one of the call's parameters is named as a device. */
bool names_a_device(const struct call *call);
/* check_ordinal for each of those. */
bool check_ordinals(struct why *why, const struct visibility *visibility, int count);

#endif
