#include "proc.h"

#include "output.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *proc_read(pid_t pid, const char *name, size_t *size)
{
    char *path = output_format("/proc/%d/%s", pid, name), *text, part[4096];
    FILE *file = fopen(path, "re"), *copy = output_need(open_memstream(&text, size));

    for (size_t got; file && (got = fread(part, 1, sizeof part, file)) > 0;)
        fwrite(part, 1, got, copy);
    if (file)
        fclose(file);
    fclose(copy);
    free(path);
    return output_need(text);
}

bool proc_file_holds(pid_t pid, const char *name, const char *text)
{
    size_t size;
    char *contents = proc_read(pid, name, &size);
    bool holds = memmem(contents, size, text, strlen(text));

    free(contents);
    return holds;
}

unsigned long long proc_stat(pid_t pid, enum proc_stat_field field)
{
    size_t size;
    char *line = proc_read(pid, "stat", &size);
    /* The second field is a name in brackets, which may hold anything. */
    const char *next = strrchr(line, ')');

    for (unsigned passed = 2; next && passed < field; passed++)
        next = strchr(next + 1, ' ');

    unsigned long long value = next ? strtoull(next, NULL, 10) : 0;

    free(line);
    return value;
}

pid_t proc_find(bool (*test)(pid_t pid))
{
    DIR *processes = opendir("/proc");
    pid_t found = 0;

    for (const struct dirent *entry; processes && !found && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

        if (pid > 0 && pid != getpid() && test(pid))
            found = pid;
    }
    if (processes)
        closedir(processes);
    return found;
}
