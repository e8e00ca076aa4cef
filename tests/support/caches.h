/* Whole caches: their saved files, their files in the shared-memory folder, and their repairers.
 * These fail the test on any error. */
#ifndef PATHSHM_TESTS_CACHES_H
#define PATHSHM_TESTS_CACHES_H

#include "support/world.h"

typedef struct contents {
    char *data; /* the caller frees it */
    size_t bytes;
} contents;

contents read_whole(const char *path);

/* What pathshm_save() writes. */
contents saved_contents(pathshm *cache);

/* Loads the file under a new name and attaches for writing. The cache must be wholly valid. */
pathshm *load_valid(const char *file);

void assert_same_contents(contents one, contents other);

/* Compares every node's state with the model's. */
void assert_states_match(const world *model, pathshm *cache);

/* The same, and then some random queries. */
void assert_cache_matches(const world *model, pathshm *cache, rng *random);

/* Compares the bits of the ground, the lanes and the matrices. */
void assert_same_derived(const pathshm *repaired, const pathshm *built);

/* The part of the heap that is allocated. */
uint32_t *heap_words(const pathshm *cache, size_t *bytes);

/* Applies single random edits to both. */
void edit_randomly(world *model, pathshm *cache, rng *random, unsigned count);

/* Forks a repairer, and waits until it has the role, which the handle gives up. */
pid_t start_repairer(pathshm *cache);

/* Kills a child, which must not have ended by itself. */
void end_child(pid_t child);

/* The cache's file. Valid until the next call. */
const char *cache_path(const char *name);

/* Requires that there is no file for the name, not even a temporary one. */
void assert_no_cache(const char *name);

/* Says why a test can't run here. */
void report_skip(const char *reason);

#endif
