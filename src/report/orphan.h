/* What a program does with a failure when the tool is out of reach, as it is for a daemon. */
#ifndef REPORT_ORPHAN_H
#define REPORT_ORPHAN_H

#include <urlast/urlast.h>

void orphan_start(void);
void orphan_print(const ur_record_t *record);

#endif
