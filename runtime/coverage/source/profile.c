
// The runtime of -fprofile-generate. It is compiled after coverage.c, whose lock and files it shares.
// midend/internal/coverage/profile_file.go describes the file that it writes.

enum { PROFILE_VERSION = 1, TARGETS_PER_SITE = 4 };
#define PROFILE_MAGIC 0x666f727063636f67u // "goccprof"

// A site holds the most frequent targets of one indirect call.
struct site {
  struct target {
    const void *address;
    uint64_t identity; // 0 until a survey has looked the address up
    uint64_t count;
  } targets[TARGETS_PER_SITE];
};

// The compiler makes one of these for each unit; see midend/internal/coverage/profile_generate.go.
struct profile {
  struct profile *next;
  const char *path; // absolute
  const struct outline { uint64_t identity, checksum, counters, sites; } *functions;
  uint64_t *counters;
  struct site *sites;
  struct callee { const void *address; uint64_t identity; } *callees; // an address is null until its function has run
  uint64_t function_count, counter_count, site_count, callee_count;
};

struct profile_header { uint64_t magic, version, program_total, function_count; };
struct stored_site { struct stored_target { uint64_t identity, count; } targets[TARGETS_PER_SITE]; };

// This is shared with other libraries as the registry is, and guarded by its lock.
struct profiles {
  struct profile *units;
  uint64_t unloaded_total; // what the units that are gone have counted
} __gocc_profile_registry;

static struct profiles *const profiles = &__gocc_profile_registry;

#define LOAD(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define STORE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)

// Notes one call (Misra and Gries, "Finding Repeated Elements", 1982). A count is never too high, and
// a target that takes over a fifth of the calls keeps its place. Threads that race may lose a few calls.
HIDDEN void __gocc_profile_call(struct site *site, const void *address) {
  struct target *vacant = NULL, *end = site->targets + TARGETS_PER_SITE;
  for (struct target *t = site->targets; t < end; t++) {
    uint64_t count = LOAD(t->count);
    if (LOAD(t->address) == address) {
      STORE(t->count, count + 1);
      return;
    }
    if (count == 0 && !vacant)
      vacant = t;
  }
  if (vacant) {
    STORE(vacant->address, address);
    STORE(vacant->identity, 0);
    STORE(vacant->count, 1);
    return;
  }
  for (struct target *t = site->targets; t < end; t++) {
    uint64_t count = LOAD(t->count);
    STORE(t->count, count - (count > 0));
  }
}

static uint64_t identity_of(const void *address) {
  for (struct profile *unit = profiles->units; unit; unit = unit->next)
    for (uint64_t i = 0; i < unit->callee_count; i++)
      if (LOAD(unit->callees[i].address) == address)
        return unit->callees[i].identity;
  return 0;
}

static uint64_t total_of(const struct profile *unit) {
  uint64_t total = 0;
  for (uint64_t i = 0; i < unit->counter_count; i++)
    total += LOAD(unit->counters[i]);
  return total;
}

// Does what needs all the units, before any is written: it names the targets of
// calls, and returns the sum of the program's counters, by which the compiler tells what is hot.
static uint64_t survey(void) {
  uint64_t total = profiles->unloaded_total;
  for (struct profile *unit = profiles->units; unit; unit = unit->next) {
    total += total_of(unit);
    for (struct site *site = unit->sites; site < unit->sites + unit->site_count; site++)
      for (struct target *t = site->targets; t < site->targets + TARGETS_PER_SITE; t++)
        if (LOAD(t->count) > 0 && LOAD(t->identity) == 0)
          STORE(t->identity, identity_of(LOAD(t->address)));
  }
  return total;
}

// Adds calls to their target's place, or gives them that of a rarer target.
static void add_target(struct stored_site *site, struct stored_target calls) {
  struct stored_target *rarest = site->targets;
  for (struct stored_target *t = site->targets; t < site->targets + TARGETS_PER_SITE; t++) {
    if (t->identity == calls.identity) {
      t->count += calls.count;
      return;
    }
    if (t->count < rarest->count)
      rarest = t;
  }
  if (calls.count > rarest->count)
    *rarest = calls;
}

// Moves the unit's counts into the part of an image of its file that follows the outlines.
static void add_profile(uint64_t *counts, struct profile *unit) {
  for (uint64_t i = 0; i < unit->counter_count; i++)
    counts[i] += __atomic_exchange_n(&unit->counters[i], 0, __ATOMIC_RELAXED);
  struct stored_site *sites = (struct stored_site *)(counts + unit->counter_count);
  for (uint64_t i = 0; i < unit->site_count; i++)
    for (struct target *t = unit->sites[i].targets; t < unit->sites[i].targets + TARGETS_PER_SITE; t++) {
      struct stored_target calls = {LOAD(t->identity), __atomic_exchange_n(&t->count, 0, __ATOMIC_RELAXED)};
      if (calls.identity != 0)
        add_target(&sites[i], calls);
    }
}

// Adds the unit's counts to those in its file. A file with other functions starts afresh.
static bool merge_profile(int fd, struct profile *unit, uint64_t program_total) {
  size_t outlines_size = unit->function_count * sizeof(struct outline);
  size_t size = sizeof(struct profile_header) + outlines_size + unit->counter_count * sizeof(uint64_t) +
                unit->site_count * sizeof(struct stored_site);
  struct profile_header *image = lock_and_read(fd, size);
  if (!image)
    return false;
  struct outline *outlines = (struct outline *)(image + 1);
  bool is_same = image->magic == PROFILE_MAGIC && image->version == PROFILE_VERSION &&
                 image->function_count == unit->function_count && memcmp(outlines, unit->functions, outlines_size) == 0;
  if (!is_same) {
    memset(image, 0, size);
    *image = (struct profile_header){PROFILE_MAGIC, PROFILE_VERSION, 0, unit->function_count};
    memcpy(outlines, unit->functions, outlines_size);
  }
  image->program_total += program_total;
  add_profile((uint64_t *)(outlines + unit->function_count), unit);
  return write_back(fd, image, size);
}

static void write_profile(struct profile *unit, uint64_t program_total) {
  struct file file;
  open_file(&file, unit->path);
  close_file(&file, file.fd >= 0 && merge_profile(file.fd, unit, program_total));
}

static void write_profiles(void) {
  uint64_t total = survey();
  for (struct profile *unit = profiles->units; unit; unit = unit->next)
    write_profile(unit, total);
  profiles->unloaded_total = 0;
}

static void zero_profiles(void) {
  for (struct profile *unit = profiles->units; unit; unit = unit->next) {
    memset(unit->counters, 0, unit->counter_count * sizeof(uint64_t));
    memset(unit->sites, 0, unit->site_count * sizeof(struct site));
  }
  profiles->unloaded_total = 0;
}

HIDDEN void __gocc_profile_load(struct profile *unit) {
  watch_fork();
  struct saved saved;
  take_registry(&saved);
  unit->next = profiles->units;
  profiles->units = unit;
  release_registry(&saved);
}

HIDDEN void __gocc_profile_unload(struct profile *unit) {
  // The units that share this copy of the code are unloaded together, so one survey serves them all.
  static bool is_surveyed;
  static uint64_t program_total;
  struct saved saved;
  take_registry(&saved);
  if (!is_surveyed) {
    is_surveyed = true;
    program_total = survey();
  }
  profiles->unloaded_total += total_of(unit);
  write_profile(unit, program_total);
  struct profile **link = &profiles->units;
  while (*link && *link != unit)
    link = &(*link)->next;
  if (*link)
    *link = unit->next;
  release_registry(&saved);
}
