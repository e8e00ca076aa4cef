#include "build/partition/cut.h"

#include <metis.h>

enum {
    IMBALANCE_PER_MILLE = 400,
    LARGE_PIECE = 2000
};

static size_t count_ends(const cutter *job) {
    size_t count = 0;
    for (uint32_t at = 0; at < job->count; at++)
        for (neighbours walk = neighbours_of(job->plan, job->nodes[at]);
             next_neighbour(job->plan, &walk);)
            count += job->local[walk.node] != 0;
    return count;
}

/* METIS takes each edge once from each end. `listed_by` notes who last listed a node. */
static void list_edges(const cutter *job, idx_t *first, idx_t *ends, idx_t *listed_by) {
    for (uint32_t at = 0; at < job->count; at++)
        listed_by[at] = -1;
    first[0] = 0;
    for (uint32_t at = 0; at < job->count; at++) {
        idx_t count = first[at];
        for (neighbours walk = neighbours_of(job->plan, job->nodes[at]);
             next_neighbour(job->plan, &walk);) {
            idx_t other = (idx_t)job->local[walk.node] - 1;
            if (other >= 0 && listed_by[other] != (idx_t)at) {
                listed_by[other] = (idx_t)at;
                ends[count++] = other;
            }
        }
        first[at + 1] = count;
    }
}

cut_result cut_by_metis(cutter *job, uint8_t *sides) {
    size_t end_count = count_ends(job);
    if (end_count == 0) {
        for (uint32_t at = 0; at < job->count; at++)
            sides[at] = at < job->count / 2 ? LEFT : RIGHT;
        return CUT_MADE;
    }
    idx_t *first, *ends, *parts;
    do {
        ARENA_TAKE(&job->scratch, first, job->count + 1);
        ARENA_TAKE(&job->scratch, ends, end_count);
        ARENA_TAKE(&job->scratch, parts, job->count);
    } while (arena_grew(&job->scratch));
    if (job->scratch.failed)
        return CUT_NO_MEMORY;
    list_edges(job, first, ends, parts);
    idx_t options[METIS_NOPTIONS], count = (idx_t)job->count, separator_size;
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_UFACTOR] = IMBALANCE_PER_MILLE;
    options[METIS_OPTION_NSEPS] = job->count > LARGE_PIECE && !is_grid(&job->plan->map) ? 3 : 1;
    int status =
        METIS_ComputeVertexSeparator(&count, first, ends, NULL, options, &separator_size, parts);
    if (status != METIS_OK)
        return status == METIS_ERROR_MEMORY ? CUT_NO_MEMORY : CUT_UNSUITED;
    for (uint32_t at = 0; at < job->count; at++)
        sides[at] = parts[at] == 0 ? LEFT : parts[at] == 1 ? RIGHT : SEPARATOR;
    return CUT_MADE;
}
