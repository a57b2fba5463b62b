/* The numbering of the old Plugin Interface, for piPluginGetLastError. */
#ifndef RECORDS_PI_NUMBERS_H
#define RECORDS_PI_NUMBERS_H

#include "base/base.h"

/* `native_is_pi` says that the record's native code is one of PI's, wherever PI has that number. */
int32_t pi_number(const ur_record_t *record, bool native_is_pi);

#endif
