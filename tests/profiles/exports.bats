#!/usr/bin/env bats
# Each export is opened by a program that people use on it.

load reading

FLAMEGRAPH=/usr/share/perl5/Devel/NYTProf/flamegraph.pl

awkward_names() {
  edited '.functions[0][0] = "say \"hi\\n\", &lt; a;b" | .functions[1][0] = "(1) line\nbreak 12"'
}

@test "flamegraph.pl draws the folded stacks with their shares" {
  atpos-prof report "$FIXTURE" --format folded >folded.txt
  grep -x 'main;Walk;Walk;Table<img src=x>::find 4000000000' folded.txt
  perl "$FLAMEGRAPH" folded.txt | grep -F '::find (4,000,000,000 samples, 40.00%)'
}

@test "a name stays one frame in folded stacks" {
  awkward_names
  atpos-prof report edited.json --format folded >folded.txt
  same "$(sed -n 2p folded.txt)" 'say "hi\n", &lt: a:b;(1) line break_12 1000000000'
}

@test "callgrind_annotate gives the right self and inclusive shares" {
  atpos-prof report "$FIXTURE" --format callgrind -o callgrind.out
  callgrind_annotate --auto=no callgrind.out 2>errors.txt | grep -F '5,000,000,000 (50.00%)  lib/table.c:Table<img src=x>::find'
  callgrind_annotate --auto=no --inclusive=yes callgrind.out 2>>errors.txt >inclusive.txt
  grep -F '5,250,000,000 (52.50%)  app/parse.c:Walk' inclusive.txt
  grep -F '10,000,000,000 (100.0%)  app/main.c:main' inclusive.txt
  [ ! -s errors.txt ]
}

@test "callgrind_annotate reads awkward names, and gprof's estimates" {
  awkward_names
  atpos-prof report edited.json --format callgrind -o awkward.out
  callgrind_annotate --auto=no awkward.out | grep -F '(10.00%)  app/parse.c:(1) line break 12'
  atpos-prof report "$PROFILE_2008" --format callgrind -o 2008.out
  callgrind_annotate --auto=no 2008.out | grep -F '(45.35%)  ???:FindRelocAtPos'
}

@test "dot draws every name as it is" {
  awkward_names
  atpos-prof report edited.json --format dot | dot -Tsvg >graph.svg 2>errors.txt
  grep -F '>say &quot;hi\n&quot;, &amp;lt; a;b<' graph.svg
  grep -F '>Table&lt;img src=x&gt;::find<' graph.svg
  same "$(grep -c 'class="edge"' graph.svg)" 7
  [ ! -s errors.txt ]
}

@test "dot marks gprof's figures as estimates, and follows --top" {
  atpos-prof report "$PROFILE_2008" --format dot --top 6 | dot -Tplain >graph.txt
  same "$(grep -c '^node' graph.txt)" 6
  grep -F 'MergeSections\n≈74.4%' graph.txt
}

@test "the speedscope file holds every stack and its weight" {
  atpos-prof report "$FIXTURE" --format speedscope -o out.json
  same "$(jq -c '.shared.frames as $frames | .profiles[0]
    | [.unit, .endValue, (.weights | add), .weights[4], (.samples[4] | map($frames[.].name))]' out.json)" \
    '["nanoseconds",10000000000,10000000000,750000000,["main","Walk","Walk"]]'
}

@test "the speedscope file meets speedscope's schema, in seconds and in cycles" {
  schema=$("$ATPOS_SOURCE/packaging/packages" schema)
  [ -f "$schema" ] || skip "'make deps' fetches the schema"
  edited '.unit = "K cycles"'
  atpos-prof report "$FIXTURE" --format speedscope -o seconds.json
  atpos-prof report edited.json --format speedscope -o cycles.json
  /usr/bin/jsonschema -i seconds.json -i cycles.json "$schema"
  jq '.profiles[0].unit = "cycles"' cycles.json >wrong.json
  run -1 /usr/bin/jsonschema -i wrong.json "$schema"
}

@test "CSV keeps names as text, and leaves unknown figures empty" {
  awkward_names
  atpos-prof report edited.json --format csv >out.csv
  grep "^'=Wait,app/main.c,3,2,2,0.2,2,2," out.csv
  grep -F '"say ""hi\n"", &lt; a;b",app/main.c,1,0.5,10,' out.csv
  same "$(wc -l <out.csv)" 7
  atpos-prof report "$PROFILE_2008" --format csv | grep '^CutRange,,3979,19,,.*,sampled,estimated$'
}

@test "formats that need times say so for a profile of counts" {
  edited '.total_seconds = null | .paths[][3] = null'
  for format in folded speedscope callgrind; do
    refuses 1 'edited.json: this format needs times' atpos-prof report edited.json --format "$format"
  done
  same "$(reported '.functions[0] | [.name, .self_seconds]' edited.json)" '["Grow",null]'
}

@test "an option that a format cannot follow gets a warning" {
  atpos-prof report "$FIXTURE" --format folded --top 1 2>&1 >folded.txt | grep 'do not apply to folded'
  same "$(wc -l <folded.txt)" 8
}

@test "weights with fractions keep their shares in every export" {
  printf 'main;parse 0.4\nmain;write 0.0000001\n' >stacks.txt
  same "$(atpos-prof report stacks.txt --format folded | awk '{ print $2 * 1e7 }' | xargs)" '4000000 1'
  atpos-prof report stacks.txt --format speedscope | jq -e '.profiles[0].weights == [0.4, 0.0000001]'
  same "$(atpos-prof report stacks.txt --format callgrind | grep '^0 [1-9]' | sort -u | xargs)" '0 250 0 999999750'
}
