# CALLS labelled calls in one section; assemble with --defsym CALLS=N. They all go to one function at
# its start or, with --defsym OWN=1, each to a label of its own just ahead.
# A linker that moves every later label for each call that it shortens is quadratic here.
# The program prints "ok" if every call arrived.

        .equ SYS_WRITE, 64
        .equ SYS_EXIT, 93

        .ifndef OWN
        .equ OWN, 0
        .endif

        .macro labelled_call
site_\@:
        .if OWN
        call own_\@
own_\@:
        addi s0, s0, 1
        .else
        call count
        .endif
        .endm

        .text
count:
        addi s0, s0, 1
        ret

        .globl _start
_start:
        li s0, 0
        .rept CALLS
        labelled_call
        .endr

        li t0, CALLS
        sub s0, s0, t0
        bnez s0, exit
        li a0, 1
        # Nothing has set gp, so this address must not be relaxed into an offset from it.
        .option push
        .option norelax
        lla a1, message
        .option pop
        li a2, 3
        li a7, SYS_WRITE
        ecall
exit:
        snez a0, s0
        li a7, SYS_EXIT
        ecall

        .section .rodata
message:
        .ascii "ok\n"
