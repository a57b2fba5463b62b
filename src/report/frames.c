#include "frames.h"

#include "base/hash.h"
#include "base/peek.h"
#include "identity.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <unwind.h>

static char program_path[PATH_MAX];
static uint64_t program_identity;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct frames *frames = data;
    uintptr_t address = _Unwind_GetIP(context);

    if (address)
        frames->return_addresses[frames->count++] = address;
    return frames->count < REPORT_MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Not backtrace(3): a sanitizer intercepts that, and adds a frame that seems to be the program's.
 */
void frames_capture(struct frames *frames)
{
    frames->count = 0;
    _Unwind_Backtrace(add_frame, frames);
}

void frames_start(void)
{
    uintptr_t headers = getauxval(AT_PHDR);
    struct frames unused;

    if (readlink("/proc/self/exe", program_path, sizeof program_path - 1) < 0)
        program_path[0] = '\0';
    program_identity = identity_of((void *)(headers - headers % IDENTITY_PAGE_SIZE)).hash;
    /* The first unwinding binds the unwinder's symbols, which takes much more stack. */
    frames_capture(&unused);
}

/* Not dladdr, which waits for any dlopen that is in progress. */
static bool find_module(uintptr_t return_address, struct dl_find_object *found)
{
    return _dl_find_object((void *)(return_address - 1), found) == 0;
}

static bool is_program(const struct dl_find_object *module)
{
    return !module->dlfo_link_map->l_name[0];
}

static uint64_t identity_of_module(const struct dl_find_object *module)
{
    /* For the program, the C library may give the start of one segment and not of the file. */
    if (is_program(module))
        return program_identity;
    return (uintptr_t)module->dlfo_map_start % IDENTITY_PAGE_SIZE == 0
               ? identity_of(module->dlfo_map_start).hash
               : 0;
}

uint64_t frames_hash(const struct frames *frames)
{
    uint64_t hash =
        hash_bytes(0, frames->return_addresses, frames->count * sizeof *frames->return_addresses);
    struct dl_find_object module;
    const struct link_map *previous = NULL;

    for (size_t i = 0; i < frames->count; i++)
        if (find_module(frames->return_addresses[i], &module) && module.dlfo_link_map != previous) {
            previous = module.dlfo_link_map;
            hash = hash_string(hash_number(hash, identity_of_module(&module)), previous->l_name);
        }
    return hash;
}

const char *frames_locate(uintptr_t return_address, struct report_frame *frame)
{
    struct dl_find_object module;

    *frame = (struct report_frame){.offset = return_address - 1};
    if (!find_module(return_address, &module))
        return "";
    frame->offset -= module.dlfo_link_map->l_addr;
    frame->identity = identity_of_module(&module);
    return is_program(&module) ? program_path : module.dlfo_link_map->l_name;
}

bool frames_module(uintptr_t return_address, struct dl_phdr_info *module)
{
    struct dl_find_object found;

    if (!find_module(return_address, &found))
        return false;
    *module = (struct dl_phdr_info){.dlpi_addr = found.dlfo_link_map->l_addr,
                                    .dlpi_name = found.dlfo_link_map->l_name,
                                    .dlpi_phdr = (const void *)getauxval(AT_PHDR),
                                    .dlpi_phnum = (ElfW(Half))getauxval(AT_PHNUM)};
    if (is_program(&found))
        return true;

    ElfW(Ehdr) header;

    /* Only the first page of the file is sure to be mapped where the module starts. */
    if (!peek(&header, found.dlfo_map_start, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phoff + header.e_phnum * sizeof(ElfW(Phdr)) > IDENTITY_PAGE_SIZE)
        return false;
    module->dlpi_phdr = (const void *)((const char *)found.dlfo_map_start + header.e_phoff);
    module->dlpi_phnum = header.e_phnum;
    return true;
}
