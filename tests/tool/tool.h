/* What the tests of urlast(1) share. */
#ifndef TESTS_TOOL_TOOL_H
#define TESTS_TOOL_TOOL_H

#include "support/suite.h"
#include "support/system.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

#define URLAST build_path("bin/urlast")
#define SUBJECT build_path("tests/subject")

/* Runs `urlast run OPTIONS -- subject ACT`. */
struct outcome watch(const char *options, const char *act);
/* Returns "FILE:LINE" for the line of a program in programs/ that has "mark: MARK". */
char *marked_line(const char *file, const char *mark);
/* Returns an array of the objects in a JSON Lines file, which lasts until the next call. */
json_t *read_json_lines(const char *path);
const char *json_text(const json_t *object, const char *key);

/* A command that leads a process group, with pipes for its input and output. */
struct job {
    pid_t pid;
    FILE *in, *out;
};

struct job job_start(const char *command);
char *job_read_line(const struct job *job);
/* Ends the job's input and returns the rest of its output. */
char *job_finish(const struct job *job);
/* Waits until the job ends or stops, and returns the status from waitpid. */
int job_wait(const struct job *job);

#endif
