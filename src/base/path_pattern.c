#include "base/path_pattern.h"

#include <limits.h>
#include <unistd.h>

void path_pattern_expand(struct text *path, const char *pattern)
{
    char host[HOST_NAME_MAX + 1] = "";

    gethostname(host, sizeof host - 1);
    for (const char *next = pattern; *next; next++) {
        bool placeholder = next[0] == '%' && next[1] && strchr("ph%", next[1]);

        next += placeholder;
        if (placeholder && *next == 'p')
            text_append_format(path, "%d", (int)getpid());
        else if (placeholder && *next == 'h')
            text_append_string(path, host);
        else
            text_append(path, next, 1);
    }
}

void path_pattern_make_absolute(struct text *absolute, struct span pattern)
{
    char *folder = pattern.length && pattern.start[0] == '/' ? NULL : getcwd(NULL, 0);

    if (folder) {
        for (const char *next = folder; *next; next++)
            text_append(absolute, *next == '%' ? "%%" : next, *next == '%' ? 2 : 1);
        text_append_string(absolute, "/");
        free(folder);
    }
    text_append(absolute, pattern.start, pattern.length);
}
