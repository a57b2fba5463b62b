#include "base/thread_state.h"

THREAD_LOCAL struct thread_state this_thread;
