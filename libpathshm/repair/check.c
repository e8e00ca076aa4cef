/* Comparing each valid matrix with one filled afresh from the live arcs and its children's
 * matrices. By induction from the leaves, that is a comparison with a rebuild. */
#include "matrix/fill.h"
#include "query/handle.h"
#include "segment/stamps.h"

typedef enum finding {
    SOUND,
    SKIPPED,
    WRONG,
    NO_MEMORY
} finding;

typedef struct checking {
    pathshm *cache;
    u32_array matrix;
    arena scratch;
    size_t wrong_at;
    uint32_t wrong_entry;
} checking;

static finding check_region(checking *job, uint32_t id) {
    const segment *shared = job->cache->shared;
    const region *part = &shared->parts.regions[id];
    size_t count = matrix_entries(&shared->parts, part);
    uint64_t writes, changed = shared->stamps[id].changed_at;
    if (matrix_validity(shared, id, &writes) != MATRIX_EXACT)
        return SKIPPED;
    if (!ARRAY_RESERVE(job->matrix, count + VECTOR) ||
        !fill_matrix(&shared->parts, &shared->live, id, job->matrix.items, &job->scratch))
        return NO_MEMORY;
    const uint32_t *matrix = region_matrix(&shared->parts, part);
    for (job->wrong_at = 0; job->wrong_at < count; job->wrong_at++) {
        job->wrong_entry = entry_load(matrix + job->wrong_at);
        if (job->wrong_entry != job->matrix.items[job->wrong_at])
            break;
    }
    /* Any edit that the fill could have seen, in an arc or a child, stamped this region first. */
    if (!matrix_unchanged(shared, id, writes) || shared->stamps[id].changed_at != changed)
        return SKIPPED;
    return job->wrong_at == count ? SOUND : WRONG;
}

pathshm_status pathshm_check(pathshm *cache, unsigned flags, pathshm_check_report *report) {
    TRY(handle_enter(cache, true));
    if (flags)
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "check has no flag %#x", flags);
    checking job = {.cache = cache};
    pathshm_check_report counts = {0};
    pathshm_status status = PATHSHM_OK;
    for (uint32_t id = cache->shared->parts.is.regions; id-- && status != PATHSHM_NO_MEMORY;) {
        finding found = check_region(&job, id);
        counts.regions_checked += found == SOUND || found == WRONG;
        counts.regions_skipped += found == SKIPPED;
        counts.regions_wrong += found == WRONG;
        if (found == NO_MEMORY)
            status = FAIL_MEMORY(&cache->error);
        if (found == WRONG && status == PATHSHM_OK)
            status =
                FAIL(&cache->error, PATHSHM_DAMAGED,
                     "the cache \"%s\" is damaged: entry %zu of region %u is %u, and should be %u",
                     cache->name.text, job.wrong_at, id, job.wrong_entry,
                     job.matrix.items[job.wrong_at]);
    }
    free(job.matrix.items);
    arena_free(&job.scratch);
    if (report)
        *report = counts;
    return status;
}
