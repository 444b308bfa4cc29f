#!/usr/bin/env bats
# The labs that take answers, and the grader as an instructor uses it.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load course

# answered LAB KEY VALUE: the model answers, with one of them changed.
answered() {
  grep -v "^$2:" "$LABS/solutions/$1.txt"
  printf '%s: %s\n' "$2" "$3"
}

@test "the model answers pass, and the file to start from fails" {
  for lab in read stopwatch callers growth; do
    run -0 atpos grade "$lab" "$LABS/solutions/$lab.txt" --seed Demo
    shows "scores 100 of 100"
    atpos grade "$lab" --start "$lab.txt" --seed demo
    run -1 atpos grade "$lab" "$lab.txt"
    shows "scores 0 of 100"
  done
}

@test "another student's answers fail, with that seed or with one's own" {
  for lab in read stopwatch callers growth; do
    run -1 atpos grade "$lab" "$LABS/solutions/$lab.txt" --seed ada
    shows "for the seed 'demo', and yours is 'ada'"
    shows "gets no score"
    answered "$lab" seed ada >copied.txt
    run -1 atpos grade "$lab" copied.txt --seed ada
    shows "scores [1-7]?[05] of 100"
  done
}

@test "each wrong answer costs its own points, and gets a hint but not the answer" {
  answered read ceiling 10.6 >read.txt
  run -1 atpos grade read read.txt
  shows "^FAIL +ceiling +Line [0-9]+: not 10.6. Divide"
  shows "scores 85 of 100"
  [[ $output != *10.3* ]]
}

@test "readings that the loop did not print for that seed earn nothing" {
  answered stopwatch added 50 >stopwatch.txt
  run -1 atpos grade stopwatch stopwatch.txt
  shows "^FAIL +added"
  sed 's/65\.00/66.00/' "$LABS/solutions/stopwatch.txt" >stopwatch.txt
  run -1 atpos grade stopwatch stopwatch.txt
  shows "^FAIL +whole +This needs one line 'receipt:'"
  shows "scores 80 of 100"
}

@test "right answers earn nothing without the tool's output" {
  for lab in callers growth; do
    sed '/^{/,$d' "$LABS/solutions/$lab.txt" >bare.txt
    run -1 atpos grade "$lab" bare.txt
    shows "This needs the .* add it to the file"
    shows "scores 0 of 100"
  done
}

@test "the tool's output may stand anywhere in the file, and behind a line with no end" {
  {
    printf '# {not JSON\r\nseed: demo'
    sed -n '/^{/,$ s/$/\r/p' "$LABS/solutions/callers.txt"
    sed '/^{/,$d' "$LABS/solutions/callers.txt"
  } >callers.txt
  run -0 atpos grade callers callers.txt
}

@test "a prediction is marked by the student's two small profiles, and needs no large run" {
  head -n -1 "$LABS/solutions/growth.txt" >early.txt
  run -1 atpos grade growth early.txt
  shows "scores 80 of 100"
  answered growth exponent 1.2 >growth.txt
  run -1 atpos grade growth growth.txt
  shows "^FAIL +exponent"
}

@test "answers may be typed and saved as people do" {
  {
    printf '\xef\xbb\xbfSeed = demo  \r\nLab 1 answers, by Zo\xeb\r\n\r\n'
    printf '%s\r\n' 'Hot count: 2 functions' $'hot_share:\t90,3\xc2\xa0%' 'calls: 374.531' \
      'call_cost: 582 µs # 204.26 s / 351,120' '- gain_one: 1,68x' 'gain-hot: ≈8.93×' \
      'ceiling:' 'ceiling: "10.3"'
    printf 'next: cutrange()'
  } >read.txt
  run -0 atpos grade read read.txt
  for calls in 374531 374,531 '374 531' "374'531"; do
    answered read calls "$calls" | atpos grade read -
  done
}

