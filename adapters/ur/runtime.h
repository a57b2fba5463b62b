/* Intel's Unified Runtime loader, opened at run time. */
#ifndef ADAPTERS_UR_RUNTIME_H
#define ADAPTERS_UR_RUNTIME_H

#include "bridge/bridge.h"

/* One of the runtime's adapters. Its index is its source; see bridge.h. */
struct backend {
    uint32_t kind;              /* the runtime's ur_backend_t */
    ur_adapter_handle_t intel;  /* the runtime's handle */
    ur_adapter_handle_t native; /* our adapter for what lies beneath it, or NULL */
    char uncaptured[512];       /* why its failures are not captured; "" if they are */
};

/* Loads the loader from this file in place of the usual one. */
ur_result_t runtime_choose(const char *path);
/* Starts the runtime, with the native hooks switched on first, and adds its platforms. */
ur_result_t runtime_start(void);
/* NULL past the last. */
const struct backend *runtime_backend(unsigned source);
/* The journal's end once the runtime had started: its probing is none of the program's failures. */
uint64_t runtime_started_at(void);

const char *runtime_last_error(const struct backend *backend, int32_t *code);

/* Whose numbers the code of a backend's last error is in. */
enum numbering { NUMBERING_UNKNOWN, NUMBERING_NATIVE, NUMBERING_UR };
enum numbering runtime_numbering(const struct backend *backend, int32_t code);

ur_result_t runtime_forward_log(ur_logger_level_t level);

#endif
