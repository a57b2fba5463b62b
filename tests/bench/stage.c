#include "stage.h"

#include <stdlib.h>

ur_adapter_link_t stage = {.log_level = UR_LOGGER_LEVEL_QUIET};
ur_platform_handle_t platform;

void stage_start(void)
{
    static const ur_code_t codes[] = {{-54, "BENCH_INVALID_SIZE", FAILED, "the size is wrong"}};
    static const ur_code_set_t set = {
        .name = "bench", .call_prefix = "bench", .codes = codes, .count = 1};
    static const ur_adapter_ops_t ops = {.abi = UR_ADAPTER_ABI,
                                         .size = sizeof ops,
                                         .name = "bench",
                                         .link = &stage,
                                         .code_sets = &set,
                                         .code_set_count = 1};

    platform = malloc(64);
    if (urAttachAdapter(&ops) || stage.loader->add_platform(stage.adapter, platform, "Bench")) {
        fprintf(stderr, "%s\n", urGetLoaderError());
        exit(EXIT_FAILURE);
    }
}

const char *stage_text(size_t length)
{
    char *text = calloc(length + 1, 1);

    if (!text)
        abort();
    for (size_t i = 0; i < length; i++)
        text[i] = LITERAL[i % (sizeof LITERAL - 1)];
    return text;
}
