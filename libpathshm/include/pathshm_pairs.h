/* Many queries in one call (-lpathshm), for a tick that asks thousands.
 *
 * Each pair gets the very answer that the call for one pair would give it. These calls fetch what
 * the next pairs will need while they answer one, and cross a language's boundary only once. Pairs
 * that share a start or a goal are quickest next to each other.
 *
 * The pairs are separate queries with the same options. Each has the whole budget, and an edit may
 * fall between two. statuses[i] is the outcome for pairs[i]: PATHSHM_OK or a positive status. A
 * call returns PATHSHM_OK once every pair has its outcome. It stops at the first error, such as a
 * node that is off the map, and returns it. That pair and those after it then have the error as
 * their status, and the earlier answers stand. A mesh is asked by position, so it refuses these
 * calls with PATHSHM_BAD_ARGUMENT. */
#ifndef PATHSHM_PAIRS_H
#define PATHSHM_PAIRS_H

#include "pathshm.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pathshm_pair {
    pathshm_node from, to;
} pathshm_pair;

/* As pathshm_distance(). costs[i] is PATHSHM_NO_COST where no path was found. `statuses` may be
 * NULL. */
PATHSHM_API pathshm_status pathshm_pair_distances(pathshm *cache, const pathshm_pair *pairs,
                                                  size_t count, const pathshm_options *options,
                                                  double *costs, pathshm_status *statuses);

/* As pathshm_next_step(). steps[i] is PATHSHM_NO_NODE where no path was found. `statuses` may be
 * NULL. */
PATHSHM_API pathshm_status pathshm_pair_next_steps(pathshm *cache, const pathshm_pair *pairs,
                                                   size_t count, const pathshm_options *options,
                                                   pathshm_node *steps, pathshm_status *statuses);

/* As pathshm_path(). The paths with PATHSHM_OK or PATHSHM_PARTIAL lie end to end in `nodes`, each
 * of results[i].length nodes. One that does not fit in what is left of `capacity` gets
 * PATHSHM_SHORT_BUFFER and takes no room, so the sum of all the lengths is enough for every one. */
PATHSHM_API pathshm_status pathshm_pair_paths(pathshm *cache, const pathshm_pair *pairs,
                                              size_t count, const pathshm_options *options,
                                              pathshm_node *nodes, size_t capacity,
                                              pathshm_result *results, pathshm_status *statuses);

#ifdef __cplusplus
}
#endif

#endif
