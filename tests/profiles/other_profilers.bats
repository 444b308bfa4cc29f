#!/usr/bin/env bats
# Folded stacks and the text of perf script.

load reading

DATA=$ATPOS_SOURCE/tests/profiles/data
TIMES='[.functions[] | [.name, .self_seconds, .total_seconds]]'

write_folded() {
  printf '%s\n' 'main;parse;read_[k] 30' 'main;my sort<int, 2>;parse 50' 'main 5' 'main;parse;read 15' >p.txt
}

@test "folded stacks give self and total samples, and repeated stacks add up" {
  write_folded
  same "$(reported "[.mode, .unit, .samples], $TIMES" p.txt)" '["folded","samples",100]
[["parse",50,95],["read",45,45],["main",5,100],["my sort<int, 2>",0,50]]'
  atpos-prof report p.txt | grep -E '^\*  parse +50 samples +50.0%'
}

@test "folded stacks may have comments, tabs, Windows line ends and a byte order mark" {
  write_folded
  { printf '\xef\xbb\xbf# from last week\n\n'; sed -E 's/ ([0-9]+)$/\t\1 \r/' p.txt; } >saved.txt
  same "$(reported . saved.txt)" "$(reported . p.txt)"
}

@test "the kit reads its own folded export, and a single function" {
  atpos-prof report "$FIXTURE" --format folded >p.txt
  same "$(reported '[.functions[] | .name, .share]' p.txt)" "$(reported '[.functions[] | .name, .share]' "$FIXTURE")"
  same "$(echo 'main 2.5' | reported '[.samples, .total_seconds]' -)" '[null,2.5]'
}

@test "every command takes folded stacks and perf's text" {
  write_folded
  atpos-prof amdahl p.txt --speed-up parse | grep 'Ceiling: 2.00×'
  atpos-prof amdahl "$DATA/perf-stacks.txt" --speed-up main | grep 'Ceiling: 2.67×'
  atpos-prof diff p.txt "$DATA/perf-stacks.txt" | grep 'cannot be compared'
  atpos-prof report p.txt --format html | grep -c 'data-name="parse"'
  refuses 1 'has no lines' atpos-prof annotate p.txt
  refuses 1 '+srcline' atpos-prof annotate "$DATA/perf-stacks.txt"
}

@test "a bad folded stack is refused with its line" {
  for line in 'main;parse' 'main;parse -5' 'main;parse 1,000' 'main;parse nan' 'main;parse 0x10'; do
    printf 'main;read 1\n%s\n' "$line" >p.txt
    refuses 1 'p.txt: line 2: a folded stack ends in a space and a count' atpos-prof report p.txt
  done
  echo 'main;read 1e30' >p.txt
  refuses 1 'larger than the limit' atpos-prof report p.txt
  printf 'main;read 1 2\nmain 3 4\n' >p.txt
  refuses 1 'two counts' atpos-prof report p.txt
}

@test "a stack past the limit of depth is refused in either text" {
  { seq -s ';' 100001 | tr -d '\n'; echo ' 1'; } >p.txt
  refuses 1 'line 1: a stack is deeper than the limit of 100000' atpos-prof report p.txt
  { echo 'app 1 1.000000: cpu-clock:'; seq -f $'\t%g f (app)' 100001; } >p.txt
  refuses 1 'a stack is deeper than the limit of 100000' atpos-prof report p.txt
}

@test "perf's samples are weighed by their periods, and only the clock's are kept" {
  same "$(reported '[.unit, .samples, .total_seconds], (.functions[] | [.name, .module, .self_seconds, .total_seconds]), .warnings[1]' "$DATA/perf-stacks.txt")" \
    '["seconds",3,0.008]
["main","/home/me/my app",0.005,0.008]
["do_fault","[kernel.kallsyms]",0.002,0.002]
["Mix","/home/me/my app",0.001,0.001]
["[libz.so.1]","/usr/lib/libz.so.1",0,0.002]
["geo::Grid::operator()","/home/me/my app",0,0.003]
samples of other events than cpu-clock were left out (1)'
}

@test "perf's text may have lost its tabs and blank lines, or be quoted in a mail" {
  for edit in 's/\t/    /' 's/^\s*//' '/^$/d' 's/^/> /' 's/$/\r/'; do
    sed "$edit" "$DATA/perf-stacks.txt" >p.txt
    same "$(reported "$TIMES" p.txt)" "$(reported "$TIMES" "$DATA/perf-stacks.txt")"
  done
}

@test "without stacks, perf's text gives self time alone, and both kinds of core add up" {
  same "$(reported "[.unit, .total_basis], $TIMES" "$DATA/perf-flat.txt")" '["cycles","unknown"]
[["add",600,null],["Lex",400,null]]'
  sed -E 's/ 7\.[0-9]+: .*u://' "$DATA/perf-flat.txt" >p.txt
  same "$(reported "[.unit], $TIMES" p.txt)" '["samples"]
[["Lex",2,null],["add",1,null]]'
}

