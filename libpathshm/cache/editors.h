/* A handle's turn as the editor of its cache. */
#ifndef PATHSHM_CACHE_EDITORS_H
#define PATHSHM_CACHE_EDITORS_H

#include "cache/handle.h"
#include "segment/batch.h"

/* Takes the editors' lock of the map that has the handle's name now, moving the handle there if
 * need be, and finishes what a dead holder left. Release it with unlock_editors(). */
pathshm_status editors_enter(pathshm *cache, double timeout);

/* What must hold for a batch to be applied. See pathshm_batch. */
typedef struct conditions {
    uint64_t generation, version, mark[2];
    bool once, following;
} conditions;

#define NO_CONDITIONS ((conditions){.version = PATHSHM_LATEST})

/* Puts the edits of `context` in the batch. */
typedef pathshm_status batch_gatherer(batch *gathered, const void *context);

/* How every edit is made: under the lock, and whole or not at all. `version` may be NULL. */
pathshm_status edit_cache(pathshm *cache, conditions required, batch_gatherer *gather,
                          const void *context, uint64_t *version);

/* What the cache follows, or "". */
void read_source(const segment *shared, char source[PATHSHM_SOURCE_MAX]);

/* Under the editors' lock. NULL makes it follow nothing. */
void write_source(const segment *shared, const char *source);

#endif
