// Linked statically for m68k, this real program has the profile of 2008. See docs/case-study.md.
#include <iostream>

int main() {
  std::cout << "hello, world\n";
}
