/* A segment that is being made. It has no name until it is complete, so a failure or a kill leaves
 * nothing behind.
 *
 * To take a name over, the replacer holds the old segment's editors' lock, sets its `moving`, links
 * the new file to a fixed temporary name and renames that. Readers that see `moving` look the name
 * up again. If the replacer dies before the rename, the next holder of the lock clears both. */
#ifndef PATHSHM_BUILD_DRAFT_H
#define PATHSHM_BUILD_DRAFT_H

#include "segment/segment.h"

#include <pathshm_build.h>
#include <pthread.h>

typedef struct draft {
    int descriptor;
    segment *shared;
    _Atomic uint64_t heap_top, allocated; /* the latter from the start of the file */
    pthread_mutex_t growing;
    atomic_bool no_huge_pages;
} draft;

/* PATHSHM_EXISTS if the name is taken and may not be replaced, to fail before the work is done. */
pathshm_status draft_check_name(const cache_name *name, const pathshm_build_options *options,
                                pathshm_error *error);

/* The most bytes that a new segment could have now. */
uint64_t draft_room(void);

/* The error for a segment that needs `bytes`, or with `at_least` more, which is over draft_room().
 */
pathshm_status draft_refuse(const cache_name *name, uint64_t bytes, bool at_least,
                            pathshm_error *error);

/* Makes a zeroed segment for the counts in `header`, of which it works out the last three. All but
 * the growing sections is allocated, by `threads` threads; 0 is one for each core. */
pathshm_status draft_create(const cache_name *name, const segment_header *header, uint32_t threads,
                            draft *made, pathshm_error *error);

/* Once the fixed sections but for the doors, and the states as built, are in place: derives the
 * other items, and every layer's terrain. The draft can then be edited like any segment. */
pathshm_status draft_derive(draft *made, pathshm_error *error);

/* Copies a matrix to the heap, from any thread. False if shared memory is full. */
bool draft_store(draft *made, packed_matrix matrix, matrix_ref *ref);

/* The error for that. The draft is of no use afterwards. */
pathshm_status draft_overflow(draft *made, pathshm_error *error);

/* Once every matrix is stored: they reflect the edits made so far. */
void draft_settle(draft *made);

/* Seals the segment and gives it the name, as the options' flags, permissions and group say. */
pathshm_status draft_publish(const draft *made, const cache_name *name,
                             const pathshm_build_options *options, pathshm_error *error);

/* Call after a successful draft_create(), published or not. */
void draft_close(draft *made);

#endif
