#!/usr/bin/env bats
# A class as Canvas and Moodle download it, and their gradebooks.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load course

# GOOD scores 100 in the lab 'read', and POOR 85. Both are for the seed 'demo'.
setup() {
  cd "$BATS_TEST_TMPDIR" || return
  GOOD=$LABS/solutions/read.txt
  POOR=$PWD/poor
  sed 's/^ceiling:.*/ceiling: 3/' "$GOOD" >"$POOR"
  mkdir class
}

# put FILE PATH: copies it into the class.
put() {
  install -D "$1" "class/$2"
}

scores() {
  awk -F, 'NR > 1 { printf "%s=%s ", $1, $5 }' <<<"$output"
}

@test "each student of a Canvas download has one row, for their one submission" {
  put "$GOOD" _10_400_read.txt
  put "$GOOD" ada_11_500_read.txt
  echo "my essay" >class/ada_11_501_essay.txt
  touch class/ada_11_502_plot.png
  put "$GOOD" bob_12_600_read.txt
  put "$POOR" bob_LATE_12_1001_read-1.txt
  install -D "$GOOD" pack/mine/réponses.txt
  install -D "$POOR" pack/__MACOSX/mine/read.txt
  (cd pack && zip -qr ../class/eve_13_700_lab1.zip .)
  run -0 atpos grade read class
  [[ $(scores) == '""=100 '"ada=100 bob=85 eve=100 " ]]
  (cd class && zip -qr ../download.zip .)
  run -0 atpos grade read download.zip
  [[ $(scores) == '""=100 '"ada=100 bob=85 eve=100 " ]]
  run -0 atpos grade read class/eve_13_700_lab1.zip
  shows "scores 100 of 100"
}

@test "code is found in a subfolder, beside a copy of the lab, and not taken for written answers" {
  write_lab lab
  sed -i '/^\[check cost/,$d; s/points=20/points=100/' lab/lab.ini
  put lab/solution/sum.c ada/work/deep/sum.c
  put lab/sum.c ada/lab/sum.c
  put lab/main.c ada/lab/main.c
  put lab/sum.c bob.c
  echo "my answers" | tee class/bob.txt >class/answers.txt
  put lab/sum.c cy/sum.c
  put lab/solution/sum.c cy/fast.c
  put lab/main.c dee/sum_old.c
  put lab/solution/sum.c dee/sum.c
  run -1 --separate-stderr atpos grade ./lab class
  [[ ${lines[3]} == cy,class/cy/fast.c,* ]]
  [[ $(scores) == "ada=100 bob=100 cy=100 dee= " && ${lines[1]} == ada,class/ada/work/deep/sum.c,* ]]
}

@test "a doubt, a damaged zip, a huge one or another's seed gives no score, and says why" {
  put "$GOOD" demo.txt
  put "$GOOD" other.txt
  put "$GOOD" two/one.txt
  put "$POOR" two/other.txt
  put "$GOOD" word/read.docx
  zip -q whole.zip "$GOOD" && head -c 200 whole.zip >class/cut.zip
  truncate -s 300M zeros && zip -q1 class/huge.zip zeros "$GOOD"
  run -1 --separate-stderr atpos grade read class --own-seeds
  [[ $(scores) == "cut= demo=100 huge= other= two= word= " ]]
  output=$stderr
  shows "^other: no score. .*for the seed 'demo', and yours is 'other'"
  shows "^two: no score. Either class/two/one.txt or class/two/other.txt"
  shows "^word: no score. No .txt file"
  shows "^huge: no score. .*more than 256 MiB"
  shows "5 of 6 got no score"
}

@test "Canvas's gradebook gains a column, and its logins are the seeds" {
  put "$POOR" lovelaceada_11_500_read.txt
  put "$GOOD" copycat_12_501_read.txt
  printf '%s\r\n' $'\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section' '    Points Possible,,,,' \
    '"Lovelace, Ada",11,007,Demo@example.edu,"A"' '"Cat, ""Copy""",12,,cat,A' $'Zo\xeb,13,,zoe' >book.csv
  printf '%s\r\n' $'\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section,read' '    Points Possible,,,,,100' \
    '"Lovelace, Ada",11,007,Demo@example.edu,"A",85' '"Cat, ""Copy""",12,,cat,A,' $'Zo\xeb,13,,zoe,,' >expected
  run -1 sh -c 'atpos grade read class --gradebook book.csv >filled.csv'
  shows "^copycat: no score. .*'demo', and yours is 'cat'"
  cmp expected filled.csv
}

@test "an assignment that exists gets scores out of its own points, and keeps its other cells" {
  put "$POOR" demo.txt
  put "$GOOD" bob.txt
  printf '%s\n' 'Student;ID;SIS Login ID;Lab 1 (77);Total' 'Punkte;;;10,00;' 'Ada;11;demo;1;x' 'Bob;12;bob;EX;y' 'Cy;13;cy;7;z' >book.csv
  run -0 --separate-stderr atpos grade read class --gradebook book.csv --column 'Lab 1' --seed demo
  [[ $output == "$(sed 's/demo;1;/demo;8,5;/' book.csv)" ]]
  [[ $stderr == *"'EX' stays"*"demo: 85. Line"*"'1' is replaced"* ]]
  sed -i 's/Total/Lab 1 (78)/' book.csv
  run -1 atpos grade read class --gradebook book.csv --column 'Lab 1'
  shows "two columns are called 'Lab 1'"
}

@test "Moodle's worksheet is filled in, in any language" {
  put "$POOR" "Ada L_41_assignsubmission_file_/my answers.txt"
  put "$GOOD" "Ada L_42_assignsubmission_file/read.txt"
  cat >book.csv <<'CSV'
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 41","Ada L",demo@example.edu,"Submitted, late",,20.00,-
"Participant 42","Ada L",demo@example.org,Submitted,"3.00",20.00,-
"Participant 43",Bob,bob@example.edu,"No submission",,20.00,-
CSV
  run -0 --separate-stderr atpos grade read class --gradebook book.csv
  [[ $output == "$(sed 's/late",,/late",17,/; s/"3.00"/20/' book.csv)" ]]
  sed '1 s/.*/ID,Name,E-Mail,Status,Bewertung,Bestwertung,Zuletzt/; s/Participant /Teilnehmer\/in/; s/20\.00/"10,00"/' book.csv >german.csv
  run -0 --separate-stderr atpos grade read class --gradebook german.csv
  [[ $output == "$(sed 's/late",,/late","8,5",/; s/"3.00"/10/' german.csv)" ]]
}

@test "a stranger is named, and a file that is no gradebook is refused" {
  put "$GOOD" demo_99_500_read.txt
  printf '%s\n' 'Student,ID,SIS Login ID' 'Ada,11,demo' >book.csv
  run -1 atpos grade read class --gradebook book.csv
  shows "^demo: no score. The gradebook has no one row"
  shows "^Ada,11,demo,$"
  run -1 atpos grade read class --gradebook "$GOOD"
  shows "is neither Canvas's gradebook"
}
