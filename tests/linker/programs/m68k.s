| Put in front of each m68k test. The code behind `start` leaves its result in d1.
        .macro start
        .text
        .globl _start
_start:
        .endm

        .macro exit
        moveq #1, %d0
        trap #0
        .endm

        .macro cuttable
        .weak __ld_all_relocs
        .set __ld_all_relocs, 1
        .endm

| A branch with a relocation, even to a label that the assembler could resolve itself.
        .macro word_branch opcode, target
        .word \opcode
        .reloc ., R_68K_PC16, \target
        .word 0
        .endm

        .macro byte_branch opcode, target
        .byte \opcode
        .reloc ., R_68K_PC8, \target - 1
        .byte 0
        .endm
