/* How a check macro hands over a compiler's log. Programs include the backend's own header. */
#ifndef URLAST_BUILD_LOG_H
#define URLAST_BUILD_LOG_H

#include <urlast/check.h>

/* The functions are the caller's, so a compiler that is linked statically or twice works too. */
typedef struct ur_build_log_t {
    const void *owner;
    void (*get_size)(void); /* status (owner, size_t *) */
    void (*get_text)(void); /* status (owner, char *) */
} ur_build_log_t;

#ifdef __cplusplus
#define URLAST_BUILD_LOG(owner, get_size, get_text) \
    (&static_cast<const ur_build_log_t &>(ur_build_log_t{ \
        owner, reinterpret_cast<void (*)()>(get_size), reinterpret_cast<void (*)()>(get_text)}))
#else
#define URLAST_BUILD_LOG(owner, get_size, get_text) \
    (&(const ur_build_log_t){owner, (void (*)(void))(get_size), (void (*)(void))(get_text)})
#endif

#endif
