/* Telling whether a file is still the module that a program loaded from it. The first page of both
 * is the same, and holds the ELF headers and usually the build ID. */
#ifndef REPORT_IDENTITY_H
#define REPORT_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>

enum { IDENTITY_PAGE_SIZE = 4096 };

struct identity {
    uint64_t hash;     /* 0 if the page does not begin an ELF file */
    bool has_build_id; /* without one, two builds may well have the same hash */
};

/* Accepts any bytes. */
struct identity identity_of(const void *first_page);

#endif
