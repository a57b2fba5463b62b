/* The driver's error log, which came with CUDA 12.9. A failing call writes any number of reasons
 * and then "Returning CODE (NAME) from FUNCTION", on its own thread, before it returns. */
#ifndef ADAPTERS_CUDA_DRIVER_LOG_H
#define ADAPTERS_CUDA_DRIVER_LOG_H

#include "explain/findings.h"

/* The bits of a hooked call's `note`: the driver has logged during it; a failure beneath it is
 * kept.
 */
enum { NOTE_LOGGED = 1, NOTE_BENEATH = 2 };

/* Registers the log callback with the driver in the process, if it has one. A failure that passes
 * no hooked function is then recorded from the log, through `explainer`. */
void driver_log_listen(const struct explainer *explainer);
/* Remarks on what the log says of the failure. */
void driver_log_explain(struct why *why);

#endif
