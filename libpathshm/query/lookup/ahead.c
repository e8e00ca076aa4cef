#include "query/lookup/ahead.h"

#include "matrix/valleys.h"
#include "query/lookup/variants.h"

/* How many queries before its own an end takes each step. */
enum {
    ROWS_AHEAD = 1,
    REGION_AHEAD,
    HOME_AHEAD,
    INDEX_AHEAD
};

ALWAYS_INLINE void fetch_first_level(const layer *seen, uint32_t id, uint32_t slot, direction way) {
    const cost_matrix costs = matrix_of(&seen->tree, id);
    const tree_region *region = costs.region;
    size_t size = coding_bytes(rows_coding(costs.form));
    fetch_record(seen, id ? region->parent : 0);
    fetch_span(costs.places + region->own, region->boundary * sizeof *costs.places);
    fetch_span(costs.start + costs.rows_at[way] + row_index(&costs, slot, region->own) * size,
               region->boundary * size);
}

ALWAYS_INLINE void fetch_for_end(const layer *seen, pathshm_node node, direction way,
                                 const size_t ahead) {
    const region_tree *tree = &seen->tree;
    const graph *map = tree->map;
    if (node >= map->facts.node_limit)
        return;
    if (ahead == INDEX_AHEAD) {
        if (map->ranks)
            __builtin_prefetch(&map->ranks[node / 32]);
        __builtin_prefetch((const void *)&seen->ground[node]);
        return;
    }
    uint32_t index = graph_index(map, node);
    if (index == NO_INDEX)
        return;
    if (ahead == HOME_AHEAD) {
        __builtin_prefetch(&tree->home_region[index]);
        __builtin_prefetch(&tree->home_slot[index]);
    } else if (ahead == REGION_AHEAD) {
        fetch_record(seen, tree->home_region[index]);
    } else {
        fetch_first_level(seen, tree->home_region[index], tree->home_slot[index], way);
    }
}

void fetch_ahead(const layer *seen, const pathshm_pair *pairs, size_t count) {
#pragma GCC unroll 4
    for (size_t ahead = ROWS_AHEAD; ahead <= INDEX_AHEAD; ahead++)
        if (ahead < count && !seen->tree.map->mesh) {
            fetch_for_end(seen, pairs[ahead].from, FORWARD, ahead);
            fetch_for_end(seen, pairs[ahead].to, BACKWARD, ahead);
        }
}