@test "a sample that was cut off is left out, with a warning" {
  head -c -12 "$DATA/perf-stacks.txt" >p.txt
  same "$(reported '.samples, .warnings[-1]' p.txt)" '2
lines that are part of no whole sample were left out; the first is line 20'
}

@test "perf's source lines give each line's share, beside the source that is named" {
  printf 'int Scan(int *v) {\n  for (;;)\n    most = std::max(most, *v++);\n}\n' >app.cc
  same "$(atpos-prof annotate "$DATA/perf-lines.txt" app.cc --format json | jq -c '.hottest[] | [.line, .share, .text]')" \
    '[3,0.75,"    most = std::max(most, *v++);"]
[2,0.25,"  for (;;)"]'
  same "$(reported '.warnings | length' "$DATA/perf-lines.txt")" 1
}

@test "perf's binary data, and text without functions, are refused with what to do" {
  printf 'PERFILE2h\0\0\0' >perf.data
  refuses 1 'perf script -i perf.data' atpos-prof report perf.data
  grep -v $'^\t' "$DATA/perf-stacks.txt" >p.txt
  refuses 1 'keep at least the fields' atpos-prof report p.txt
}

@test "the real perf's text is read, whichever fields it prints" {
  printf 'volatile long n;\n__attribute__((noinline)) void Spin(void) { while (n < 5e7) n++; }\nint main(void) { Spin(); }\n' >a.c
  cc -O0 -o 'a b' a.c
  perf record -q -N -e cpu-clock:u -g -o perf.data './a b' || skip 'perf cannot record here'
  samples=$(perf script -F ip -G | wc -l)
  for options in '' -G '-F +pid --ns --header' '-F comm,tid,ip,sym' '-F ip,sym -G' --show-mmap-events; do
    read -r -a options <<<"$options"
    perf script "${options[@]}" >p.txt
    same "$(reported '[.functions[0].name, .samples]' p.txt)" "[\"Spin\",$samples]"
  done
}

@test "perf's extra fields become no part of a name" {
  while IFS=@ read -r before after; do
    echo "demo 100 10.000000: 250000 cpu-clock: $before 55cf234b7150 f<void (int)>+0x10 (/opt/demo$after" >perf.txt
    same "$(reported '[.functions[] | .name, .module]' perf.txt)" '["f<void (int)>","/opt/demo"]'
  done <<'END'
0@)
7ffc12345678 1e05080021 |OP N/A|LVL N/A@)
@+0x1150)
@) insn: 48 83 c0 01
@) ABI:2 AX:0x0
@) 0x55cf234b7160/0x55cf234b7170/P/-/-/0
END
  printf 'demo 1 10.000000: cpu-clock: 0\n\t115f Work+0xf (/w)\n ABI:2 AX:0x7 ilen: 3\n' >perf.txt
  same "$(reported '[.functions[].name, (.warnings | length)]' perf.txt)" '["Work",1]'
}

@test "two events of one PMU stay apart, and a thread's name may start like a comment" {
  for events in 'armv8_pmuv3_0/cpu_cycles/ armv8_pmuv3_0/inst_retired/' 'cpu/event=0x3c/u cpu/event=0xc0/u'; do
    for event in $events; do echo "#audit 1 10.000000: 1000 $event: aaaab0001150 f+0x10 (/demo)"; done >perf.txt
    same "$(reported '[.total_seconds, .samples]' perf.txt)" '[1000,1]'
  done
}

@test "gperftools' file gets the command that converts it, and pprof's names become the kit's" {
  echo 'int main(void) {}' | gcc -xc - -o program -Wl,--no-as-needed -lprofiler
  CPUPROFILE=cpu.prof ./program
  refuses 1 'gperftools; turn it into text first: google-pprof --collapsed' atpos-prof report cpu.prof
  cat >stacks.txt <<'EOF'
main<0000000000001140>;CutRange.constprop.0<0000000000005f50>;Seek[inline] 9
main<0000000000001140>;unsigned int Twice<unsigned int>(unsigned int)<0000000000002090> 8
main<0000000000001140>;void (anonymous namespace)::Fill<char>(int, int) [clone .isra.0] 7
main<0000000000001140>;operator new(unsigned long)@@GLIBCXX_3.4<00000000000bfd00> 6
EOF
  same "$(reported '[.functions[].name] | join("|")' stacks.txt)" \
    'Seek|Twice<unsigned int>(unsigned int)|(anonymous namespace)::Fill<char>(int, int)|operator new(unsigned long)|CutRange|main'
}
