/* A backend's library that an adapter opens, or keeps loaded, for calls of its own. Nothing here
 * changes errno or leaves text in dlerror. To explain a hooked call, use loaded.h. */
#ifndef ADAPTERS_ELF_LIBRARY_H
#define ADAPTERS_ELF_LIBRARY_H

#include <urlast/adapter.h>

struct library {
    /* The files to try, in order, ending with NULL. A copy in the process counts if its name has
     * the first one's stem: "libcudart.so.13" also stands for "libcudart-1a2b3c.so.12". */
    const char *const *files;
    void *handle; /* NULL at first; once found, the library stays loaded */
};

/* An initializer, for a variable at file scope. */
#define LIBRARY(...) \
    { \
        (const char *const[]){__VA_ARGS__, NULL}, NULL \
    }

/* Says whether the library is in the process, in any scope. It loads nothing. */
bool library_is_loaded(struct library *library);
/* Loads the library unless it is in the process. Declines with the dynamic linker's reason. */
ur_result_t library_open(struct library *library);
/* Returns NULL if the library is not in the process or lacks the symbol. It loads nothing. */
void *library_symbol(struct library *library, const char *name);
/* dlsym, except that a NULL handle finds nothing. */
void *library_lookup(void *handle, const char *name);

#endif
