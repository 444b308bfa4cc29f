# Put in front of each riscv64 test. The code behind `start` leaves its result in a0.
        .macro start
        .text
        .globl _start
_start:
        .endm

        .macro exit
        li a7, 93
        ecall
        .endm

# A global function that returns a constant.
        .macro function name, result, binding=globl
        .\binding \name
        .type \name, @function
\name:  li a0, \result
        ret
        .endm
