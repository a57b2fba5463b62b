#include "loader/refresh.h"

#include "base/thread_state.h"

void refresh_slots(uint32_t slots, ur_platform_handle_t platform)
{
    KEEP_ERRNO;
    const struct refresh *outer = this_thread.refresh;
    uint32_t running = outer ? outer->slots : 0;

    for (slots &= ~running; slots; slots &= slots - 1) {
        unsigned slot = (unsigned)__builtin_ctz(slots);
        struct refresh inner = {running | 1U << slot, platform};

        this_thread.refresh = &inner;
        adapters[slot].ops.refresh(platform);
        this_thread.refresh = outer;
    }
}
