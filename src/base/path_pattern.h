/* A file name in which %p stands for the process id, %h for the host's name and %% for %. */
#ifndef BASE_PATH_PATTERN_H
#define BASE_PATH_PATTERN_H

#include "base/span.h"
#include "base/text.h"

/* Appends the name that the pattern gives in this process. */
void path_pattern_expand(struct text *path, const char *pattern);
/* Appends the pattern, behind the current folder if it is relative, so that it names the same file
 * after a chdir. */
void path_pattern_make_absolute(struct text *absolute, struct span pattern);

#endif
