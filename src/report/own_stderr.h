/* Printing a failure on the program's own standard error, when the tool cannot show it. */
#ifndef REPORT_OWN_STDERR_H
#define REPORT_OWN_STDERR_H

#include <urlast/urlast.h>

void own_stderr_start(void);
/* `remark` follows the message. */
void own_stderr_print(const ur_record_t *record, const char *remark);

#endif
