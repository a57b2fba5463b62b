/* A program to sweep. It makes one call, and prints argv[1] if that succeeds and argv[2] if it
 * fails. In those, '|' ends a line, '#' is the process id, '@' is a word made from it, '~' is 2,000
 * dots, and '!' sends the rest of the line to standard error. */
#include <stdio.h>
#include <unistd.h>
#include <urlast/mock.h>

int main(int argc, char **argv)
{
    ur_adapter_handle_t mock;
    ur_platform_handle_t platform;
    FILE *out = stdout;

    if (argc != 3 || urFindAdapter("mock", &mock) || urGetPlatforms(mock, 1, &platform, NULL))
        return 2;
    for (const char *next = argv[urCallMock(platform) ? 2 : 1]; *next; next++) {
        if (*next == '|')
            fputc('\n', out);
        else if (*next == '#')
            fprintf(out, "%d", getpid());
        else if (*next == '@')
            for (pid_t rest = getpid(); rest > 0; rest /= 10)
                fputc('g' + rest % 10, out);
        else if (*next == '~')
            for (int i = 0; i < 2000; i++)
                fputc('.', out);
        else if (*next != '!')
            fputc(*next, out);
        if (*next == '!' || *next == '|')
            out = *next == '!' ? stderr : stdout;
    }
    return 0;
}
