/* Check tests that register themselves. Each runs in a process of its own, and each file is a test
 * case: CK_RUN_CASE=history runs history.c alone, and TEST=NAME one test. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* A deprecated macro of Check's, and a member of the loader's table. */
#undef fail

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

void suite_register(const TTest *test, int rounds);

/* Runs the body `rounds` times, with the round in `_i`. */
#define TEST_EACH(name, rounds) \
    static const TTest *name; \
    __attribute__((constructor)) static void register_##name(void) \
    { \
        suite_register(name, (int)(rounds)); \
    } \
    START_TEST(name)
#define TEST(name) TEST_EACH(name, 1)

/* Ends the test and counts it as skipped. The reason says what is missing and how to get it. Call
 * it in the test's own process, not in a child. */
_Noreturn void skip_test(const char *reason);

/* Skips a test that cannot run under a sanitizer. The plain build still runs it. */
static inline void skip_if_sanitized(const char *reason)
{
    if (SANITIZED)
        skip_test(reason);
}

static inline void skip_if_emulated(const char *reason)
{
    if (getenv("EMULATED"))
        skip_test(reason);
}

#define assert_contains(text, part) suite_assert_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) suite_assert_contains(text, part, 0, __FILE__, __LINE__)
void suite_assert_contains(const char *text, const char *part, int wanted, const char *file,
                           int line);

#endif
