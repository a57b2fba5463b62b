/* The machine code that every hooked call passes through, for the System V x86-64 ABI. */
#include "common/hook/engine.h"

#if defined(__x86_64__) && defined(__LP64__)

_Static_assert(offsetof(struct hook_slot, target) == 8 && offsetof(struct hook_slot, gate) == 16 &&
                   offsetof(struct hook_slot, watched) == 24 && sizeof(struct hook_slot) == 152,
               "the trampoline's view of a slot");
_Static_assert(offsetof(struct hook_call, registers) == 128 &&
                   offsetof(struct hook_call, slot) == 176 &&
                   offsetof(struct hook_call, results) == 192 &&
                   offsetof(struct hook_call, vectors) == 208 &&
                   offsetof(struct hook_call, frame_pointer) == 336,
               "the trampoline's view of its frame");
_Static_assert(HOOK_SLOT_COUNT == 4096 && HOOK_STUB_SIZE == 16 && HOOK_CALL == 0 &&
                   HOOK_RETURN == 1,
               "the trampoline's constants");

__asm__(".pushsection .text\n"
        ".set SLOT_TARGET, 8; .set SLOT_GATE, 16; .set SLOT_WATCHED, 24; .set SLOT_SIZE, 152\n"
        ".set REGISTERS, 128; .set SLOT, 176; .set NOTE, 184; .set RESULTS, 192\n"
        ".set VECTORS, 208; .set FRAME, 336\n"

        ".balign 16\n"
        "hook_stubs:\n"
        "  .cfi_startproc\n"
        "  .set stub_number, 0\n"
        "  .rept 4096\n"
        "    endbr64\n"
        "    lea hook_slots + stub_number * SLOT_SIZE(%rip), %r11\n"
        "    jmp *(%r11)\n"
        "    .balign 16\n"
        "    .set stub_number, stub_number + 1\n"
        "  .endr\n"
        "  .cfi_endproc\n"

        ".balign 64\n"
        ".type hook_trampoline, @function\n"
        "hook_trampoline:\n"
        "  .cfi_startproc\n"
        "  endbr64\n"
        "  push %rbp\n"
        "  .cfi_def_cfa_offset 16\n"
        "  .cfi_offset %rbp, -16\n"
        "  mov %rsp, %rbp\n"
        "  .cfi_def_cfa_register %rbp\n"
        "  sub $FRAME, %rsp\n"
        "  mov %rdi, REGISTERS(%rsp); mov %rsi, REGISTERS + 8(%rsp)\n"
        "  mov %rdx, REGISTERS + 16(%rsp); mov %rcx, REGISTERS + 24(%rsp)\n"
        "  mov %r8, REGISTERS + 32(%rsp); mov %r9, REGISTERS + 40(%rsp)\n"
        "  mov %r11, SLOT(%rsp)\n"
        "  movq $0, NOTE(%rsp)\n"
        "  mov SLOT_GATE(%r11), %r10\n"
        "  cmpl $0, (%r10)\n"
        "  jne 4f\n"
        /* Words on the next page may lie past the end of the stack. */
        "  lea 16 + 127(%rbp), %r10\n"
        "  xor %rbp, %r10\n"
        "  test $4096, %r10d\n"
        "  jnz 4f\n"
        /* How many arguments are on the stack is unknown, so pass more than any function takes.
         * They are read one by one, as they were written: a wider load would stall. */
        "  .irp at, 0, 16, 32, 48, 64, 80, 96, 112\n"
        "    movq 16 + \\at(%rbp), %xmm8; movhps 24 + \\at(%rbp), %xmm8\n"
        "    movaps %xmm8, \\at(%rsp)\n"
        "  .endr\n"
        "1:call *SLOT_TARGET(%r11)\n"
        "hook_return_address:\n"
        "  mov SLOT(%rsp), %r11\n"
        "  mov SLOT_WATCHED(%r11), %ecx\n"
        "  or %eax, %ecx\n"
        "  jnz 2f\n"
        "  .cfi_remember_state\n"
        "  leave\n"
        "  .cfi_def_cfa %rsp, 8\n"
        "  ret\n"
        "  .cfi_restore_state\n"

        /* Every return register is kept, in case a newer backend's function returns no status. */
        "2:mov %rax, RESULTS(%rsp); mov %rdx, RESULTS + 8(%rsp)\n"
        "  movaps %xmm0, VECTORS(%rsp); movaps %xmm1, VECTORS + 16(%rsp)\n"
        "  mov %rsp, %rdi\n"
        "  call hook_after\n"
        "3:mov RESULTS(%rsp), %rax; mov RESULTS + 8(%rsp), %rdx\n"
        "  movaps VECTORS(%rsp), %xmm0; movaps VECTORS + 16(%rsp), %xmm1\n"
        "  .cfi_remember_state\n"
        "  leave\n"
        "  .cfi_def_cfa %rsp, 8\n"
        "  ret\n"
        "  .cfi_restore_state\n"

        "4:.irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movaps %xmm\\n, VECTORS + 16 * \\n(%rsp)\n"
        "  .endr\n"
        "  mov %rsp, %rdi\n"
        "  call hook_before\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movaps VECTORS + 16 * \\n(%rsp), %xmm\\n\n"
        "  .endr\n"
        "  mov REGISTERS(%rsp), %rdi; mov REGISTERS + 8(%rsp), %rsi\n"
        "  mov REGISTERS + 16(%rsp), %rdx; mov REGISTERS + 24(%rsp), %rcx\n"
        "  mov REGISTERS + 32(%rsp), %r8; mov REGISTERS + 40(%rsp), %r9\n"
        "  mov SLOT(%rsp), %r11\n"
        "  cmp $1, %eax\n"
        "  jb 1b\n"
        "  je 3b\n"
        "  leave\n"
        "  .cfi_def_cfa %rsp, 8\n"
        "  jmp *SLOT_TARGET(%r11)\n"
        "  .cfi_endproc\n"
        ".size hook_trampoline, . - hook_trampoline\n"
        ".popsection\n");

#pragma GCC visibility push(hidden)
extern char hook_stubs[], hook_trampoline[], hook_return_address[];
#pragma GCC visibility pop

const struct hook_code hook_code = {hook_stubs, hook_trampoline, hook_return_address};

#else

const struct hook_code hook_code = {NULL, NULL, NULL};

#endif
