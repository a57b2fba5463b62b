/* The latest failures that adapters caught, on all threads. */
#ifndef RECORDS_JOURNAL_H
#define RECORDS_JOURNAL_H

#include "base/base.h"

/* Returns the journal's end after the addition. Does not change errno. */
uint64_t journal_add(const ur_record_t *record);
uint64_t journal_end(void);
/* As urReadJournal. Returns false, and changes nothing, if memory ran out. */
bool journal_read(uint64_t *cursor, const ur_record_t **snapshot, uint64_t *dropped);

#endif
