# Where a tour of calls ends: workloads.c writes the calls in front of this. It prints "ok".

        .equ SYS_WRITE, 64
        .equ SYS_EXIT, 93

        # Nothing has set gp, so this address must not be relaxed into an offset from it.
        .option norelax
        li a0, 1
        lla a1, message
        li a2, 3
        li a7, SYS_WRITE
        ecall
        li a0, 0
        li a7, SYS_EXIT
        ecall

        .section .rodata
message:
        .ascii "ok\n"
