/* Writing to a descriptor without mixing with other processes, and without harm to the program. */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include "base/base.h"

struct descriptor_traits {
    bool is_pipe;
    bool may_signal; /* a failed write can raise SIGPIPE or SIGXFSZ */
};

struct descriptor_traits descriptor_examine(int descriptor);
/* Returns how much was written; if that is not all, errno says why. */
size_t descriptor_write(int descriptor, struct descriptor_traits traits, const char *bytes,
                        size_t length);

#endif
