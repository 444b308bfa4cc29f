// Pieces of work whose growth is known, to try `atpos-prof growth` on: known SIZE PIECE...
//
// The pieces run one after another. benchmarks/profiler/growth puts programs together from them.
#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define KEPT __attribute__((noinline)) static
#define INLINED __attribute__((always_inline)) static inline
#define UNNAMED __attribute__((always_inline, artificial)) static inline

enum { MILLION = 1000000, PAGE_BYTES = 4096 };

static _Thread_local volatile uint64_t sink;

UNNAMED uint64_t Mix(uint64_t value) {
  return (value ^ (value >> 29)) * 6364136223846793005U + 1;
}

UNNAMED void Spin(size_t steps) {
  uint64_t value = sink;
  for (size_t step = 0; step < steps; step++)
    value = Mix(value);
  sink = value;
}

// Each of these is a function that takes so many steps.
#define LAW(name, steps)                                                                           \
  KEPT void name(size_t n) {                                                                       \
    Spin(steps);                                                                                   \
  }
LAW(Constant, 20 * MILLION + n % 2)
LAW(Logarithm, MILLION *(size_t)(64 - __builtin_clzl(n)))
LAW(Linear, 4000 * n)
LAW(StartAndLinear, 20 * MILLION + 2000 * n)
LAW(Quadratic, n *n / 2)
LAW(SmallQuadratic, n *n / 32)
LAW(StartAndQuadratic, 15 * MILLION + n * n / 4)
LAW(Cubic, n *n *n)
LAW(Sixth, n *n *n *n *n *n)

KEPT void Fibonacci(size_t n) {
  Spin(20);
  for (size_t back = 1; back <= 2 && back < n; back++)
    Fibonacci(n - back);
}

KEPT void Factorial(size_t n) {
  Spin(20);
  for (size_t choice = 0; choice < n; choice++)
    Factorial(n - 1);
}

static int CompareKeys(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left;
  uint64_t b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

// The memory of these pieces lives as long as the process.
static uint64_t *keys;

KEPT void Keys(size_t n) {
  keys = calloc(n, sizeof *keys);
  for (size_t i = 1; i < n; i++)
    keys[i] = Mix(keys[i - 1]);
}

KEPT void Sort(size_t n) {
  qsort(keys, n, sizeof *keys, CompareKeys);
}

KEPT void Tree(size_t n) {
  void *root = NULL;
  for (size_t i = 0; i < n; i++)
    tsearch(&keys[i], &root, CompareKeys);
}

// Linear, but each read waits for the last, and ever more of them miss the cache.
KEPT void Chase(size_t n) {
  for (size_t step = 0; step < 4 * n; step++)
    sink = keys[(sink + step) % n];
}

KEPT void Fill(size_t n) {
  keys = memset(malloc(4 * n * PAGE_BYTES), 1, 4 * n * PAGE_BYTES);
}

// Quadratic in the C library, which measures the text for each of its letters.
KEPT void Strlen(size_t n) {
  char *volatile text = memset(keys, 'a', n);
  text[n - 1] = '\0';
  for (size_t i = 0; i < strlen(text); i++)
    sink = i;
}

// Linear in instructions, and quadratic in the kernel, which clears ever more pages for a call.
KEPT void Kernel(size_t n) {
  for (size_t i = 0; i < n / 100; i++)
    munmap(mmap(NULL, n * 256, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
           n * 256);
}

INLINED void InlinedLinear(size_t n) {
  Spin(4000 * n);
}

INLINED void InlinedQuadratic(size_t n) {
  Spin(n * n / 16);
}

KEPT void Inlined(size_t n) {
  InlinedLinear(n);
  InlinedQuadratic(n);
}

// Linear is quadratic when it is called from here.
KEPT void Caller(size_t n) {
  for (size_t i = 0; i < n / 100; i++)
    Linear(n / 500);
}

#define PIECE(name)                                                                                \
  { #name, name }
static const struct {
  const char *name;
  void (*run)(size_t n);
} pieces[] = {
    PIECE(Constant),
    PIECE(Logarithm),
    PIECE(Linear),
    PIECE(StartAndLinear),
    PIECE(Quadratic),
    PIECE(SmallQuadratic),
    PIECE(StartAndQuadratic),
    PIECE(Cubic),
    PIECE(Sixth),
    PIECE(Fibonacci),
    PIECE(Factorial),
    PIECE(Keys),
    PIECE(Sort),
    PIECE(Tree),
    PIECE(Chase),
    PIECE(Fill),
    PIECE(Strlen),
    PIECE(Kernel),
    PIECE(Inlined),
    PIECE(Caller),
};

static void *RunPieces(void *arguments) {
  char **words = arguments;
  for (char **word = words + 2; *word != NULL; word++)
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
      if (strcmp(*word, pieces[i].name) == 0)
        pieces[i].run(strtoul(words[1], NULL, 10));
  return NULL;
}

// If the last word is "Twice", a second thread does the same.
int main(int argc, char **argv) {
  pthread_t second;
  int has_second =
      strcmp(argv[argc - 1], "Twice") == 0 && pthread_create(&second, NULL, RunPieces, argv) == 0;
  RunPieces(argv);
  return has_second ? pthread_join(second, NULL) : 0;
}
