/* Reading and patching the dynamic tables of a loaded ELF object. */
#ifndef ADAPTERS_COMMON_HOOK_IMAGE_H
#define ADAPTERS_COMMON_HOOK_IMAGE_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

typedef ElfW(Sym) image_symbol;

struct image {
    const struct dl_phdr_info *object;
    uintptr_t start, end;
    image_symbol *symbols;
    const char *strings;
    const uint32_t *hash, *gnu_hash;
    struct {
        const ElfW(Rela) * entries;
        size_t count;
    } relocations[2];
};

/* Returns false for an object with no dynamic symbols. */
bool image_read(struct image *image, const struct dl_phdr_info *object);
size_t image_count_symbols(const struct image *image);
/* Visits each pointer that the dynamic linker fills in with the address of a symbol. */
void image_visit_references(const struct image *image,
                            void (*visit)(const struct image *, const char *symbol, void **place));

/* Makes a part of one segment writable, or gives it back its protection. Returns 0 or an errno. */
int image_set_writable(const struct image *image, void *address, size_t size, bool writable);

#endif
