#include "mentions.h"

#include "output.h"
#include "ownership.h"
#include "stack.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char lead[] = " at ", offset_lead[] = "+0x";

/* Only a module that is on the failure's stack has an identity to check its file against. */
static const struct frame *find_module(const struct failure *failure, const char *text)
{
    for (const struct frame *frame = failure->frames;
         frame < failure->frames + failure->frame_count; frame++) {
        size_t length = strlen(frame->module);

        if (length > 0 && strncmp(text, frame->module, length) == 0 &&
            strncmp(text + length, offset_lead, strlen(offset_lead)) == 0 &&
            isxdigit((unsigned char)text[length + strlen(offset_lead)]))
            return frame;
    }
    return NULL;
}

/* Returns the end of the mention at `text` if it printed a place for it, and otherwise `text`. */
static const char *print_place(FILE *out, const struct failure *failure, const char *text)
{
    const struct frame *module = find_module(failure, text);

    if (!module)
        return text;

    struct failure alone = {.record.file = "", .pid = failure->pid, .frame_count = 1};
    struct stack stack;
    char *end;

    alone.frames[0] = *module;
    alone.frames[0].offset = strtoull(text + strlen(module->module) + 1, &end, 16);
    stack_read(&stack, &alone, false);
    if (stack.count == 0 || !*stack.places->file || ownership_is_installed(stack.places) ||
        ownership_is_launch_stub(stack.places))
        return text;

    char *place = stack_describe(stack.places);

    fputs(place, out);
    free(place);
    return end;
}

const char *mentions_resolve(const struct failure *failure, size_t *length)
{
    const char *next = failure->record.message, *end = next + failure->record.message_length;
    static char *resolved;

    free(resolved);

    FILE *out = output_need(open_memstream(&resolved, length));

    for (const char *found; (found = memmem(next, (size_t)(end - next), lead, strlen(lead)));) {
        found += strlen(lead);
        fwrite(next, 1, (size_t)(found - next), out);
        next = print_place(out, failure, found);
    }
    fwrite(next, 1, (size_t)(end - next), out);
    fclose(out);
    return output_need(resolved);
}
