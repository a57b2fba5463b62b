/* Checking an adapter's table, and attaching it. */
#ifndef LOADER_ATTACH_H
#define LOADER_ATTACH_H

#include <urlast/adapter.h>

/* `origin` names the adapter in an error. */
ur_result_t attach_check_abi(const ur_adapter_ops_t *ops, const char *origin);

#endif
