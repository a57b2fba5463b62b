/* Saying that a backend is in use where urlast cannot see its failures, so that silence does not
 * pass for having none.
 *
 * The symbol hook calls these in processes that have no core, and between vfork and exec. So they
 * need only the C library, allocate nothing, take no lock, keep errno and need little stack. */
#ifndef REPORT_UNSEEN_H
#define REPORT_UNSEEN_H

/* `channel` is the value of URLAST_REPORT, or NULL where no urlast(1) is watching; the line then
 * goes to standard error. `reason` completes "BACKEND is not watched: ". */
void unseen_report(const char *channel, const char *backend, const char *reason);

/* The same, but it counts only if this process does not withdraw it, with the same backend and
 * reason, before it ends. Nothing is said where no urlast(1) is watching. */
void unseen_suspect(const char *channel, const char *backend, const char *reason);
void unseen_withdraw(const char *channel, const char *backend, const char *reason);

#endif
