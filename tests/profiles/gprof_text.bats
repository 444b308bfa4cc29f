#!/usr/bin/env bats
# Reading gprof's text. The real gprof prints the samples, unless a test needs particular figures.

load reading

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  cat >first.c <<'EOF'
#include <time.h>
volatile long sink;
void other(void);
static void helper(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 8; clock() < end;)
    for (int i = 0; i < 1000000; i++)
      sink += i;
}
int odd(int n);
int even(int n) { return n == 0 ? 1 : odd(n - 1); }
int odd(int n) { return n == 0 ? 0 : even(n - 1); }
int fact(int n) { return n == 0 ? 1 : n * fact(n - 1); }
void unused(void) {}
int main(void) {
  helper();
  other();
  for (int i = 0; i < 3; i++)
    sink += even(10) + fact(5);
}
EOF
  echo 'static void helper(void) {} void other(void) { helper(); helper(); }' >second.c
  gcc -pg -g -O0 -o program first.c second.c
  ./program
  gprof -b program >brief.txt
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cp "$BATS_FILE_TMPDIR"/{program,gmon.out,brief.txt} .
}

calls() {
  reported '[.functions[] | select(.calls > 0) | "\(.name)=\(.calls)"] | sort | join(" ")' "$@"
}

CALLS='even=18 fact=3 helper=1 helper=2 odd=15 other=1'

# Whether stdin gives the same report as brief.txt, down to the last arc.
reads_as_brief() {
  cat >variant.txt
  same "$(reported . variant.txt --callers "$@")" "$(reported . brief.txt --callers)"
}

@test "every style of gprof's output gives the same calls and the same top time" {
  read -r _ _ seconds _ < <(grep -m1 ' helper$' brief.txt)
  for options in -b '' -bz -bT -T -bp -bq -bl -blL '-b --inline-file-names'; do
    echo "gprof $options"
    # shellcheck disable=SC2086 # some are two options
    gprof $options program >styled.txt
    same "$(calls styled.txt)" "$CALLS"
    # With -l each line's time is rounded on its own.
    same "$(reported ".functions[0] | [.name, (.self_seconds - $seconds | fabs < 0.025)]" styled.txt)" '["helper",true]'
  done
}

@test "self times and the total are gprof's own" {
  read -r _ _ seconds _ < <(grep -m1 ' helper$' brief.txt)
  total=$(awk '/^ *[0-9.]+ +[0-9.]+ +[0-9.]+ .*[a-z]$/ { total = $2 } END { print total }' brief.txt)
  same "$(reported "[.functions[0].self_seconds == $seconds, .total_seconds == $total, .total_basis]" brief.txt)" \
    '[true,true,"estimated"]'
}

@test "two statics of one name stay apart, each with its file and its caller" {
  same "$(reported '[.edges[] | select(.callee == "helper") | [.caller, .callee_module, .calls]]' brief.txt --callers)" \
    '[["main","first.c",1],["other","second.c",2]]'
}

@test "a cycle is no function, and recursion is an arc" {
  same "$(reported '[.functions[].name] | unique | join(" ")' brief.txt)" 'even fact helper main odd other'
  same "$(reported '[.edges[] | select(.caller | test("even|odd|fact")) | "\(.caller)>\(.callee)=\(.calls)"] | sort' brief.txt --callers)" \
    '["even>odd=15","fact>fact=15","odd>even=15"]'
}

@test "a blank calls column is unknown, not zero" {
  gprof -bz program >all.txt
  same "$(reported '.functions[] | select(.name == "unused") | [.calls, .self_seconds]' all.txt)" '[null,0]'
}

@test "C++ names keep their spaces, brackets and commas" {
  cat >names.cc <<'EOF'
template <class K, int N> struct Table { int operator[](const K &) const { return N; } };
namespace { int scan(int (&)[3]) { return 0; } }
int main() { int three[3]; return Table<unsigned long, 0>()[1] + scan(three); }
EOF
  g++ -pg -o names names.cc
  ./names
  for style in -b -bq; do
    gprof "$style" names >names.txt
    same "$(calls names.txt)" \
      '(anonymous namespace)::scan(int (&) [3])=1 Table<unsigned long, 0>::operator[](unsigned long const&) const=1'
  done
}

@test "line ends, a byte-order mark, blank lines and spaces change nothing" {
  gprof program | reads_as_brief
  sed 's/$/\r/' brief.txt | reads_as_brief
  tr '\n' '\r' <brief.txt | reads_as_brief
  { printf '\xef\xbb\xbf' && cat brief.txt; } | reads_as_brief
  sed 'G; s/\n/  \t\n/' brief.txt | reads_as_brief
  sed -E 's/ +/ /g; s/^ //' brief.txt | reads_as_brief
  sed -E 's/  +/\t/g' brief.txt | reads_as_brief
  sed 's/ /\xc2\xa0/g' brief.txt | reads_as_brief
  printf %s "$(cat brief.txt)" | reads_as_brief
}

