/* Clang's offload bundle, as its documentation lays it out: a magic string, a count, and then the
 * place and the name of each code object. */
#include "gpu/device_code.h"

#include <stdio.h>

enum { MAGIC_SIZE = 24, LONGEST_NAME = 127, MOST_ENTRIES = 4096 };

struct entry {
    uint64_t offset, size, name_length;
};

/* A name is "KIND-TRIPLE-TARGET", such as "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-". */
static void read_entry(struct device_code *code, const char *name, struct bytes object)
{
    const char *processor = strstr(name, "-gfx");
    struct target target = {0};

    if (strncmp(name, "host-", strlen("host-")) == 0)
        return;
    snprintf(target.name, sizeof target.name, "%.*s", (int)sizeof target.name - 1,
             processor ? processor + 1 : name);
    device_code_add_target(code, &target);
    if (!code->kernels)
        code_elf_read(code, object, true);
}

void bundle_read(struct device_code *code, struct bytes image)
{
    uint64_t count, at = MAGIC_SIZE + sizeof count;

    code->format = CODE_BUNDLE;
    code->is_cut_short = !bytes_read(image, MAGIC_SIZE, &count, sizeof count);
    code->is_partial = count > MOST_ENTRIES;
    for (uint64_t i = 0; i < count && i < MOST_ENTRIES; i++) {
        char name[LONGEST_NAME + 1] = "";
        struct entry entry;

        if (!bytes_read(image, at, &entry, sizeof entry) || entry.name_length > LONGEST_NAME ||
            !bytes_read(image, at + sizeof entry, name, entry.name_length)) {
            code->is_cut_short = true;
            return;
        }

        struct bytes object = bytes_part(image, entry.offset, entry.size);

        code->is_cut_short |= object.size != entry.size;
        read_entry(code, name, object);
        at += sizeof entry + entry.name_length;
    }
}
