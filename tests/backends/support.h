/* What the suites of the cuda, hip and level_zero adapters share. */
#ifndef TESTS_BACKENDS_SUPPORT_H
#define TESTS_BACKENDS_SUPPORT_H

#include "support/core.h"

const ur_record_t *last_record(const char *adapter);
/* How many results this thread has recorded, in any adapter. */
uint32_t records_made(void);
void enable_capture(const char *adapter);
/* Has the programs that `run` starts log the adapter's failures on their standard error. */
void prepare_launch(const char *adapter);
/* Refuses every call of that name from now on, with `code`. */
void refuse_calls(const char *call, int64_t code);
/* Opens a library with RTLD_LOCAL, as Python does, and returns one of its functions. */
void *function_in(const char *library, const char *name);

#define assert_failure(adapter, call_name, code, code_name) \
    do { \
        const ur_record_t *asserted = last_record(adapter); \
        ck_assert_str_eq(asserted->call, call_name); \
        ck_assert_int_eq(asserted->native, code); \
        ck_assert_str_eq(asserted->native_name, code_name); \
        ck_assert_int_eq(asserted->severity, UR_SEVERITY_ERROR); \
    } while (0)

/* `includes` are the compiler options that bring in the vendor's headers. */

/* Each enumerator that `pattern` matches is in the set, with its value, and has a description. */
void assert_codes_match(const char *adapter, const char *set, const char *includes,
                        const char *pattern);
/* Each parameter that the adapter's table of calls describes has the size and the kind of type that
 * the headers give it. Returns how many of the functions are in no header. */
size_t assert_table_matches(const char *includes, const char *adapter);

#endif
