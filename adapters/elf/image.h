/* Reading and patching the dynamic tables of a loaded ELF object. */
#ifndef ADAPTERS_ELF_IMAGE_H
#define ADAPTERS_ELF_IMAGE_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

typedef ElfW(Sym) image_symbol;
typedef ElfW(Phdr) image_segment;

/* It lasts as long as the object stays loaded. */
struct image {
    const char *path;   /* "" for the program itself */
    const char *soname; /* "" if it has none */
    uintptr_t base, start, end;
    const image_segment *segments;
    size_t segment_count;
    image_symbol *symbols;
    const char *strings;
    const uint16_t *versions;
    const uint32_t *hash, *gnu_hash;
    struct {
        const ElfW(Rela) * entries;
        size_t count;
    } relocations[2];
};

/* Returns false for an object with no dynamic symbols. */
bool image_read(struct image *image, const struct dl_phdr_info *object);

static inline bool image_holds(const struct image *image, const void *address)
{
    return (uintptr_t)address >= image->start && (uintptr_t)address < image->end;
}

/* Whether `path` names the library `stem` in any version: "libcudart" matches "libcudart.so.13",
 * and "libcudart-1a2b3c.so.12" from a Python wheel. The stem ends at `length`. */
bool image_path_matches(const char *path, const char *stem, size_t length);
/* The same for the object's path or its soname. */
bool image_matches(const struct image *image, const char *stem, size_t length);

size_t image_count_symbols(const struct image *image);
bool image_defines_function(const image_symbol *symbol);
/* Whether a look-up that names no version finds this symbol. */
bool image_is_default_version(const struct image *image, const image_symbol *symbol);
/* The address of a function that the object itself defines, or NULL. */
void *image_find_function(const struct image *image, const char *name);
/* Whether the text is in the first 32 MiB of one of the object's read-only segments. */
bool image_has_text(const struct image *image, const char *text);

/* Visits each relocation that names a symbol, with the place that it fills in. */
void image_visit_references(const struct image *image,
                            void (*visit)(const struct image *, uint32_t type, const char *symbol,
                                          void **place));

/* Makes a part of one segment writable, or gives it back its protection. Returns 0 or an errno. */
int image_set_writable(const struct image *image, void *address, size_t size, bool writable);

#endif
