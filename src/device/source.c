/* The device headers as text. The build joins them into the files named here. */
#include <urlast/device.h>

#define EMBED(name, file) \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" JOINED_FOLDER "/" file "\"\n" \
            ".byte 0\n.popsection"); \
    extern __attribute__((visibility("hidden"))) \
    const char name[] /* NOLINT(bugprone-macro-parentheses) */

EMBED(log_source, "log.txt");
EMBED(itt_source, "itt.txt");

const char *urGetDeviceSource(void)
{
    return log_source;
}

const char *urGetIttSource(void)
{
    return itt_source;
}
