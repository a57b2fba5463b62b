#include "tool.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct outcome watch(const char *options, const char *act)
{
    return run("exec %s run %s -- %s %s", URLAST, options, SUBJECT, act);
}

char *marked_line(const char *file, const char *mark)
{
    char *path = format("tests/tool/programs/%s", file), *source = read_file(path);
    char *found = strstr(source, format("mark: %s", mark));

    ck_assert_ptr_nonnull(found);
    *found = '\0';
    return format("%s:%zu", path, count_of(source, "\n") + 1);
}

json_t *read_json_lines(const char *path)
{
    static json_t *objects;
    char *text = read_file(path);
    json_error_t error;

    json_decref(objects);
    objects = json_array();
    for (char *end; (end = strchr(text, '\n')); text = end + 1) {
        json_t *object = json_loadb(text, (size_t)(end - text), JSON_ALLOW_NUL, &error);

        ck_assert_msg(json_is_object(object), "bad JSON: %s", error.text);
        json_array_append_new(objects, object);
    }
    ck_assert_str_eq(text, "");
    return objects;
}

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

struct job job_start(const char *command)
{
    int in[2], out[2];

    ck_assert(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0);

    pid_t pid = fork();

    if (pid == 0) {
        setpgid(0, 0);
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", format("exec %s", command), (char *)NULL);
        abort();
    }
    ck_assert_int_gt(pid, 0);
    close(in[0]);
    close(out[1]);
    return (struct job){pid, fdopen(in[1], "w"), fdopen(out[0], "r")};
}

static char *read_until(const struct job *job, int delimiter)
{
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, delimiter, job->out);

    keep(text);
    return length > 0 ? text : format("%s", "");
}

char *job_read_line(const struct job *job)
{
    return read_until(job, '\n');
}

char *job_finish(const struct job *job)
{
    fclose(job->in);
    return read_until(job, '\0');
}

int job_wait(const struct job *job)
{
    int status;

    ck_assert_int_eq(waitpid(job->pid, &status, WUNTRACED), job->pid);
    return status;
}
