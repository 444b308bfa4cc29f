| A chain of JUMPS jumps on m68k; assemble with --defsym JUMPS=N --defsym BACKWARDS=0 or 1.
| Each jump passes over its neighbour, and fits into two bytes only once that one does. A linker
| that looks at all jumps again after each cut is quadratic here.
| The program prints "ok" if it took every jump.

        .equ SYS_EXIT, 1
        .equ SYS_WRITE, 4
        .equ NOP, 0x4e71
        .equ ILLEGAL, 0x4afc
        .equ LINK_BYTES, 110

        .weak __ld_all_relocs
        .set __ld_all_relocs, 1

| One link, of LINK_BYTES. A jump that lands right runs through nops to the next link's start.
        .macro chain_link target
        addq.l #1, %d4
        jmp (\target):l
        .fill 10, 2, ILLEGAL
        .fill 41, 2, NOP
        .endm

        .text
        .globl _start
_start:
        moveq #0, %d4
        move.l #first_taken, %a0
        move.l #second_taken, %a1
        jmp (%a0)

done:
        sub.l #JUMPS, %d4
        bne.s 1f
        moveq #SYS_WRITE, %d0
        moveq #1, %d1
        move.l #message, %d2
        moveq #3, %d3
        trap #0
1:      moveq #SYS_EXIT, %d0
        tst.l %d4
        sne %d1
        trap #0

.if BACKWARDS
| Each jump lands 20 bytes in front of the one before it. The first has a target nearby.
        .fill 9, 2, NOP
        chain_link done
        .rept JUMPS - 1
        chain_link .-LINK_BYTES-20
        .endr
        .equ first_taken, . - LINK_BYTES
        .equ second_taken, first_taken
.else
| Each jump lands 20 bytes behind the next one, so it takes two runs to take them all. The
| last has a target nearby.
        .equ first_taken, .
        .equ second_taken, . + LINK_BYTES
        .rept JUMPS - 1
        chain_link .+LINK_BYTES+26
        .endr
        chain_link end_of_run
end_of_run:
        move.l %a1, %a0
        move.l #done, %a1
        jmp (%a0)
.endif

        .section .rodata
message:
        .ascii "ok\n"
