#!/usr/bin/env bats
# Damaged and oversized profiles, and outputs that fail.

load reading

@test "a newer format_version is refused by name" {
  edited '.format_version = 2 | .paths = "something new"'
  refuses 1 'edited.json: format_version 2 is newer' atpos-prof report edited.json
}

@test "members and columns that a later release adds are ignored" {
  edited '.later = {} | .paths[] += [null, null, null, null, 1]'
  same "$(reported . edited.json)" "$(reported . "$FIXTURE")"
}

@test "each kind of damage is named with its place" {
  while IFS='|' read -r change message; do
    edited "$change"
    refuses 1 "edited.json: damaged profile: $message" atpos-prof report edited.json
  done <<'EOF'
.format_version = "1"|format_version must be a whole number
del(.paths)|paths must be an array
.mode = 3|mode must be a string
.self_basis = "guessed"|self_basis must be
.facts.seed = 1|each fact must be a string
.functions[2] = 7|functions[2]: name must be a string
.paths[3][0] = 3|paths[3]: parent is out of range
.paths[3][0] = 4294967295|paths[3]: parent is out of range
.paths[3][1] = 6|paths[3]: function is out of range
.paths[3][2] = -1|paths[3]: calls must be a whole number
.paths[3][3] = -0.5|paths[3]: self_seconds must be a time
.paths[3][3] = 1e300|paths[3]: self_seconds must be a time
.paths += [.paths[1]]|paths[8]: the path repeats
.allocations[0][0] = 8|allocations[0]: path is out of range
.arcs = [[0, 9, 1, 0, 0]]|arcs[0]: callee is out of range
.sources[0][2][1][0] = 1|sources[0]: lines must ascend
EOF
}

@test "a truncated profile, a report, a folder and a missing file are each named" {
  head -c 500 "$FIXTURE" >cut.json
  refuses 1 'cut.json: damaged or truncated profile: line' atpos-prof diff "$FIXTURE" cut.json
  atpos-prof report "$FIXTURE" --format json -o report.json
  refuses 1 'report.json: this JSON has no format_version' atpos-prof report report.json
  refuses 1 '.: Is a directory' atpos-prof report .
  refuses 1 'né 1.json: No such file' atpos-prof report 'né 1.json'
}

@test "a profile saved by a Windows editor, or piped in, reads the same" {
  { printf '\xef\xbb\xbf\r\n' && sed 's/$/ \r/' "$FIXTURE"; } >'é dited.json'
  same "$(reported . 'é dited.json')" "$(reported . - <"$FIXTURE")"
}

# One function that recurses this deep.
write_chain() {
  jq -c --argjson depth "$1" '.allocations = []
    | .paths = [range($depth) | [(if . > 0 then . - 1 else null end), . % 2, 1, 0.0001]]' "$FIXTURE" >chain.json
}

@test "the deepest allowed profile is reported, and one deeper is refused" {
  write_chain 100000
  same "$(reported '.functions[0] | [.calls, (.total_seconds | round)]' chain.json --callers)" '[50000,10]'
  atpos-prof report chain.json --format html | grep -c 'too deep to draw'
  refuses 1 'limit of 256 MiB' atpos-prof report chain.json --format folded
  write_chain 100001
  refuses 1 'deeper than the limit of 100000' atpos-prof report chain.json
}

@test "past the size limit, the refusal needs little memory" {
  truncate -s 100G huge.json
  cap_memory 100000
  refuses 1 'huge.json: larger than the limit of 128' timeout 20 atpos-prof report huge.json
}

@test "an endless pipe and endless nesting are refused" {
  { printf '{"a":' && head -c 1000000 /dev/zero | tr '\0' '['; } >nested.json
  cap_memory 600000
  refuses 1 'larger than the limit' timeout 20 atpos-prof report /dev/zero
  refuses 1 'depth' timeout 20 atpos-prof report nested.json
}

@test "JSON that would swell in memory is refused before it is parsed" {
  { printf '{"a":[' && yes '{},' | head -c 40000000; } >swelling.json
  cap_memory 300000
  refuses 1 'more rows than the limit' timeout 20 atpos-prof report swelling.json
}

@test "a failed write leaves the previous output whole, and no other file" {
  mkdir out
  echo previous >out/page.html
  write_little() (
    ulimit -f 4
    atpos-prof report "$PROFILE_2008" --format json -o out/page.html
  )
  refuses 1 'out/page.html' write_little
  refuses 1 'no profile found' atpos-prof report /dev/null -o out/page.html
  same "$(ls -A out) $(cat out/page.html)" 'page.html previous'
}

@test "a full standard output is an error" {
  fill() { atpos-prof report "$FIXTURE" >/dev/full; }
  refuses 1 'standard output: No space left' fill
}

@test "pipes are written in place, and links are followed" {
  mkfifo pipe
  cat pipe >piped.txt &
  atpos-prof report "$FIXTURE" -o pipe
  wait $!
  [ -p pipe ]
  : >target.txt
  ln -s target.txt link.txt
  atpos-prof report "$FIXTURE" -o link.txt
  [ -L link.txt ]
  grep Walk target.txt
  cmp piped.txt target.txt
}

@test "a report never overwrites its profile" {
  cp "$FIXTURE" mine.json
  refuses 2 'overwrite its own input' atpos-prof report mine.json --format json -o ./mine.json
  cmp mine.json "$FIXTURE"
}
