#include "helpers.h"

void fail(int code);

static void ordinary(void)
{
    urSetThreadLastResult(UR_RESULT_ERROR_INVALID_SIZE, "in a function"); // mark: ordinary
}

int main(void)
{
    helper(); // mark: first
    helper(); // mark: second
    ordinary();
    fail(3); // mark: library
    fail(3); // mark: again
    return 0;
}
