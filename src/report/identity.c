#include "identity.h"

#include "base/hash.h"

#include <link.h>
#include <string.h>

static bool is_in_page(uint64_t offset, uint64_t size)
{
    return offset <= IDENTITY_PAGE_SIZE && size <= IDENTITY_PAGE_SIZE - offset;
}

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

static bool holds_build_id(const char *notes, size_t size)
{
    ElfW(Nhdr) note;

    for (size_t at = 0; at + sizeof note <= size;
         at += sizeof note + padded(note.n_namesz) + padded(note.n_descsz)) {
        memcpy(&note, notes + at, sizeof note);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU)
            return true;
    }
    return false;
}

struct identity identity_of(const void *first_page)
{
    const char *page = first_page;
    struct identity identity = {0};
    ElfW(Ehdr) file;
    ElfW(Phdr) segment;

    memcpy(&file, page, sizeof file);
    if (memcmp(file.e_ident, ELFMAG, SELFMAG) != 0)
        return identity;
    identity.hash = hash_bytes(0, &file, sizeof file);
    for (size_t i = 0; i < file.e_phnum && is_in_page(file.e_phoff, (i + 1) * sizeof segment);
         i++) {
        memcpy(&segment, page + file.e_phoff + i * sizeof segment, sizeof segment);
        identity.hash = hash_number(identity.hash, segment.p_memsz);
        if (segment.p_type == PT_NOTE && is_in_page(segment.p_offset, segment.p_filesz)) {
            identity.hash = hash_bytes(identity.hash, page + segment.p_offset, segment.p_filesz);
            identity.has_build_id |= holds_build_id(page + segment.p_offset, segment.p_filesz);
        }
    }
    return identity;
}
