/* A small cache that goes back and forth between two states, one batch apart, for tests that cut
 * that batch or its repair short. */
#ifndef PATHSHM_TESTS_SCENE_H
#define PATHSHM_TESTS_SCENE_H

#include "support/span.h"

/* A grid, a grid with one-way links, and a directed graph with free arcs. Each comes with a batch
 * that only makes things dearer, and with a mixed one. */
enum {
    SCENE_KINDS = 6
};

typedef enum scene_state {
    BEFORE,
    AFTER,
    EITHER
} scene_state;

typedef struct scene {
    rng random;
    pathshm_build_options options;
    const char *name;
    pathshm *reader, *writer; /* the reader's mapping is read-only */
    world models[2];
    span spans[3];
    pathshm_map *maps[2];
    pathshm *rebuilt[2];          /* caches that were built in each state */
    pathshm_edit batches[2][100]; /* that lead to each side */
    size_t batch_sizes[2];
} scene;

/* Starts BEFORE, without a repairer. `queue_size` may be 0. */
scene *scene_create(unsigned kind, uint32_t queue_size);

/* The same with a tiny map and no covers, so that a replacement can be built in either state. */
scene *scene_of_two_maps(void);

/* The same for any two states of one map. The scene takes them over. */
scene *scene_between(world before, world after, uint32_t queue_size);
void scene_destroy(scene *play);

/* Jobs, whose context is the scene. They use its writer. */
pathshm_status scene_edit(void *play); /* from BEFORE to AFTER */
pathshm_status scene_undo(void *play);
pathshm_status scene_repair(void *play);
pathshm_status scene_touch(void *play);   /* an empty batch, which only takes the editors' lock */
pathshm_status scene_replace(void *play); /* with a cache that is built AFTER */
pathshm_status scene_serve_repair(void *play); /* for ever, and sleeps unless it is woken */

/* Replaces the cache. Covered nodes come back as doors. */
pathshm_status scene_build(scene *play, scene_state which);

/* Keeps the writer, which has the role, from filling matrices that a search could mend. */
void scene_repair_by_search(scene *play);

/* Waits for another process to catch up with repair. */
void scene_await_repair(scene *play);

/* Kills an editor that has committed the batch, and then made so many further writes. */
void scene_kill_editor(scene *play, unsigned further_writes);

/* Which state the nodes are in. Fails the test if it is neither. */
scene_state scene_side(scene *play);

/* Requires that queries fit that side, and that each matrix which claims to be valid is. */
void scene_assert_answers(scene *play, scene_state which);

/* Repairs, then requires that nothing is stale or odd, that sync returns, and that the ground, the
 * lanes and the matrices have the bits of a rebuild. */
void scene_assert_repairs_to(scene *play, scene_state which);

/* The regions whose matrix is being written, or was when its repairer died. */
unsigned scene_odd_counts(const scene *play);

#endif
