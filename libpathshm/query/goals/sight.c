#include "query/goals/sight.h"

#include "map/grid/sight.h"
#include "query/local/overlay.h"
#include "query/query.h"

static pathshm_status keep_seeing(lookout *round, const map_terrain *terrain) {
    u32_array *found = round->found;
    point goal = grid_point(terrain->map, round->centre);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        point from = grid_point(terrain->map, found->items[i]);
        if (!spend_looks(round, (uint64_t)abs(from.x - goal.x) + (uint64_t)abs(from.y - goal.y)))
            return PATHSHM_OVER_BUDGET;
        if (line_of_sight_into(terrain, from, goal))
            found->items[kept++] = found->items[i];
    }
    found->count = kept;
    return PATHSHM_OK;
}

/* Only the ground of the avoided cells between two nodes changes, and it is put back. The lanes are
 * left out meanwhile. */
static void swap_avoided(overlay *laid, pathshm_node low, pathshm_node high, bool lift) {
    FOR_EACH_ENTRY(entry, &laid->avoided) {
        if (entry->node >= low && entry->node <= high &&
            !node_table_get(&laid->opened, entry->node))
            atomic_store_explicit(&laid->copy.ground[entry->node],
                                  lift ? overlay_unavoided(laid, entry->node) : 0,
                                  memory_order_relaxed);
    }
}

pathshm_status keep_those_in_sight(lookout *round) {
    const query_context *query = round->query;
    const u32_array *found = round->found;
    if (!found->count || (!query->overlay && !query->options.profile))
        return keep_seeing(round, &query->terrain);
    overlay *laid;
    TRY(query_overlay(query, 0, &laid));
    /* A line between hexagons may stray a row beyond those of its ends. */
    uint32_t margin = 2 * query->terrain.map->facts.width;
    pathshm_node low = MIN(found->items[0], round->centre);
    pathshm_node high = MAX(found->items[found->count - 1], round->centre) + margin;
    low -= MIN(low, margin);
    map_terrain bare = laid->copy.terrain;
    bare.lanes = NULL;
    swap_avoided(laid, low, high, true);
    pathshm_status status = keep_seeing(round, &bare);
    swap_avoided(laid, low, high, false);
    return status;
}
