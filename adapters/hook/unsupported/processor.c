/* For processors with no trampoline. The hook then only says which backends it cannot watch. */
#include "hook/slots/processor.h"

const struct processor processor = {.stubs = NULL};
