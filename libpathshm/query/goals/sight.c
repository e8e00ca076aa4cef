#include "query/goals/sight.h"

#include "map/grid/sight.h"
#include "query/local/overlay.h"
#include "query/query.h"

/* The obstacle that the goal is in. */
typedef struct building {
    cell_source cells;
    unsigned closure;
} building;

static bool building_includes(const void *context, pathshm_node position) {
    const building *seen = context;
    return is_part_of(closure_at(&seen->cells, position), seen->closure);
}

/* `laid` may be NULL unless the goal is closed and the query has a named view. */
static building building_at(const query_context *query, const overlay *laid, pathshm_node goal) {
    cell_source cells =
        laid ? overlay_cells(laid, query) : (cell_source){query, NULL, query->layer->profile};
    return (building){cells, closure_at(&cells, goal)};
}

static bool needs_named_patches(const query_context *query, pathshm_node goal) {
    return query->options.named_view && !ground_at(&query->terrain, goal);
}

pathshm_status look_into(query_context *query, pathshm_node from, pathshm_node to) {
    if (needs_named_patches(query, to))
        TRY(query_use_mirror(query));
    building seen = building_at(query, query->overlay, to);
    return line_of_sight_into(&query->terrain, grid_point(query->terrain.map, from),
                              &(sight_target){to, building_includes, &seen})
               ? PATHSHM_OK
               : PATHSHM_CUT;
}

static pathshm_status keep_seeing(lookout *round, int32_t spread, const map_terrain *terrain,
                                  const overlay *laid) {
    u32_array *found = round->found;
    point goal = grid_point(terrain->map, round->centre);
    building seen = building_at(round->query, laid, round->centre);
    const sight_target target = {round->centre, building_includes, &seen};
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        point from = nearest_cell(spread, grid_point(terrain->map, found->items[i]), goal);
        if (!spend_looks(round, (uint64_t)abs(from.x - goal.x) + (uint64_t)abs(from.y - goal.y)))
            return PATHSHM_OVER_BUDGET;
        if (line_of_sight_into(terrain, from, &target))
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

pathshm_status keep_those_in_sight(lookout *round, int32_t spread) {
    const query_context *query = round->query;
    const u32_array *found = round->found;
    if (!found->count)
        return PATHSHM_OK;
    if (!query->overlay && !query->options.profile && !needs_named_patches(query, round->centre))
        return keep_seeing(round, spread, &query->terrain, NULL);
    overlay *laid;
    TRY(query_overlay(query, 0, &laid));
    /* A line between hexagons may stray a row beyond those of its ends. */
    uint32_t margin = 2 * query->terrain.map->facts.width;
    pathshm_node low = MIN(found->items[0], round->centre);
    pathshm_node high = MAX(found->items[found->count - 1], round->centre) + margin;
    low -= MIN(low, margin);
    map_terrain bare = overlay_arcs(laid, query);
    bare.lanes = NULL;
    swap_avoided(laid, low, high, true);
    pathshm_status status = keep_seeing(round, spread, &bare, laid);
    swap_avoided(laid, low, high, false);
    return status;
}