@test "a paste in a message reads as the bare text" {
  { printf '{My} profile of 12.5.2008, 3 runs:\n\n' && cat brief.txt && printf '\n-- \n2 ideas?\n'; } | reads_as_brief
  sed 's/^/> /' brief.txt | reads_as_brief
}

@test "decimal commas and translated headings change nothing" {
  sed -E 's/([0-9])\.([0-9])/\1,\2/g; s/Flat profile/Profil plat/; s/Each sample counts as/Chaque échantillon vaut/
    s/calls/appels/; s,/call,/appel,g; s/as a whole/en entier/; s/<cycle/<Zyklus/g; s/spontaneous/spontanés/' brief.txt |
    reads_as_brief
}

@test "other encodings need --encoding, and the message says so" {
  iconv -t UTF-16 brief.txt | reads_as_brief --encoding UTF-16
  refuses 1 'variant.txt: not a profile in UTF-8 text' atpos-prof report variant.txt
  grep -- --encoding refusal.err
  { printf 'Profil \xe9crit\n' && cat brief.txt; } | reads_as_brief --encoding ISO-8859-1
  refuses 1 '--encoding' atpos-prof report variant.txt
}

@test "a cut flat table keeps shares of the whole run, and says what is missing" {
  head -7 "$PROFILE_2008" >cut.txt
  printf ' 44.98    410.19   204.26   351120     0.' >>cut.txt
  same "$(reported '[(.total_seconds | round), .functions[].name]' cut.txt)" '[454,"FindRelocAtPos"]'
  atpos-prof report cut.txt | grep 'line 8 of the gprof text is a row cut short'
  atpos-prof report cut.txt | grep 'rows are missing'
}

@test "a flat table that adds up to the call graph's total is whole, whatever its percentages" {
  printf '87.00 1.74 1.74 work\ngranularity: each sample hit covers 2 byte(s) for 0.57%% of 1.74 seconds\n' >short.txt
  same "$(reported '[.total_seconds, .warnings]' short.txt)" '[1.74,[]]'
}

@test "the 2008 profile reads whole, though it lacks one rule and most of its graph" {
  same "$(reported '[.total_seconds, .samples, .warnings, (.functions[] | select(.name == "MergeSections") | .total_seconds)]' "$PROFILE_2008")" \
    '[454.07,45407,[],337.76]'
  same "$(reported '[.edges[] | select(.callee == "FindSymbolAtPos").calls] | add' "$PROFILE_2008" --callers)" 351120
}

@test "a flat table alone gives totals in each unit, where its rounding allows" {
  for unit in 'Ks 0.09 0.10' 's 90.00 100.00' 'ms 90000.00 100000.00' 'us 90000000.00 100000000.00'; do
    read -r name self total <<<"$unit"
    printf 'time seconds seconds calls %s/call %s/call name\n100.00 9000.00 9000.00 1 %s %s work\n' \
      "$name" "$name" "$self" "$total" | sed '$a 0.00 9100.00 0.00 999999999999 0.00 0.00 tiny' >flat.txt
    same "$(reported '[.functions[] | .total_seconds | if . then round else . end]' flat.txt)" '[9010,null]'
  done
}

@test "figures that overflow their columns, and an index of five digits, are read" {
  cat >wide.txt <<'EOF'
             123456.78    0.00 12345678901/12345678901     main [1]
[10234 100.0 123456.78    0.00 12345678901+99999999999 work [10234]
EOF
  same "$(reported '.functions[0] | [.name, .self_seconds, .calls]' wide.txt)" '["work",123456.78,12345678901]'
}

@test "cycles are not called seconds" {
  printf '%% cycles cycles calls /call /call name\n (K) (K) (K) (K)\n100.00 15.50 15.50 1 15.50 15.50 work\n' >cycles.txt
  atpos-prof report cycles.txt | grep -E 'work +15.50 K cycles'
}

@test "what is no gprof text gets a message that says what to do" {
  refuses 1 'gprof PROGRAM gmon.out >' atpos-prof report gmon.out
  : >empty.txt
  refuses 1 'empty.txt: no profile found' atpos-prof report empty.txt
  refuses 1 'no profile found' atpos-prof report "$ATPOS_SOURCE/LICENSE"
  cat brief.txt brief.txt >twice.txt
  refuses 1 'starts a second profile' atpos-prof report twice.txt
}

@test "frame_dummy gets a warning when it has calls, which are those of clones" {
  echo '100.00 2.00 2.00 4 0.50 0.50 frame_dummy' | atpos-prof report - | grep cloned
  same "$(echo '100.00 2.00 2.00 frame_dummy' | reported .warnings -)" '[]'
  same "$(printf '99.5 2.00 2.00 work\n0.5 2.01 0.01 1 0.01 0.01 frame_dummy\n' | reported .warnings -)" '[]'
}

@test "dashes typed into a row's empty cells are not part of its name" {
  printf '%s\n' '60.00 6.00 6.00 20 0.30 0.30 Weave' '30.00 9.00 3.00 - - - Spin' '10.00 10.00 1.00 7 — — Dye' >paste.txt
  same "$(reported '[.functions[] | [.name, .calls]]' paste.txt)" '[["Weave",20],["Spin",null],["Dye",7]]'
}
