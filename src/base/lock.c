#include "base/lock.h"

THREAD_LOCAL unsigned locks_held_for_fork;
