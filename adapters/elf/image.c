#include "elf/image.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* glibc has already added the base, unless the dynamic section is read-only. */
static void *address_in(const struct image *image, uintptr_t value)
{
    return (void *)(value < image->start ? value + image->base : value);
}

static void read_dynamic_section(struct image *image, const ElfW(Dyn) * entry)
{
    size_t relative = 0, soname = 0;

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
        case DT_SONAME:
            soname = entry->d_un.d_val;
            break;
        case DT_VERSYM:
            image->versions = address;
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
    if (image->strings)
        image->soname = image->strings + soname;
    /* Relative relocations come first and name no symbol. A large library has millions. */
    if (relative > 0 && relative <= image->relocations[0].count) {
        image->relocations[0].entries += relative;
        image->relocations[0].count -= relative;
    }
}

bool image_read(struct image *image, const struct dl_phdr_info *object)
{
    uintptr_t dynamic = 0;

    *image = (struct image){.path = object->dlpi_name,
                            .soname = "",
                            .base = object->dlpi_addr,
                            .start = UINTPTR_MAX,
                            .segments = object->dlpi_phdr,
                            .segment_count = object->dlpi_phnum};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const image_segment *segment = &object->dlpi_phdr[i];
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

bool image_path_matches(const char *path, const char *stem, size_t length)
{
    const char *name = basename(path);

    if (strncmp(name, stem, length) != 0)
        return false;
    name += length;
    if (*name == '-')
        name += 1 + strspn(name + 1, "0123456789abcdef");
    return strncmp(name, ".so", 3) == 0;
}

bool image_matches(const struct image *image, const char *stem, size_t length)
{
    return image_path_matches(image->path, stem, length) ||
           image_path_matches(image->soname, stem, length);
}

/* The parts of a DT_GNU_HASH table. A bucket holds the index of its first symbol, and the low bit
 * of a chain's entry marks the bucket's last. */
struct gnu_table {
    uint32_t bucket_count, first_hashed;
    const uint32_t *buckets, *chains;
};

static struct gnu_table gnu_table_of(const struct image *image)
{
    const uint32_t *words = image->gnu_hash;
    const uint32_t *buckets = words + 4 + words[2] * (sizeof(ElfW(Addr)) / sizeof *words);

    return (struct gnu_table){words[0], words[1], buckets, buckets + words[0]};
}

/* ELF stores no count of symbols, but the last chain of the hash table ends at the last one. */
size_t image_count_symbols(const struct image *image)
{
    if (!image->gnu_hash)
        return image->hash ? image->hash[1] : 0;

    struct gnu_table table = gnu_table_of(image);
    uint32_t last = 0;

    for (uint32_t i = 0; i < table.bucket_count; i++)
        last = table.buckets[i] > last ? table.buckets[i] : last;
    if (last < table.first_hashed)
        return table.first_hashed;
    while (!(table.chains[last - table.first_hashed] & 1))
        last++;
    return (size_t)last + 1;
}

bool image_defines_function(const image_symbol *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

bool image_is_default_version(const struct image *image, const image_symbol *symbol)
{
    const uint16_t hidden = 0x8000;

    return !image->versions || !(image->versions[symbol - image->symbols] & hidden);
}

/* Gives the symbols that may have the name. Without a GNU hash table that is all of them. */
static void find_candidates(const struct image *image, const char *name, size_t *first, size_t *end)
{
    *first = *end = 0;
    if (!image->gnu_hash) {
        *end = image_count_symbols(image);
        return;
    }

    struct gnu_table table = gnu_table_of(image);
    uint32_t hash = 5381;

    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    *first = *end = table.bucket_count ? table.buckets[hash % table.bucket_count] : 0;
    while (*first && !(table.chains[(*end)++ - table.first_hashed] & 1))
        continue;
}

void *image_find_function(const struct image *image, const char *name)
{
    size_t first, end;

    find_candidates(image, name, &first, &end);
    for (const image_symbol *symbol = image->symbols + first; symbol < image->symbols + end;
         symbol++)
        if (image_defines_function(symbol) && image_is_default_version(image, symbol) &&
            strcmp(image->strings + symbol->st_name, name) == 0)
            return (void *)(image->base + symbol->st_value);
    return NULL;
}

/* Not memmem, which a sanitizer would check against the gaps that it leaves between variables. */
__attribute__((no_sanitize("address"))) static bool has_text(const char *start, size_t size,
                                                             const char *text)
{
    for (size_t at = 0, length = strlen(text); at + length <= size; at++) {
        size_t same = 0;

        while (same < length && start[at + same] == text[same])
            same++;
        if (same == length)
            return true;
    }
    return false;
}

bool image_has_text(const struct image *image, const char *text)
{
    const size_t most = (size_t)32 << 20;

    /* Last first, because code comes before constants and is larger. */
    for (size_t i = image->segment_count; i-- > 0;) {
        const image_segment *segment = &image->segments[i];

        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
            has_text((const char *)(image->base + segment->p_vaddr),
                     segment->p_filesz < most ? segment->p_filesz : most, text))
            return true;
    }
    return false;
}

void image_visit_references(const struct image *image,
                            void (*visit)(const struct image *, uint32_t type, const char *symbol,
                                          void **place))
{
    for (size_t table = 0; table < 2; table++) {
        for (size_t i = 0; i < image->relocations[table].count; i++) {
            const ElfW(Rela) *entry = &image->relocations[table].entries[i];
            uint64_t symbol = ELF64_R_SYM(entry->r_info);

            if (symbol)
                visit(image, (uint32_t)ELF64_R_TYPE(entry->r_info),
                      image->strings + image->symbols[symbol].st_name,
                      (void **)(image->base + entry->r_offset));
        }
    }
}

static int protection_at(const struct image *image, uintptr_t address, uintptr_t page_mask)
{
    int protection = PROT_READ;
    bool sealed = false;

    for (size_t i = 0; i < image->segment_count; i++) {
        const image_segment *segment = &image->segments[i];
        uintptr_t start = image->base + segment->p_vaddr;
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
