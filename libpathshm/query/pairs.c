/* Many pairs in one call. Each goes through the public call for one, so the answers can't differ.
 */
#include "base/status.h"
#include "query/lookup/ahead.h"
#include "query/query.h"

#include <pathshm_pairs.h>

typedef struct pair_batch {
    pathshm *cache;
    const pathshm_pair *pairs;
    size_t count;
    pathshm_status *statuses;
    pathshm_status failure;
    uint32_t profile;
} pair_batch;

static pair_batch begin_batch(pathshm *cache, bool complete, const pathshm_pair *pairs,
                              size_t count, const pathshm_options *options,
                              pathshm_status *statuses) {
    query_context query;
    pathshm_status status = query_open(&query, cache, complete, options);
    uint32_t profile = status == PATHSHM_OK ? query.layer->profile_index : 0;
    return (pair_batch){cache, pairs, count, statuses, status, profile};
}

/* Whether pair `at` is to be asked. */
static bool begin_pair(const pair_batch *batch, size_t at) {
    if (batch->failure != PATHSHM_OK)
        return false;
    /* Any pair may move the handle to a new map, with fewer profiles. */
    const segment *shared = batch->cache->shared;
    fetch_ahead(&shared->layers[batch->profile < shared->layer_count ? batch->profile : 0],
                batch->pairs + at, batch->count - at);
    return true;
}

/* Returns whether a path was found. */
static bool end_pair(pair_batch *batch, size_t at, pathshm_status status) {
    batch->failure = MIN(batch->failure, status);
    if (batch->statuses)
        batch->statuses[at] = status;
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

pathshm_status pathshm_pair_distances(pathshm *cache, const pathshm_pair *pairs, size_t count,
                                      const pathshm_options *options, double *costs,
                                      pathshm_status *statuses) {
    bool complete = !count || (pairs && costs);
    pair_batch batch = begin_batch(cache, complete, pairs, count, options, statuses);
    for (size_t i = 0; i < count && complete; i++) {
        pathshm_status status = batch.failure;
        if (begin_pair(&batch, i))
            status = pathshm_distance(cache, pairs[i].from, pairs[i].to, options, &costs[i]);
        if (!end_pair(&batch, i, status))
            costs[i] = PATHSHM_NO_COST;
    }
    return batch.failure;
}

pathshm_status pathshm_pair_next_steps(pathshm *cache, const pathshm_pair *pairs, size_t count,
                                       const pathshm_options *options, pathshm_node *steps,
                                       pathshm_status *statuses) {
    bool complete = !count || (pairs && steps);
    pair_batch batch = begin_batch(cache, complete, pairs, count, options, statuses);
    for (size_t i = 0; i < count && complete; i++) {
        pathshm_status status = batch.failure;
        if (begin_pair(&batch, i))
            status = pathshm_next_step(cache, pairs[i].from, pairs[i].to, options, &steps[i]);
        if (!end_pair(&batch, i, status))
            steps[i] = PATHSHM_NO_NODE;
    }
    return batch.failure;
}

pathshm_status pathshm_pair_paths(pathshm *cache, const pathshm_pair *pairs, size_t count,
                                  const pathshm_options *options, pathshm_node *nodes,
                                  size_t capacity, pathshm_result *results,
                                  pathshm_status *statuses) {
    bool complete = (!count || (pairs && results && statuses)) && (nodes || !capacity);
    pair_batch batch = begin_batch(cache, complete, pairs, count, options, statuses);
    for (size_t i = 0, used = 0; i < count && complete; i++) {
        pathshm_status status = batch.failure;
        if (begin_pair(&batch, i))
            status = pathshm_path(cache, pairs[i].from, pairs[i].to, options,
                                  nodes ? nodes + used : NULL, capacity - used, &results[i]);
        else
            results[i] = (pathshm_result){.end = PATHSHM_NO_NODE};
        used += end_pair(&batch, i, status) ? results[i].length : 0;
    }
    return batch.failure;
}
