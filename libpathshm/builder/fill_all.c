/* Threads take the leaves in turn. Whichever finishes a region's last child goes on to that region,
 * so nobody waits, and the children's matrices are often still in its cache. */
#include "builder/fill_all.h"

#include "base/status.h"
#include "matrix/fill.h"

#include <pthread.h>

typedef struct filling {
    const blueprint *plan;
    const segment *shared;
    _Atomic uint8_t *children_done;
    _Atomic uint32_t taken;
    _Atomic uint64_t entries_done;
    atomic_bool out_of_memory;
} filling;

static void fill_upward(filling *job, uint32_t id, arena *scratch) {
    const tree *parts = &job->shared->parts;
    do {
        const region *part = &parts->regions[id];
        if (!fill_matrix(parts, &job->shared->live, id, region_matrix(parts, part), scratch)) {
            job->out_of_memory = true;
            return;
        }
        job->entries_done += matrix_entries(parts, part);
        id = part->parent;
    } while (id != NO_REGION && ++job->children_done[id] == parts->regions[id].children);
}

static void fill_some(filling *job, bool reports) {
    const tree *parts = &job->shared->parts;
    arena scratch = {0};
    uint64_t reported = 0;
    for (uint32_t turn; !job->out_of_memory && (turn = job->taken++) < parts->is.regions;) {
        uint32_t id = parts->is.regions - 1 - turn;
        if (parts->regions[id].children == 0)
            fill_upward(job, id, &scratch);
        if (reports && job->entries_done > reported + parts->is.entries / 100) {
            reported = job->entries_done;
            report_progress(job->plan, "filling", (double)reported / (double)parts->is.entries);
        }
    }
    arena_free(&scratch);
}

static void *run_thread(void *job) {
    fill_some(job, false);
    return NULL;
}

pathshm_status fill_all(const blueprint *plan, const segment *shared) {
    filling job = {
        .plan = plan, .shared = shared, .children_done = calloc(shared->parts.is.regions, 1)};
    if (!job.children_done)
        return FAIL_MEMORY(plan->error);
    pthread_t threads[255];
    size_t wanted =
        MIN(MIN(plan->options->threads - 1, shared->parts.is.regions / 64), COUNT_OF(threads));
    size_t count = 0;
    report_progress(plan, "filling", 0);
    while (count < wanted && pthread_create(&threads[count], NULL, run_thread, &job) == 0)
        count++;
    fill_some(&job, true);
    while (count)
        pthread_join(threads[--count], NULL);
    free(job.children_done);
    report_progress(plan, "filling", 1);
    return job.out_of_memory
               ? FAIL(plan->error, PATHSHM_NO_MEMORY, "out of memory while filling the matrices")
               : PATHSHM_OK;
}
