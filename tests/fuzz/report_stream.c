/* Whatever a program sends, the tool refuses it or gives valid JSON and text with no escapes. */
#include "tool/json.h"
#include "tool/outcome.h"
#include "tool/show.h"
#include "tool/tally.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_json(const struct failure *failure, const struct stack *stack)
{
    char *line = json_line(failure, stack, true);
    json_t *object = json_loads(line, JSON_ALLOW_NUL, NULL);

    if (!json_is_string(json_object_get(object, "message")) || strchr(line, '\n'))
        abort();
    json_decref(object);
    free(line);
}

static void check_text(const struct failure *failure, const struct stack *stack)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    show_failure(out, failure, stack, 0);
    fclose(out);
    if (strlen(text) != length || strpbrk(text, "\033\r\b\a") || strstr(text, "\nurlast"))
        abort();
    free(text);
}

static void receive(const char *packet, size_t size)
{
    struct failure failure = {.pid = getpid()};
    struct stack stack;

    if (!failure_decode(&failure, packet, size))
        return;
    /* Made-up paths would have the fuzzer read whatever files it hit upon. */
    for (size_t i = 0; i < failure.frame_count; i++)
        failure.frames[i].module = *failure.frames[i].module ? "/proc/self/exe" : "";
    stack_read(&stack, &failure, true);
    if (tally_add(&failure, &stack).reply.counter >= REPORT_COUNTERS)
        abort();
    check_json(&failure, &stack);
    check_text(&failure, &stack);
    outcome_note_injection(&failure);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct report_header header;
    char *packet = malloc(size + 1);

    if (!packet)
        abort();
    memcpy(packet, data, size);
    receive(packet, size);
    /* Again with the fields that chance would seldom get right. */
    if (size >= sizeof header) {
        memcpy(&header, packet, sizeof header);
        header.magic = REPORT_MAGIC;
        header.size = (uint32_t)size + 1;
        header.kind %= REPORT_CALL + 1;
        header.frame_count %= REPORT_MOST_FRAMES + 2;
        memcpy(packet, &header, sizeof header);
        packet[size] = '\0';
        receive(packet, size + 1);
    }
    free(packet);
    return 0;
}
