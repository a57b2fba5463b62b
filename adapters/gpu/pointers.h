/* What a pointer that the program gave points to. */
#ifndef ADAPTERS_GPU_POINTERS_H
#define ADAPTERS_GPU_POINTERS_H

#include "gpu/ledger.h"

/* What a call needs of a pointer. */
enum side { SIDE_ANY, SIDE_HOST, SIDE_DEVICE };

/* As ledger_fate_of_address, but the backend is asked about an address that urlast has no living
 * allocation for. An allocation that only it knows has no `made`. */
struct fate pointer_fate(struct why *why, const void *pointer);

/* For `size` bytes that the call reads or writes. */
void check_pointer(struct why *why, const char *name, const void *pointer, size_t size,
                   enum side side);
/* Offers `code` for a pointer that is in no living allocation. */
void blame_missing_allocation(struct why *why, int64_t code, const char *name, const void *pointer,
                              const struct fate *fate);

/* Appends "4096 bytes of device memory from cuMemAlloc at SITE". */
void tell_allocation(struct why *why, struct text *text, const struct fate *fate);
/* Adds to the finding where its allocation came from. */
void tell_origin(struct why *why, const struct fate *fate);
/* Such as "on the host's heap". NULL where the process's memory map says nothing of use. */
const char *as_host_region(struct why *why, uint64_t address);

#endif
