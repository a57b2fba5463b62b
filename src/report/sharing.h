/* Putting the process's flight record where urlast(1) can read it. */
#ifndef REPORT_SHARING_H
#define REPORT_SHARING_H

#include "address.h"

void sharing_start(const struct address *address);

#endif
