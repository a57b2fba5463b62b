/* Opening the libraries that go with the core. */
#ifndef LOADER_LIBRARY_H
#define LOADER_LIBRARY_H

#include "base/base.h"

/* dlopen, which on failure sets the loader's error and returns NULL. */
void *library_open(const char *path);

#endif
