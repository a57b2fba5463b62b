/* On a kernel's memory fault, ROCr aborts the process and no call of HIP's returns. But it first
 * tells any handler the address. */
#ifndef ADAPTERS_HIP_MEMORY_FAULT_H
#define ADAPTERS_HIP_MEMORY_FAULT_H

/* Registers a handler, once. A call that uses a device must have succeeded. */
void memory_fault_listen(void);

#endif
