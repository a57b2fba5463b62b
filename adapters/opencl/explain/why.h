/* The search for the cause of one failure. Checks offer findings, and the best one is told.
 *
 * Drivers check in their own order and tolerate some mistakes. So each finding names the code that
 * the specification gives it, and is told only if the driver gave that code, or one that drivers
 * are known to use in its place.
 */
#ifndef ADAPTERS_OPENCL_EXPLAIN_WHY_H
#define ADAPTERS_OPENCL_EXPLAIN_WHY_H

#include "base/peek.h"
#include "explain.h"
#include "names.h"

#include <inttypes.h>

enum { PHRASES = 12, PHRASE_SIZE = 256, LONGEST_LIST = 4096 };

enum rank { RANK_NONE, RANK_DOUBTED, RANK_SUBSTITUTE_CODE, RANK_SUSPECTED, RANK_PROVEN };

struct why {
    const struct call *call;
    cl_int code; /* the driver's; CL_SUCCESS for a call that has none */
    enum rank rank;
    cl_int found_code;
    struct text text; /* the best finding */
    struct text message;
    bool doubtful_handle; /* one of them must not be given to the driver */
    /* From the call's handles, as far as they are known. */
    cl_platform_id platform;
    cl_context context;
    cl_command_queue queue;
    /* The devices that the call is for: those that it or its queue names, or else its program's or
     * its context's. There are none if that is not known. */
    cl_device_id devices[MAX_DEVICES];
    cl_uint device_count;     /* 0 also if one of them answers no query */
    cl_uint devices_found;    /* how many there are even then, for their build logs */
    const char *devices_name; /* for several */
    char phrases[PHRASES][PHRASE_SIZE];
    size_t phrase_count;
};

/* These return whether this is now the best finding; more can then be added to `why->text`. */
/* A rule is broken. */
bool why_broken(struct why *why, cl_int code, const char *format, ...) URLAST_PRINTF(3, 4);
/* Something that only some drivers reject. */
bool why_suspect(struct why *why, cl_int code, const char *format, ...) URLAST_PRINTF(3, 4);
/* Something that urlast cannot judge, such as a key of an extension. It is told only for want of
 * any other finding, and its words must leave open that it is fine. */
bool why_doubt(struct why *why, cl_int code, const char *format, ...) URLAST_PRINTF(3, 4);
/* Whether drivers are known to give this call's code where the specification gives `code`. */
bool is_substitute_code(const struct why *why, cl_int code);
bool is_shortage(cl_int code);
/* Whether the driver may be given work of urlast's own, beyond plain queries. */
bool trials_are_safe(void);
/* For a size past a limit, which drivers also report as a lack of memory. */
cl_int why_size_code(const struct why *why, cl_int code);

/* The call's values by name, or 0 where it has no such parameter. */
bool why_has(const struct why *why, const char *name);
uint64_t why_number(const struct why *why, const char *name);
size_t why_size(const struct why *why, const char *name);
void *why_pointer(const struct why *why, const char *name);
bool why_triple(const struct why *why, const char *name, size_t triple[3]);
/* The handle if it is safe to query, and otherwise NULL. */
void *why_handle(const struct why *why, const char *name);
/* Returns whether the handle is safe to query, and zeroes `copy` if not. */
bool why_tracked(const struct why *why, const char *name, struct tracked *copy);

/* A number or bit field that a device reports, or 0. */
uint64_t device_number(cl_device_id device, cl_device_info name);
/* 120 for OpenCL 1.2. */
unsigned device_version(cl_device_id device);
bool why_devices_lack_extension(const struct why *why, const char *extension);
/* Over `why->devices`: the greatest value, and whether all of them lack the bits. */
uint64_t why_limit(const struct why *why, cl_device_info name);
bool why_devices_lack(const struct why *why, cl_device_info name, uint64_t bits);

/* Pieces of a message. Each lasts until PHRASES more have been made. */
const char *phrase(struct why *why, const char *format, ...) URLAST_PRINTF(2, 3);
const char *as_size(struct why *why, uint64_t size);
const char *as_constant(struct why *why, uint64_t value);
const char *as_flags(struct why *why, enum flag_set set, uint64_t flags);
const char *as_sizes(struct why *why, const size_t *sizes, size_t count, const char *separator);
const char *as_devices(struct why *why);
const char *as_device(struct why *why, cl_device_id device);
const char *as_argument(struct why *why, cl_kernel kernel, cl_uint index);
const char *plural(uint64_t count);
const char *article(const char *noun);

/* ---- Checks that several files share ---- */

void check_handles(struct why *why);
/* Returns whether the handle is live. `code` is the one that the call has for a bad one. */
bool check_handle(struct why *why, const char *name, const void *handle, enum kind kind,
                  cl_int code);
void check_parameters(struct why *why);
void check_flags(struct why *why, const char *name, enum flag_set set, uint64_t flags);
void check_query(struct why *why);
void check_failed_events(struct why *why);
void check_platforms(struct why *why);
/* Appends the devices of every platform that is safe to ask, beginning with `first`, which is. */
void tell_platforms(struct text *text, cl_platform_id first);
void check_command_buffer(struct why *why);

void check_memory_in_use(struct why *why);

/* Reports `value` if it is above the devices' limit `name`. */
void check_limit(struct why *why, cl_int code, const char *what, uint64_t value,
                 cl_device_info name);
/* The same for an amount of memory, which drivers also report as a lack of it. */
void check_memory_limit(struct why *why, cl_int code, const char *what, uint64_t value,
                        cl_device_info name);
/* Whether a number could be a constant of an extension that urlast does not know. */
bool may_be_extension(uint64_t value);
/* Reports a constant that is none of the standard ones, which `standard` names. */
void report_constant(struct why *why, cl_int code, const char *name, uint64_t value,
                     const char *standard);
/* Reports that the devices lack `feature`, if their query `name` gives 0. Returns false if so. */
bool check_feature(struct why *why, const char *feature, cl_device_info name);

struct property_rule {
    cl_uint key; /* 0 ends the rules */
    uint64_t *value;
};

/* Checks the keys of the zero-ended list in parameter `name`, whose elements have `width` bytes,
 * and stores the values that it has. */
void check_properties(struct why *why, const char *name, size_t width, cl_int code,
                      const struct property_rule *rules);

bool check_svm(struct why *why);
/* That a pointer is NULL or inside an SVM or USM allocation. */
void check_shared_pointer(struct why *why, const char *name, const void *pointer, cl_int code);

enum { BUILD_STATUS_UNKNOWN = 1 };
cl_build_status build_status(cl_program program, cl_device_id device);
/* Appends the logs of those devices whose last build did not succeed. */
void tell_failed_builds(struct text *text, cl_program program, const cl_device_id *devices,
                        cl_uint count);
/* Returns false, having said why, if the program has no executable. */
bool check_built(struct why *why, cl_program program);
/* Whether a list of names, separated by semicolons or spaces, has this one. */
bool list_has_name(const char *list, const char *name, size_t length);
void check_options(struct why *why, bool compiles, bool links, const char *log);

#endif
