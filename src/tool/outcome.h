/* Judges how a program coped with an injected failure, against how it ran without one. */
#ifndef TOOL_OUTCOME_H
#define TOOL_OUTCOME_H

#include "failure.h"
#include "trial.h"

/* Worst first. */
enum outcome {
    OUTCOME_WRONG_OUTPUT,
    OUTCOME_CRASHED,
    OUTCOME_HUNG,
    OUTCOME_IGNORED,
    OUTCOME_REPORTED,
    OUTCOME_UNREACHED,
    OUTCOMES
};

/* The listeners for clean runs and for the others. */
void outcome_learn_line(int stream, const char *line, size_t length);
void outcome_end_clean_run(void);
void outcome_hear_line(int stream, const char *line, size_t length);
void outcome_note_injection(const struct failure *failure);

/* Returns the signal that the program, or a program that its shell ran, crashed with, or 0. */
int outcome_crash_signal(const struct trial *trial);
/* Judges what was heard since the last call. The caller frees `*detail`. */
enum outcome outcome_judge(const struct trial *clean, const struct trial *trial, char **detail);
/* Judges the same trial against all the clean runs so far. */
enum outcome outcome_judge_again(char **detail);
const char *outcome_name(enum outcome outcome);

#endif
