/* NVIDIA's fat binary: a header, and then an entry for each architecture. NVIDIA does not document
 * the layout, so the tests compare what is read here with cuobjdump's list. */
#include "gpu/device_code.h"

#include <stdio.h>

struct header {
    uint32_t magic;
    uint16_t version, size;
    uint64_t entries_size;
};

struct entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size, unused;
    uint16_t ptx_minor, ptx_major;
    uint32_t architecture;
    uint64_t also_unused, flags;
};

enum { KIND_PTX = 1, KIND_CUBIN = 2 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_EXACT = 0x100000, FLAG_FAMILY = 0x200000 };

static void read_entry(struct device_code *code, const struct entry *entry, struct bytes payload)
{
    bool is_ptx = entry->kind == KIND_PTX;
    struct target target = {.ptx_version = is_ptx ? entry->ptx_major * 10U + entry->ptx_minor : 0};

    if (!is_ptx && entry->kind != KIND_CUBIN) {
        code->is_partial = true;
        return;
    }
    snprintf(target.name, sizeof target.name, "%s_%u%s", is_ptx ? "compute" : "sm",
             entry->architecture,
             entry->flags & FLAG_EXACT    ? "a"
             : entry->flags & FLAG_FAMILY ? "f"
                                          : "");
    device_code_add_target(code, &target);
    if (!code->kernels && !(entry->flags & (FLAG_LZ4 | FLAG_ZSTD)))
        (is_ptx ? code_text_read : code_elf_read)(code, payload, true);
}

void fat_binary_read(struct device_code *code, struct bytes image)
{
    struct header header;
    struct entry entry;

    code->format = CODE_FAT_BINARY;
    code->is_cut_short = !bytes_read(image, 0, &header, sizeof header);

    struct bytes entries = bytes_part(image, header.size, header.entries_size);

    for (uint64_t at = 0; at < header.entries_size; at += entry.header_size + entry.payload_size) {
        bytes_read(entries, at, &entry, sizeof entry);

        struct bytes payload = bytes_part(entries, at + entry.header_size, entry.payload_size);

        if (entry.header_size < sizeof entry || payload.size != entry.payload_size) {
            code->is_cut_short = true;
            return;
        }
        read_entry(code, &entry, payload);
    }
}
