/* Any call to dlopen or dlsym discards the calling thread's pending dlerror, and frees the text
 * that dlerror last returned. The program may still want both. */
#ifndef BASE_KEEP_DLERROR_H
#define BASE_KEEP_DLERROR_H

void *dlerror_set_aside(void);
void dlerror_put_back(void *const *saved);

/* Hides the program's dlerror until the enclosing scope ends. Before glibc 2.34 it does nothing. */
#define KEEP_DLERROR \
    __attribute__((cleanup(dlerror_put_back), unused)) void *const saved_dlerror = \
        dlerror_set_aside()

#endif