@test "a great many blank or long lines change nothing" {
  {
    head -c 300000 /dev/zero | tr '\0' '\n'
    for _ in {1..200}; do printf 'note: x%2000sy\n' ''; done
    cat "$LABS/solutions/read.txt"
  } >read.txt
  run -0 atpos grade read read.txt
}

@test "an answer that could mean two things gets a message, not a guess" {
  run -1 atpos grade read <(answered read gain_one 1,680)
  shows "the comma in '1,680' could mark decimals or thousands"
  run -1 atpos grade read <(answered read call_cost '582 ms')
  shows "has 'ms' behind the number"
  run -1 atpos grade read <(answered read ceiling '10.3 or 11')
  shows "^FAIL +ceiling"
  run -1 atpos grade read <(cat "$LABS/solutions/read.txt" - <<<'ceiling: 11')
  shows "Lines [0-9]+ and [0-9]+ give different answers"
  run -1 atpos grade read <(iconv -t UTF-16 "$LABS/solutions/read.txt")
  shows "not plain text in UTF-8"
}

@test "a class's folder becomes one CSV, in which names and answers stay text" {
  mkdir -p class/{demo,empty,__MACOSX}
  cp "$LABS/solutions/read.txt" class/demo/answers.txt
  cp "$LABS/solutions/read.txt" 'class/=1+1, "Eve".txt'
  echo 'seed: @SUM(A1)' >class/mallory.txt
  touch class/.DS_Store class/demo/notes.pdf
  run -1 --separate-stderr atpos grade read class --own-seeds
  [[ ${#lines[@]} == 4 ]]
  [[ ${lines[0]} == student,file,lab,seed,score,result,instructions,failed_check,reason ]]
  [[ ${lines[1]} == "\"'=1+1, \"\"Eve\"\"\","*",read,demo,,,,seed,"* ]]
  [[ ${lines[2]} == demo,class/demo/answers.txt,read,demo,100,pass,,, ]]
  [[ ${lines[3]} == "mallory,class/mallory.txt,read,'@SUM(A1),,,"* ]]
}

@test "results.json holds any answer as text, and is written even for a missing file" {
  answered read next $'<b>"\\\xff' >read.txt
  run -1 atpos grade read read.txt --json
  jq -e '.score == 90 and .test_output_format == "text" and (.tests[-1].output | contains("<b>\"\\"))' <<<"$output"
  run -1 --separate-stderr atpos grade read missing.txt --json
  jq -e '.score == 0' <<<"$output"
  [[ $stderr == "atpos grade: missing.txt: No such file or directory" ]]
}

@test "--start never replaces a file" {
  echo "my work" >mine.c
  run -1 atpos grade cuts --start mine.c
  shows "mine.c: exists already"
  [[ $(<mine.c) == "my work" ]]
}

@test "a wrong call exits 2 and says what would be right" {
  run -2 atpos grade cursor file.c
  shows "choose from: .*cache, callers, .*cuts, .*windows"
  run -2 atpos grade read
  run -2 atpos grade read --start read.txt
  shows "add --seed"
  run -2 atpos grade read --start read.txt --seed 'a#b'
  run -2 atpos grade read read.txt --gradebook book.csv
  run -2 atpos grade windows . --own-seeds
  run -2 atpos grade mystery read.txt
  run -2 atpos grade windows --key
  run -2 atpos grade read read.txt --debug bug
  [[ ! -e read.txt ]]
}

@test "the commands of docs/teaching.md work" {
  mkdir -p submissions/{read,windows}
  cp "$LABS/solutions/read.txt" submissions/read/demo.txt
  touch submissions/windows/ada.c
  echo ada >roster.txt
  bash -e <(commands "$ATPOS_SOURCE/docs/teaching.md")
  [[ -s mysteries/ada.c ]]
  grep '^demo,.*,100,pass,' read.csv
  grep '^ada,.*,autumn,0,fail,,build,' windows.csv
}
