// The supervisor keeps the writing ends open too, so a pipe never ends, and is only ever empty.
#include "profiles/support/drain.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
  PIPE_BYTES = 1024 * 1024, // the most that Linux grants, so that a writer seldom waits
  CHUNK_BYTES = 128 * 1024,
  KEPT_ERROR_BYTES = 64 * 1024,
};

static int output[2] = {-1, -1};
static int errors[2] = {-1, -1};
static XXH3_state_t output_state;
static size_t output_bytes, error_bytes;
static char chunk[CHUNK_BYTES];

static bool OpenPipe(int ends[2]) {
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
  return fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

bool OpenDrains(void) {
  XXH3_64bits_reset(&output_state);
  return OpenPipe(output) && OpenPipe(errors);
}

void WriteToDrains(void) {
  dup2(output[1], STDOUT_FILENO);
  dup2(errors[1], STDERR_FILENO);
}

static ssize_t HashChunk(int file, XXH3_state_t *state) {
  ssize_t size = read(file, chunk, sizeof chunk);
  if (size > 0)
    XXH3_64bits_update(state, chunk, (size_t)size);
  return size;
}

static bool DrainOutput(void) {
  ssize_t size = HashChunk(output[0], &output_state);
  output_bytes += (size_t)MAX(size, 0);
  return size > 0;
}

static bool DrainErrors(void) {
  ssize_t size = read(errors[0], chunk, sizeof chunk);
  if (size > 0 && error_bytes < KEPT_ERROR_BYTES && write(STDERR_FILENO, chunk, (size_t)size) > 0)
    error_bytes += (size_t)size;
  return size > 0;
}

bool DrainUntilReadable(int file, double seconds) {
  struct pollfd files[] = {{file, POLLIN, 0}, {output[0], POLLIN, 0}, {errors[0], POLLIN, 0}};
  struct timespec wait = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
  ppoll(files, G_N_ELEMENTS(files), &wait, NULL);
  if (files[0].revents != 0)
    return true;
  if (files[1].revents != 0)
    DrainOutput();
  if (files[2].revents != 0)
    DrainErrors();
  return false;
}

// A server that was left running may write for ever, but a pipe holds only so much of the past.
void FinishDrains(Outcome *outcome) {
  for (int i = 0; i <= PIPE_BYTES / CHUNK_BYTES; i++)
    if (!DrainOutput() && !DrainErrors())
      break;
  DrainErrors();
  outcome->output_hash = XXH3_64bits_digest(&output_state);
  outcome->output_bytes = output_bytes;
}

bool HashFile(const char *path, uint64_t *hash) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  ssize_t size;
  while ((size = HashChunk(file, &state)) > 0)
    continue;
  close(file);
  *hash = XXH3_64bits_digest(&state);
  return size == 0;
}
