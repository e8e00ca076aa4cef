/* Threads take the leaves in turn. Whichever finishes a region's last child goes on to that region,
 * so nobody waits, and the children's matrices are often still in its cache. */
#include "build/fill_all.h"

#include "base/status.h"
#include "build/parallel.h"
#include "matrix/fill.h"

#include <pthread.h>

typedef struct filling {
    const blueprint *plan;
    const segment *shared;
    pthread_t caller; /* the one that reports progress */
    _Atomic uint8_t *children_done;
    _Atomic uint32_t taken;
    _Atomic uint64_t entries_done;
    atomic_bool out_of_memory;
} filling;

static void fill_upward(filling *job, uint32_t id, arena *scratch) {
    const region_tree *tree = &job->shared->tree;
    do {
        const tree_region *region = &tree->regions[id];
        if (!fill_matrix(tree, &job->shared->live, id, region_matrix(tree, region), scratch)) {
            job->out_of_memory = true;
            return;
        }
        job->entries_done += matrix_entries(tree, region);
        id = region->parent;
    } while (id != NO_REGION && ++job->children_done[id] == tree->regions[id].children);
}

static void fill_some(void *context, size_t number) {
    (void)number;
    filling *job = context;
    bool reports = pthread_equal(pthread_self(), job->caller);
    const region_tree *tree = &job->shared->tree;
    arena scratch = {0};
    uint64_t reported = 0;
    for (uint32_t turn; !job->out_of_memory && (turn = job->taken++) < tree->facts.regions;) {
        uint32_t id = tree->facts.regions - 1 - turn;
        if (tree->regions[id].children == 0)
            fill_upward(job, id, &scratch);
        if (reports && job->entries_done > reported + tree->facts.entries / 100) {
            reported = job->entries_done;
            report_progress(job->plan, "filling", (double)reported / (double)tree->facts.entries);
        }
    }
    arena_free(&scratch);
}

pathshm_status fill_all(const blueprint *plan, const segment *shared) {
    filling job = {.plan = plan,
                   .shared = shared,
                   .caller = pthread_self(),
                   .children_done = calloc(shared->tree.facts.regions, 1)};
    if (!job.children_done)
        return FAIL_MEMORY(plan->error);
    uint32_t threads = MIN(plan->options->threads, shared->tree.facts.regions / 64 + 1);
    report_progress(plan, "filling", 0);
    parallel_for(threads, threads, fill_some, &job);
    free(job.children_done);
    report_progress(plan, "filling", 1);
    return job.out_of_memory
               ? FAIL(plan->error, PATHSHM_NO_MEMORY, "out of memory while filling the matrices")
               : PATHSHM_OK;
}
