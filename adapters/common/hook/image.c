#include "common/hook/image.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* glibc has already added the base, unless the dynamic section is read-only. */
static void *address_in(const struct image *image, uintptr_t value)
{
    return (void *)(value < image->start ? value + image->object->dlpi_addr : value);
}

static void read_dynamic_section(struct image *image, const ElfW(Dyn) * entry)
{
    size_t relative = 0;

    for (; entry->d_tag != DT_NULL; entry++) {
        void *address = address_in(image, entry->d_un.d_ptr);
        size_t count = entry->d_un.d_val / sizeof(ElfW(Rela));

        switch (entry->d_tag) {
        case DT_SYMTAB:
            image->symbols = address;
            break;
        case DT_STRTAB:
            image->strings = address;
            break;
        case DT_HASH:
            image->hash = address;
            break;
        case DT_GNU_HASH:
            image->gnu_hash = address;
            break;
        case DT_RELA:
            image->relocations[0].entries = address;
            break;
        case DT_RELASZ:
            image->relocations[0].count = count;
            break;
        case DT_RELACOUNT:
            relative = entry->d_un.d_val;
            break;
        case DT_JMPREL:
            image->relocations[1].entries = address;
            break;
        case DT_PLTRELSZ:
            image->relocations[1].count = count;
            break;
        }
    }
    /* These come first and name no symbol. A large library has millions. */
    if (relative > 0 && relative <= image->relocations[0].count) {
        image->relocations[0].entries += relative;
        image->relocations[0].count -= relative;
    }
}

bool image_read(struct image *image, const struct dl_phdr_info *object)
{
    uintptr_t dynamic = 0;

    *image = (struct image){.object = object, .start = UINTPTR_MAX};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;

        if (segment->p_type == PT_DYNAMIC)
            dynamic = start;
        if (segment->p_type == PT_LOAD && start < image->start)
            image->start = start;
        if (segment->p_type == PT_LOAD && start + segment->p_memsz > image->end)
            image->end = start + segment->p_memsz;
    }
    if (dynamic)
        read_dynamic_section(image, (const void *)dynamic);
    return image->symbols && image->strings;
}

/* ELF stores no count of symbols, but the last chain of the hash table ends at the last one. */
size_t image_count_symbols(const struct image *image)
{
    if (!image->gnu_hash)
        return image->hash ? image->hash[1] : 0;

    uint32_t bucket_count = image->gnu_hash[0], first_hashed = image->gnu_hash[1], last = 0;
    const uint32_t *buckets = image->gnu_hash + 4 + image->gnu_hash[2] * (sizeof(ElfW(Addr)) / 4);
    const uint32_t *chains = buckets + bucket_count;

    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < first_hashed)
        return first_hashed;
    while (!(chains[last - first_hashed] & 1))
        last++;
    return (size_t)last + 1;
}

void image_visit_references(const struct image *image,
                            void (*visit)(const struct image *, const char *symbol, void **place))
{
    for (size_t table = 0; table < 2; table++) {
        for (size_t i = 0; i < image->relocations[table].count; i++) {
            const ElfW(Rela) *entry = &image->relocations[table].entries[i];
            uint64_t info = entry->r_info, type = ELF64_R_TYPE(info);

            if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64)
                visit(image, image->strings + image->symbols[ELF64_R_SYM(info)].st_name,
                      (void **)(image->object->dlpi_addr + entry->r_offset));
        }
    }
}

static int protection_at(const struct image *image, uintptr_t address, uintptr_t page_mask)
{
    int protection = PROT_READ;
    bool sealed = false;

    for (size_t i = 0; i < image->object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &image->object->dlpi_phdr[i];
        uintptr_t start = image->object->dlpi_addr + segment->p_vaddr;
        uintptr_t end = start + segment->p_memsz;

        if (segment->p_type == PT_LOAD && address >= start && address < end)
            protection |= (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                          (segment->p_flags & PF_X ? PROT_EXEC : 0);
        /* The dynamic linker rounds both ends of this range down. */
        if (segment->p_type == PT_GNU_RELRO)
            sealed = address >= (start & page_mask) && address < (end & page_mask);
    }
    return sealed ? PROT_READ : protection;
}

int image_set_writable(const struct image *image, void *address, size_t size, bool writable)
{
    uintptr_t page_mask = ~((uintptr_t)getpagesize() - 1);
    uintptr_t start = (uintptr_t)address & page_mask;
    int protection = protection_at(image, (uintptr_t)address, page_mask);

    if (protection & PROT_WRITE)
        return 0;
    if (writable)
        protection |= PROT_WRITE;
    return mprotect((void *)start, (uintptr_t)address + size - start, protection) == 0 ? 0 : errno;
}
