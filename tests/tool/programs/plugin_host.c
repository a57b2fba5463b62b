/* Takes its arguments as steps: a library to load in place of the last, "call" to have that library
 * make a call that fails, or "!COMMAND" for the shell. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/mock.h>

typedef int (*caller)(ur_result_t (*call)(ur_platform_handle_t), ur_platform_handle_t platform);

int main(int argc, char **argv)
{
    ur_adapter_handle_t mock;
    ur_platform_handle_t platform;
    void *library = NULL;
    caller work = NULL;

    if (urFindAdapter("mock", &mock) || urGetPlatforms(mock, 1, &platform, NULL))
        abort();
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '!') {
            if (system(argv[i] + 1) != 0)
                abort();
        } else if (work && strcmp(argv[i], "call") == 0) {
            urScriptMockResult(platform, UR_RESULT_ERROR_INVALID_SIZE, 1, "from a plugin");
            work(urCallMock, platform);
        } else {
            if (library)
                dlclose(library);
            library = dlopen(argv[i], RTLD_NOW);
            work = library ? (caller)dlsym(library, "work") : NULL;
        }
    }
    /* A library that has been written over could not run its destructors. */
    _Exit(work ? EXIT_SUCCESS : EXIT_FAILURE);
}
