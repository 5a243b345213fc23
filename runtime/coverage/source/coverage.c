// The runtime of -fprofile-arcs, which adds each unit's counters to its .gcda file.
//
// Writing a counter also zeroes it, so counts may be written at any time and none
// is written twice. That needs neither malloc nor stdio, unless it fails: a
// program may ask for it in a signal handler, or between vfork and exec.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

// The compiler makes one of these for each unit; see midend/internal/coverage/runtime.go.
struct unit {
  struct unit *next;
  const char *path; // absolute
  uint64_t *counters;
  const struct function { uint32_t checksum, counters; } *functions;
  uint32_t function_count, version, stamp;
};

// The file, in the format of gcc 12, is a header and then a record for each function.
enum {
  DATA_MAGIC = 0x67636461, // "gcda"
  FUNCTION_TAG = 0x01000000,
  COUNTERS_TAG = 0x01a10000,
};
#define SUMMARY_TAG 0xa1000000u

struct header {
  uint32_t magic, version, stamp, checksum;
  uint32_t summary_tag, summary_size, runs, sum_of_maxima;
};

struct __attribute__((packed)) record {
  uint32_t function_tag, function_size, identifier, line_checksum, graph_checksum;
  uint32_t counters_tag, counters_size;
  uint64_t counts[];
};

// The list's last word is a tag of 0.
typedef uint32_t trailer;

// The program and each shared library have their own copy of this code. The dynamic linker gives
// them one registry, unless a library hides its symbols, and then that library keeps its own.
struct registry {
  struct unit *units;
  bool busy;
} __gocc_coverage_registry;

static struct registry *const registry = &__gocc_coverage_registry;

// What a thread had before it took the registry.
struct saved {
  sigset_t signals;
  int error;
};

// Signals wait meanwhile, since a handler that asked for the registry would never get it.
static void take_registry(struct saved *saved) {
  sigset_t all;
  saved->error = errno;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &saved->signals);
  while (__atomic_test_and_set(&registry->busy, __ATOMIC_ACQUIRE))
    sched_yield();
}

static void release_registry(const struct saved *saved) {
  __atomic_clear(&registry->busy, __ATOMIC_RELEASE);
  sigprocmask(SIG_SETMASK, &saved->signals, NULL);
  errno = saved->error;
}

static size_t counter_count(const struct unit *unit) {
  size_t count = 0;
  for (uint32_t i = 0; i < unit->function_count; i++)
    count += unit->functions[i].counters;
  return count;
}

// Applies GCOV_PREFIX_STRIP and GCOV_PREFIX to an absolute path.
static bool relocate(char result[PATH_MAX], const char *path) {
  const char *prefix = getenv("GCOV_PREFIX"), *strip = getenv("GCOV_PREFIX_STRIP");
  int levels = strip ? atoi(strip) : 0;
  if (!prefix || !*prefix)
    prefix = levels > 0 ? "." : "";
  for (; levels > 0 && strchr(path + 1, '/'); levels--)
    path = strchr(path + 1, '/');
  if (strlen(prefix) + strlen(path) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  strcpy(stpcpy(result, prefix), path);
  return true;
}

// Opens a file, and makes it and its directories if need be.
static int create(char *path) {
  const int flags = O_RDWR | O_CREAT | O_CLOEXEC;
  int fd = open(path, flags, 0666);
  if (fd >= 0 || errno != ENOENT)
    return fd;
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0777); // if this matters, open fails
    *slash = '/';
  }
  return open(path, flags, 0666);
}

// Moves the unit's counts into an image of its file, which is all zeros or holds earlier ones.
static void add_counts(struct header *image, struct unit *unit, bool ends_run) {
  *image = (struct header){
      .magic = DATA_MAGIC, .version = unit->version, .stamp = unit->stamp,
      .summary_tag = SUMMARY_TAG, .summary_size = 2 * sizeof(uint32_t), .runs = image->runs + ends_run,
  };
  struct record *record = (struct record *)(image + 1);
  uint64_t *counter = unit->counters;
  for (uint32_t i = 0; i < unit->function_count; i++) {
    struct function function = unit->functions[i];
    record->function_tag = FUNCTION_TAG;
    record->function_size = 3 * sizeof(uint32_t);
    record->identifier = i + 1;
    record->line_checksum = function.checksum;
    record->graph_checksum = function.checksum;
    record->counters_tag = COUNTERS_TAG;
    record->counters_size = function.counters * sizeof(uint64_t);
    for (uint32_t j = 0; j < function.counters; j++)
      record->counts[j] += __atomic_exchange_n(counter++, 0, __ATOMIC_RELAXED); // other threads may be counting
    record = (struct record *)((char *)(record + 1) + record->counters_size);
  }
}

