/* Finding what is in the process without dlopen, dlsym or dladdr. Those wait for any constructor
 * that is running, which may itself be waiting for this thread, and they discard dlerror's text. */
#ifndef ADAPTERS_ELF_LOADED_H
#define ADAPTERS_ELF_LOADED_H

#include "elf/image.h"

/* Gives each object to `matches`, in the order of loading, until that returns true. Returns whether
 * it did; `*image` is then that object. No object is loaded or unloaded meanwhile. */
bool loaded_search(struct image *image, bool (*matches)(const struct image *, const void *data),
                   const void *data);

/* The first library with the stem of `file`, which is the part before any '.'. */
bool loaded_find_library(struct image *image, const char *file);
bool loaded_find_address(struct image *image, const void *address);
/* A function of the first such library, or NULL. */
void *loaded_function(const char *file, const char *name);

#endif
