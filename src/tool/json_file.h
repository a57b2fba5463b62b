/* The file of --json, which several runs may share, as the ranks of an MPI job do. */
#ifndef TOOL_JSON_FILE_H
#define TOOL_JSON_FILE_H

#include <stdbool.h>

/* Empties the file unless another run has it open. Ends the tool if it cannot be opened. */
void json_file_open(const char *pattern);
bool json_file_is_open(void);
bool json_file_is_standard_output(void);
/* Appends a line whole. After a failure, which it reports, the file is closed. */
void json_file_write(const char *line);
bool json_file_has_failed(void);
/* Closes the file if it is a pipe that was the tool's output, whose reader waits for its end. */
void json_file_leave_pipeline(void);

#endif
