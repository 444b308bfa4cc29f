# Writes part0.in to part3.in: a chain of jumps through blocks in shuffled order, with padding and gaps
# that put many distances near the edge of a form's reach. Each block adds to a checksum, which
# becomes the exit status and is printed here.
#
#   awk -v seed=N -v target=riscv64|m68k -f random.awk

function below(limit) {
  seed = seed * 16807 % 2147483647
  return seed % limit
}

function write_riscv64(file, block, next_block) {
  if (below(5) == 0)
    print ".balign", 2 ^ (2 + below(4)) >file
  print "block" block ": slli t2, s0, 1; add s0, s0, t2; addi s0, s0,", block >file
  if (below(3) == 0)
    print "call nothing" >file
  if (below(4) == 0)
    print "lla t2, block" next_block "; jr t2" >file
  else
    print "tail block" next_block >file
  print ".fill", below(20) ? below(24) : below(150), ", 4, 0" >file
}

function write_m68k(file, block, next_block, kind) {
  print "block" block ": move.l %d1, %d2; add.l %d2, %d1; add.l %d2, %d1; addi.w #" block ", %d1" >file
  if (below(3) == 0)
    print "jsr nothing" >file
  kind = below(4)
  if (kind == 0)
    print "lea block" next_block ", %a0; jmp (%a0)" >file
  else if (kind == 1)
    print "word_branch 0x6000, block" next_block >file
  else
    print "jmp block" next_block >file
  if (below(2))
    print ".fill", 1 + below(6), ", 2, 0x4afc" >file
}

BEGIN {
  blocks = 240
  seed += 1000
  for (at = 0; at < blocks; at++)
    order[at] = at
  for (at = 1; at < blocks; at++) {
    other = at + below(target == "m68k" ? 8 : 60)
    if (other < blocks) {
      held = order[at]; order[at] = order[other]; order[other] = held
    }
  }
  for (part = 0; part < 4; part++)
    print (target == "m68k" ? "cuttable" : "") >("part" part ".in")
  print "start", (target == "m68k" ? "; moveq #0, %d1" : "; li s0, 0") >"part0.in"
  print (target == "m68k" ? "jmp" : "tail"), "block0" >"part0.in"
  for (at = 0; at < blocks; at++) {
    file = "part" int(at * 4 / blocks) ".in"
    if (below(10) == 0)
      print ".section .text." (below(4) ? at : "startup"), ", \"ax\"; .balign 4" >file
    print ".globl block" order[at] >file
    if (target == "m68k")
      write_m68k(file, order[at], order[at] + 1)
    else
      write_riscv64(file, order[at], order[at] + 1)
    checksum = (checksum * 3 + at) % 256
  }
  print ".globl nothing, block" blocks >file
  print "block" blocks ":", (target == "m68k" ? "" : "mv a0, s0;"), "exit" >file
  print "nothing:", (target == "m68k" ? "rts" : "ret") >file
  print checksum
}
