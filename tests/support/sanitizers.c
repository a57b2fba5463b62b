/* Options that every suite, and every program that a test starts, needs under a sanitizer.
 *
 * When a thread first uses the thread-local block of a library from dlopen, such as PoCL, the
 * sanitizers of gcc 12 and clang 14 guess that block's bounds. If malloc happens to put it 16 bytes
 * into a page, they take the two words before it for a header of glibc 2.19, and LeakSanitizer
 * crashes at exit on that wild range. Switching the guess off loses no leak checking, because
 * LeakSanitizer also searches every block that the dynamic linker allocated. */
#include "system.h"

#include <stdlib.h>

#define OPTIONS "intercept_tls_get_addr=0"

/* The sanitizers read the environment before any constructor runs, so a suite itself needs these.
 */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
__attribute__((visibility("default"))) const char *__tsan_default_options(void);

const char *__asan_default_options(void)
{
    return OPTIONS;
}

/* Not instrumented, because it is called before the sanitizer has started. */
__attribute__((no_sanitize("thread"))) const char *__tsan_default_options(void)
{
    return OPTIONS;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void add_options(const char *variable)
{
    const char *others = getenv(variable);

    setenv(variable, format(OPTIONS ":%s", others ? others : ""), 1);
}

__attribute__((constructor)) static void pass_options_to_programs(void)
{
    /* AddressSanitizer reads this variable too, and tests of the tool replace ASAN_OPTIONS. */
    add_options("LSAN_OPTIONS");
    add_options("TSAN_OPTIONS");
}
