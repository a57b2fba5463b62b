/* Reading CPython's objects without calling the interpreter, and so without the GIL. */
#ifndef REPORT_PYTHON_OBJECTS_H
#define REPORT_PYTHON_OBJECTS_H

#include "python_layout.h"

#include <stddef.h>

struct python_sink {
    void (*write)(void *data, const void *bytes, size_t size);
    void *data;
};

/* Returns 0 if the field cannot be read. */
uintptr_t python_field(const struct python_layout *layout, uintptr_t object,
                       enum python_field field);
/* Returns the line of the instruction at a byte offset in a code object, or 0 if it has none. */
uint32_t python_line(const struct python_layout *layout, uintptr_t code, uintptr_t offset);
/* Writes a str as UTF-8 with a terminator. One that cannot be read is written as empty. */
void python_write_string(const struct python_layout *layout, uintptr_t string,
                         const struct python_sink *sink);

#endif
