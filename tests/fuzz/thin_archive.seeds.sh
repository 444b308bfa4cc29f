# shellcheck shell=bash
# The fuzzer's only file is named "input", so a member of that name is the archive itself.

mkdir folder
riscv64-linux-gnu-as -o input <<<'.globl f; f: ret'
riscv64-linux-gnu-as -o folder/a_member_with_a_long_name.o <<<'.globl g, h; g: h: ret'
riscv64-linux-gnu-ar rcsT one.a input folder/*.o
riscv64-linux-gnu-ar rcsT other.a folder/*.o input
rm -r folder input
