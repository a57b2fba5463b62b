#include "gpu/targets.h"

#include "base/span.h"

#include <stdlib.h>
#include <string.h>

unsigned target_number(const char *name)
{
    bool is_nvidia = strncmp(name, "sm_", 3) == 0 || strncmp(name, "compute_", 8) == 0;

    return is_nvidia ? (unsigned)strtoul(strchr(name, '_') + 1, NULL, 10) : 0;
}

/* Machine code runs on later GPUs of its major version, and PTX on all later ones. An 'f' keeps PTX
 * to the major version too, and an 'a' keeps both to the one architecture. */
static bool runs_on_nvidia(const struct target *target, unsigned gpu)
{
    unsigned built = target_number(target->name);
    char variant = target->name[strlen(target->name) - 1];

    if (variant == 'a')
        return built == gpu;
    return built <= gpu && (built / 10 == gpu / 10 || (target->ptx_version && variant != 'f'));
}

/* "gfx10-3-generic" stands for processors that begin with "gfx103". */
static bool is_same_processor(struct span built, struct span gpu)
{
    const char *generic = memmem(built.start, built.length, "-generic", strlen("-generic"));
    size_t matched = 0;

    if (!generic)
        return built.length == gpu.length && memcmp(built.start, gpu.start, gpu.length) == 0;
    for (const char *letter = built.start; letter < generic; letter++)
        if (*letter != '-' && (matched == gpu.length || *letter != gpu.start[matched++]))
            return false;
    return true;
}

/* Code that names a feature, such as "xnack-", needs a GPU that has it set the same way. */
static bool runs_on_amd(const char *name, const char *gpu)
{
    struct span built = span_of(name), has = span_of(gpu);

    if (!is_same_processor(span_split(&built, ':'), span_split(&has, ':')))
        return false;
    while (built.length) {
        struct span feature = span_split(&built, ':');

        if (!memmem(has.start, has.length, feature.start, feature.length))
            return false;
    }
    return true;
}

bool target_may_run_on(const struct target *target, const char *gpu)
{
    if (target_number(target->name))
        return runs_on_nvidia(target, target_number(gpu));
    return strncmp(target->name, "gfx", 3) != 0 || runs_on_amd(target->name, gpu);
}

int ptx_first_cuda(unsigned ptx_version)
{
    unsigned major = ptx_version / 10, minor = ptx_version % 10;

    /* CUDA 12.6 brought no new PTX. */
    if (major == 8 && minor >= 6)
        minor++;
    return major < 7 ? 0 : (int)((major + 4) * 1000 + minor * 10);
}
