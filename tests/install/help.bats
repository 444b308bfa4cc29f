#!/usr/bin/env bats
# What every program and command says about itself. The commands are those that --help lists.

load ../common

# Each way to start the kit, one a line: "atpos", "atpos study", "atpos-ld-naive" and so on.
invocations() {
  local program
  for program in "$ATPOS_BUILD"/bin/*; do
    program=${program##*/}
    echo "$program"
    commands_of "$program" | sed "s/^/$program /"
  done
}

commands_of() {
  "$1" --help | awk '/^$/ { listing = 0 } listing { print $1 } /^Commands:$/ { listing = 1 }'
}

@test "every program and command has --help with an example, and --version" {
  version=$(sed -n 's/^VERSION := //p' "$ATPOS_SOURCE/Makefile")
  invocations >all
  grep -x 'atpos study' all
  grep -x 'atpos-prof cc' all
  while read -r -a words; do
    run -0 --separate-stderr "${words[@]}" --help
    [[ ${lines[0]} == "Usage: ${words[*]} "* ]]
    [[ ${output#*$'\nExample'} != "$output" && ${output#*$'\nExample'} == *"${words[*]} "* ]]
    run -0 --separate-stderr "${words[@]}" --version
    [[ ${lines[0]} == "${words[0]} "*"$version" ]]
  done <all
}

@test "every program and command has a manual page with all the options of its --help" {
  while read -r -a words; do
    source=$ATPOS_BUILD/share/man/man1/$(IFS=- && echo "${words[*]}").1
    groff -man -Tascii -ww -P-cbou -rLL=200n "$source" >page 2>warnings
    [ ! -s warnings ]
    grep -x EXAMPLES page
    "${words[@]}" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u >options
    grep -oE -- '--[a-z][a-z-]+' page | sort -u | diff options -
  done < <(invocations)
}

@test "a manual page has its command's name and synopsis, and one example a line" {
  groff -man -Tascii -P-cbou "$ATPOS_BUILD/share/man/man1/atpos-prof-report.1" >page
  grep -E '^ +atpos-prof-report - show where the time went' page
  grep -E '^ +atpos-prof report \[OPTION\.\.\.\] PROFILE$' page
  grep -E '^ +\$ atpos-prof report demo.json --top 10$' page
}

@test "a mistyped command gets the valid ones" {
  for program in atpos atpos-prof; do
    run -2 "$program" stduy
    [[ $output == *"'stduy'; choose from: $(commands_of "$program" | paste -sd, | sed 's/,/, /g')"* ]]
  done
}

@test "a mistyped sort key, mode, back end or function gets the valid ones" {
  profile=$ATPOS_SOURCE/profiles/recorded/2008.txt
  run -2 atpos-prof report --sort tiem "$profile"
  [[ $output == *"'tiem'"*"time, calls"* ]]
  run -2 atpos-prof cc --mode trcae demo.c
  [[ $output == *"'trcae'"*"trace, light"* ]]
  run -2 atpos study --back-ends niave
  [[ $output == *"'niave'"*"naive, cursor"* ]]
  run ! atpos-prof amdahl "$profile" --speed-up FindRelocAtPso
  [[ $output == *"'FindRelocAtPso'"*FindRelocAtPos* ]]
}
