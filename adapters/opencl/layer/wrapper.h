/* Turns a row of the table into a function. A row is
 *
 *     X(SHAPE, name, (fields of struct entry), parameter...)
 *
 * and DEFINE_WRAPPER makes `wrap_ID(function, parameter...)` of it. The shapes:
 *
 *     STATUS      returns a code
 *     QUERY       the same, and changes nothing, so it can be asked again
 *     MAKER(T)    returns a T, and has errcode_ret after the listed parameters
 *     POINTER     returns a pointer and no code
 *     NOTHING     returns nothing
 */
#ifndef ADAPTERS_OPENCL_LAYER_WRAPPER_H
#define ADAPTERS_OPENCL_LAYER_WRAPPER_H

#include "call.h"
#include "opencl/explain/explain.h"
#include "opencl/state/arguments.h"
#include "opencl/state/commands.h"
#include "opencl/state/notes.h"
#include "opencl/state/track.h"
#include "opencl/state/waiters.h"

#include <limits.h>

#define UNWRAP(...) __VA_ARGS__
#define JOIN_NOW(left, right) left##right
#define JOIN(left, right) JOIN_NOW(left, right)
#define APPLY(macro, ...) macro(__VA_ARGS__)

/* EACH(macro, tuple...) gives macro(index, fields of the tuple) for each, separated by commas. */
#define EACH(macro, ...) \
    JOIN(EACH_, \
         SEVENTEENTH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)) \
    (macro, 0, __VA_ARGS__)
#define SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, wanted, ...) wanted
#define EACH_1(m, i, tuple) APPLY(m, i, UNWRAP tuple)
#define EACH_2(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_1(m, (i) + 1, __VA_ARGS__)
#define EACH_3(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_2(m, (i) + 1, __VA_ARGS__)
#define EACH_4(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_3(m, (i) + 1, __VA_ARGS__)
#define EACH_5(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_4(m, (i) + 1, __VA_ARGS__)
#define EACH_6(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_5(m, (i) + 1, __VA_ARGS__)
#define EACH_7(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_6(m, (i) + 1, __VA_ARGS__)
#define EACH_8(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_7(m, (i) + 1, __VA_ARGS__)
#define EACH_9(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_8(m, (i) + 1, __VA_ARGS__)
#define EACH_10(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_9(m, (i) + 1, __VA_ARGS__)
#define EACH_11(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_10(m, (i) + 1, __VA_ARGS__)
#define EACH_12(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_11(m, (i) + 1, __VA_ARGS__)
#define EACH_13(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_12(m, (i) + 1, __VA_ARGS__)
#define EACH_14(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_13(m, (i) + 1, __VA_ARGS__)
#define EACH_15(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_14(m, (i) + 1, __VA_ARGS__)
#define EACH_16(m, i, tuple, ...) EACH_1(m, i, tuple), EACH_15(m, (i) + 1, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators */
#define DECLARED(index, type, name, ...) type name
#define NAMED(index, type, name, ...) name
#define DESCRIBED(index, type, name, member, ...) \
    { \
#name, __VA_ARGS__ \
    }
#define STORED(index, type, name, member, ...) \
    { \
        .member = (__typeof__(values->member))name \
    }
#define LOADED(index, type, name, member, ...) (type) values[index].member

/* For each shape: its family, its return type, and what follows the listed parameters. */
#define SHAPE_STATUS STATUS, cl_int, (), ()
#define SHAPE_QUERY QUERY, cl_int, (), ()
#define SHAPE_MAKER(type) MAKER, type, (, cl_int * errcode_ret), (, errcode_ret)
#define SHAPE_POINTER POINTER, void *, (), ()
#define SHAPE_NOTHING NOTHING, void, (), ()

#define REPEAT_STATUS(id) NULL
#define REPEAT_QUERY(id) invoke_##id
#define REPEAT_MAKER(id) NULL
#define REPEAT_POINTER(id) NULL
#define REPEAT_NOTHING(id) NULL

