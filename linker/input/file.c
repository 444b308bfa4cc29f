#include "linker/input/file.h"

#include "linker/support/error.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

MappedFile MapFile(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0)
    Fail("cannot open %s: %s", path, strerror(errno));
  if (!S_ISREG(status.st_mode))
    Fail("%s: is a %s, not an object or an archive", path,
         S_ISDIR(status.st_mode) ? "directory" : "device or pipe");
  if (status.st_size == 0)
    Fail("%s: the file is empty", path);
  size_t size = (size_t)status.st_size;
  void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED)
    Fail("cannot read %s: %s", path, strerror(errno));
  close(descriptor);
  return (MappedFile){path, bytes, size, status.st_dev, status.st_ino};
}