// Returns an image of the file in fresh memory, all zeros if the file is shorter than size; or null.
static void *lock_and_read(int fd, size_t size) {
  void *image = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (image == MAP_FAILED)
    return NULL;
  // Other processes wait until the file is closed. Where there are no locks, the counts are still worth having.
  fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
  if (pread(fd, image, size, 0) != (ssize_t)size)
    memset(image, 0, size);
  return image;
}

static bool write_all(int fd, const char *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = pwrite(fd, data + done, size - done, done);
    if (written < 0)
      return false;
    done += written;
  }
  return ftruncate(fd, size) == 0;
}

// Makes the file what the image is, and frees the image.
static bool write_back(int fd, void *image, size_t size) {
  bool written = write_all(fd, image, size);
  munmap(image, size);
  return written;
}

struct file {
  int fd; // negative if it could not be opened
  const char *path;
  char relocated[PATH_MAX];
};

static void open_file(struct file *file, const char *path) {
  bool has_path = relocate(file->relocated, path);
  file->path = has_path ? file->relocated : path;
  file->fd = has_path ? create(file->relocated) : -1;
}

static void close_file(struct file *file, bool is_written) {
  if (!is_written)
    dprintf(STDERR_FILENO, "coverage: cannot write '%s': %s\n", file->path, strerror(errno));
  if (file->fd >= 0)
    close(file->fd);
}

// Adds the unit's counts to those in its file. A file that other code wrote starts afresh.
static bool merge(int fd, struct unit *unit, bool ends_run) {
  size_t size = sizeof(struct header) + unit->function_count * sizeof(struct record) +
                counter_count(unit) * sizeof(uint64_t) + sizeof(trailer);
  struct header *image = lock_and_read(fd, size);
  if (!image)
    return false;
  if (image->magic != DATA_MAGIC || image->stamp != unit->stamp)
    memset(image, 0, size);
  add_counts(image, unit, ends_run);
  return write_back(fd, image, size);
}

static void write_unit(struct unit *unit, bool ends_run) {
  struct file file;
  open_file(&file, unit->path);
  close_file(&file, file.fd >= 0 && merge(file.fd, unit, ends_run));
}

// These are in profile.c.
static void write_profiles(void), zero_profiles(void);

static void zero_counters(void) {
  for (struct unit *unit = registry->units; unit; unit = unit->next)
    memset(unit->counters, 0, counter_count(unit) * sizeof(uint64_t));
  zero_profiles();
}

// What ran before a fork is the parent's to report. A thread that held the registry does not exist in the child.
static void start_child(void) {
  registry->busy = false;
  zero_counters();
}

static void watch_fork(void) {
  static bool is_watching;
  if (!is_watching) {
    is_watching = true;
    pthread_atfork(NULL, NULL, start_child);
  }
}

HIDDEN void __gocc_coverage_load(struct unit *unit) {
  watch_fork();
  struct saved saved;
  take_registry(&saved);
  unit->next = registry->units;
  registry->units = unit;
  release_registry(&saved);
}

HIDDEN void __gocc_coverage_unload(struct unit *unit) {
  struct saved saved;
  take_registry(&saved);
  write_unit(unit, true);
  struct unit **link = &registry->units;
  while (*link && *link != unit)
    link = &(*link)->next;
  if (*link)
    *link = unit->next;
  release_registry(&saved);
}

HIDDEN void __gocc_coverage_flush(void) {
  struct saved saved;
  take_registry(&saved);
  for (struct unit *unit = registry->units; unit; unit = unit->next)
    write_unit(unit, false);
  write_profiles();
  release_registry(&saved);
}

// Programs call these two by the names that gcc gave them.

HIDDEN void __gcov_dump(void) { __gocc_coverage_flush(); }

HIDDEN void __gcov_reset(void) {
  struct saved saved;
  take_registry(&saved);
  zero_counters();
  release_registry(&saved);
}
