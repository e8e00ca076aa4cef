#include "query/goals/sharing.h"

#include "query/workspace.h"

enum {
    FEWEST_TO_SPREAD = 32,
    SPREAD_OVER_CLIMB = 10 /* the time that each takes for a boundary node */
};

typedef struct weighing {
    const region_tree *tree;
    node_table *chains; /* by region: what chain_work() gave, plus 1 */
    uint64_t spread_work;
} weighing;

/* A climb's work from the region to the root. It skips open regions, which a spread does not. */
static uint32_t chain_work(weighing *job, uint32_t id) {
    uint32_t known = id == NO_REGION ? 1 : node_table_get(job->chains, id);
    if (known)
        return known - 1;
    const tree_region *region = &job->tree->regions[id];
    uint32_t work = chain_work(job, region->parent);
    work += region_open_ground(job->tree, id) ? 0 : region->boundary;
    job->spread_work += region->boundary;
    /* Without memory for the note, the region is only counted again. */
    node_table_add(job->chains, id, work + 1);
    return work;
}

bool spread_pays(const query_context *query, node_set targets, const uint64_t *bounds,
                 size_t count) {
    if (count < FEWEST_TO_SPREAD || query->best_trust == MATRIX_INVALID)
        return false;
    weighing job = {&query->layer->tree, &query->work->chains, 0};
    node_table_clear(job.chains);
    uint64_t climb_work = 0, weighed = 0;
    for (size_t i = 0; i < targets.count; i++) {
        if (bounds[i] == NO_PATH)
            continue;
        climb_work += chain_work(&job, home_region(job.tree, targets.nodes[i]));
        /* Scattered targets show themselves early. */
        if (SPREAD_OVER_CLIMB * job.spread_work > climb_work / ++weighed * count)
            return false;
    }
    return true;
}