/* Queries and arguments take a few nanoseconds, so they get a struct call only if they fail. */
#define SHORT_CUT_STATUS(id, beneath, function, ...) \
    if (is_quick(&entry_##id) && !UR_INJECTING(ur_link)) { \
        union value values[] = {EACH(STORED, __VA_ARGS__)}; \
        cl_int code = invoke_##id(function, values); \
        if (__builtin_expect(code != CL_SUCCESS, 0)) { \
            driver = beneath; \
            return call_failed_with(&entry_##id, values, function, code); \
        } \
        note_argument(&entry_##id, values); \
        return CL_SUCCESS; \
    }
#define SHORT_CUT_QUERY SHORT_CUT_STATUS
#define SHORT_CUT_MAKER(...)
#define SHORT_CUT_POINTER(...)
#define SHORT_CUT_NOTHING(...)

#define RUN_STATUS(id) \
    if (call_begin(&call, &entry_##id)) \
        call_end(&call, &entry_##id, invoke_##id(function, values)); \
    return call.code
#define RUN_QUERY RUN_STATUS
#define RUN_MAKER(id) \
    cl_int code = CODE_UNWRITTEN; \
    if (call_begin(&call, &entry_##id)) { \
        call.result = invoke_##id(function, values, &code); \
        call_end(&call, &entry_##id, code == CODE_UNWRITTEN ? CL_SUCCESS : code); \
    } else { \
        code = call.code; \
    } \
    if (errcode_ret && code != CODE_UNWRITTEN) \
        *errcode_ret = code; \
    return call.result
#define RUN_POINTER(id) \
    if (!entry_##id.no_code || call_begin(&call, &entry_##id)) { \
        call.result = invoke_##id(function, values); \
        call_end(&call, &entry_##id, CL_SUCCESS); \
    } \
    return call.result
#define RUN_NOTHING(id) \
    call_prepare(&call); \
    invoke_##id(function, values); \
    call_succeeded(&call)

#define RETURN_STATUS return
#define RETURN_QUERY return
#define RETURN_MAKER return
#define RETURN_POINTER return
#define RETURN_NOTHING

#define WITH_SHAPE(macro, shape, ...) WITH_SHAPE_NOW(macro, SHAPE_##shape, __VA_ARGS__)
#define WITH_SHAPE_NOW(macro, ...) macro(__VA_ARGS__)

#define DEFINE_WRAPPER(family, type, last_declared, last_named, id, text, fields, ...) \
    typedef type(CL_API_CALL *type_##id)(EACH(DECLARED, __VA_ARGS__) UNWRAP last_declared); \
    static inline type invoke_##id(void *function, const union value *values UNWRAP last_declared) \
    { \
        RETURN_##family((type_##id)function)(EACH(LOADED, __VA_ARGS__) UNWRAP last_named); \
    } \
    static const struct parameter parameters_##id[] = {EACH(DESCRIBED, __VA_ARGS__)}; \
    static const struct entry entry_##id = {.name = text, \
                                            .parameters = parameters_##id, \
                                            .count = COUNT(parameters_##id), \
                                            .repeat = REPEAT_##family(id), \
                                            UNWRAP fields}; \
    __attribute__((noinline)) static type wrap_##id(void *function, EACH(DECLARED, __VA_ARGS__) \
                                                                        UNWRAP last_declared) \
    { \
        union value values[] = {EACH(STORED, __VA_ARGS__)}; \
        struct call call = {.entry = &entry_##id, .values = values, .function = function}; \
        RUN_##family(id); \
    }

/* Defines `thunk`, which has OpenCL's signature and wraps `function`. `beneath` is its route's
 * table. */
#define DEFINE_THUNK(family, type, last_declared, last_named, id, thunk, beneath, function, ...) \
    static type CL_API_CALL thunk(EACH(DECLARED, __VA_ARGS__) UNWRAP last_declared) \
    { \
        SHORT_CUT_##family(id, beneath, function, __VA_ARGS__) driver = beneath; \
        RETURN_##family wrap_##id(function, EACH(NAMED, __VA_ARGS__) UNWRAP last_named); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Lets errcode_ret keep its value where the driver would have left it alone. */
enum { CODE_UNWRITTEN = INT_MAX };

/* These take the entry as a constant, so that each wrapper keeps only the steps it needs. */
__attribute__((always_inline)) static inline bool is_quick(const struct entry *entry)
{
    return entry->sets_argument || (entry->repeat && !entry->after);
}

__attribute__((always_inline)) static inline void note_argument(const struct entry *entry,
                                                                const union value *values)
{
    if (entry->sets_argument)
        arguments_note_set(values[0].pointer, (uint32_t)values[1].number);
}

__attribute__((always_inline)) static inline bool call_begin(struct call *call,
                                                             const struct entry *entry)
{
    if (UR_INJECTING(ur_link) && call_refuse(call))
        return false;
    if (entry->before || (entry_enqueues(entry) && commands_may_need_event()))
        call_prepare(call);
    return true;
}

__attribute__((always_inline)) static inline void call_end(struct call *call,
                                                           const struct entry *entry, cl_int code)
{
    call->code = code;
    if (__builtin_expect(code != CL_SUCCESS || (entry->no_code && !call->result), 0))
        call_failed(call);
    else if (entry->sets_argument)
        note_argument(entry, call->values);
    else
        call_succeeded(call);
}

#endif
