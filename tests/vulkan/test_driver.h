/* A Vulkan driver that does no work, for the failures that lavapipe never gives. */
#ifndef TESTS_VULKAN_TEST_DRIVER_H
#define TESTS_VULKAN_TEST_DRIVER_H

/* While this is set to "COMMAND CODE", that command gives that code. */
#define TEST_DRIVER_RESULT "TEST_DRIVER_RESULT"

/* Memory type 0 is on the device, and type 1 is host-visible. Each has a heap to itself. */
enum { TEST_HEAP = 1 << 30, TEST_BUDGET = 1 << 29, TEST_ALLOCATIONS = 4, TEST_EXTENT = 1024 };

#endif
