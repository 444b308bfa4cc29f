// Exceptions through several frames, threads with their own data, and constructors in order.
#include <cstdint>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>

thread_local int counter = 40;
alignas(64) thread_local char zeros[100];

struct Announcer {
  const char *name;
  explicit Announcer(const char *text) : name(text) {
    std::printf("+%s ", name);
  }
  ~Announcer() {
    std::printf("-%s ", name);
  }
};

Announcer plain("plain");
Announcer late __attribute__((init_priority(2000))) ("late");
Announcer early __attribute__((init_priority(300))) ("early");

[[gnu::noinline]] static int Descend(int depth) {
  if (depth == 0)
    return std::map<std::string, int>{{"a", 1}}.at("b");
  Announcer frame("frame");
  return Descend(depth - 1) + 1;
}

static void Work() {
  try {
    Descend(2);
  } catch (const std::out_of_range &) {
    counter += 2;
  }
  std::printf("%d,%d,%d ", counter, zeros[99], int(reinterpret_cast<uintptr_t>(zeros) % 64));
}

int main() {
  zeros[99] = 7;
  counter = 1;
  std::thread(Work).join();
  std::printf("%d ", counter);
}
