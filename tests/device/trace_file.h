/* Reads back a trace, and checks what a viewer needs of it. */
#ifndef TESTS_DEVICE_TRACE_FILE_H
#define TESTS_DEVICE_TRACE_FILE_H

/* Returns a line for each entry, "TRACK: PHASE NAME ARGS", with the track by its name and the
 * arguments as compact JSON. Fails the test unless the file is JSON, each event lies in a span on a
 * named track, each span ends, and time on a track only goes forward. */
char *trace_file_summary(const char *path);

#endif
