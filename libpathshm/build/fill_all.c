/* Threads take the leaves in turn. Whichever finishes a region's last child goes on to that region,
 * so nobody waits, and the children's matrices are often still in its cache. */
#include "build/fill_all.h"

#include "base/status.h"
#include "build/parallel.h"
#include "matrix/alike.h"
#include "matrix/fill.h"

#include <string.h>

typedef struct filling {
    const blueprint *plan;
    draft *made;
    const layer *layer;
    pthread_t caller; /* the one that reports progress */
    _Atomic uint8_t *children_done;
    _Atomic uint32_t taken;
    _Atomic uint32_t regions_done;
    _Atomic pathshm_status status;
} filling;

/* Layers share the matrices that are equal. */
static pathshm_status fill_region(const filling *job, uint32_t id, arena *scratch,
                                  matrix_ref *ref) {
    const segment *shared = job->made->shared;
    const region_tree *tree = &job->layer->tree;
    map_terrain terrain = layer_terrain(shared, job->layer);
    for (const layer *earlier = shared->layers; earlier < job->layer; earlier++) {
        map_terrain theirs = layer_terrain(shared, earlier);
        *ref = store_ref(&earlier->tree.store, id);
        if (region_is_alike((const region_tree *[]){tree, &earlier->tree},
                            (const map_terrain *[]){&terrain, &theirs}, id))
            return PATHSHM_OK;
    }
    packed_matrix filled;
    if (!fill_matrix(tree, &terrain, id, scratch, &filled))
        return PATHSHM_NO_MEMORY;
    for (const layer *earlier = shared->layers; earlier < job->layer; earlier++) {
        *ref = store_ref(&earlier->tree.store, id);
        if (matrices_are_equal(filled, stored_matrix(tree, id, *ref)))
            return PATHSHM_OK;
    }
    return draft_store(job->made, filled, ref) ? PATHSHM_OK : PATHSHM_NO_SPACE;
}

static void fill_upward(filling *job, uint32_t id, arena *scratch) {
    const region_tree *tree = &job->layer->tree;
    do {
        matrix_ref ref;
        pathshm_status status = fill_region(job, id, scratch, &ref);
        if (status != PATHSHM_OK) {
            job->status = status;
            return;
        }
        atomic_store_explicit(&tree->store.refs[id], ref, memory_order_relaxed);
        job->regions_done++;
        id = tree->regions[id].parent;
    } while (id != NO_REGION && ++job->children_done[id] == tree->regions[id].children);
}

static void fill_some(void *context, size_t number) {
    (void)number;
    filling *job = context;
    bool reports = pthread_equal(pthread_self(), job->caller);
    const region_tree *tree = &job->layer->tree;
    double all = (double)tree->facts.regions * job->made->shared->layer_count;
    arena scratch = {0};
    uint32_t reported = job->regions_done;
    for (uint32_t turn; !job->status && (turn = job->taken++) < tree->facts.regions;) {
        uint32_t id = tree->facts.regions - 1 - turn;
        if (tree->regions[id].children == 0)
            fill_upward(job, id, &scratch);
        if (reports && job->regions_done > reported + all / 100)
            report_progress(job->plan, "filling", (reported = job->regions_done) / all);
    }
    arena_free(&scratch);
}

pathshm_status fill_all(const blueprint *plan, draft *made) {
    const segment *shared = made->shared;
    uint32_t regions = shared->tree.facts.regions;
    filling job = {
        .plan = plan, .made = made, .caller = pthread_self(), .children_done = malloc(regions)};
    if (!job.children_done)
        return FAIL_MEMORY(plan->error);
    uint32_t threads = MIN(plan->options->threads, regions / 64 + 1);
    report_progress(plan, "filling", 0);
    for (uint32_t index = 0; index < shared->layer_count && !job.status; index++) {
        memset((void *)job.children_done, 0, regions);
        job.layer = &shared->layers[index];
        job.taken = 0;
        parallel_for(threads, threads, fill_some, &job);
    }
    free(job.children_done);
    report_progress(plan, "filling", 1);
    if (job.status == PATHSHM_NO_SPACE)
        return draft_overflow(made, plan->error);
    if (job.status)
        return FAIL(plan->error, PATHSHM_NO_MEMORY, "out of memory while filling the matrices");
    draft_settle(made);
    return PATHSHM_OK;
}
