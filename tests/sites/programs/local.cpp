#include "helpers.h"

int main()
{
    struct Local {
        [[gnu::noinline]] static int work()
        {
            helper(); // mark: local
            return 0;
        }
    };

    return Local::work();
}
