#include "query/exact.h"

#include "map/bounds.h"
#include "query/workspace.h"

enum {
    GUIDED_FROM_CELLS = 96,
    GUIDED_FROM_DETOUR = 1 /* per cent */
};

static pathshm_status by_line(query_context *query, pathshm_node from, pathshm_node to) {
    const graph *map = query->terrain.map;
    route *path = &query->work->route;
    uint64_t least = lower_bound(&query->terrain, from, to);
    query->source = PATHSHM_SOURCE_LINE;
    route_begin(path, node_point(map, from));
    if (from == to)
        return PATHSHM_OK;
    if (least > query->limit)
        return PATHSHM_OVER_LIMIT;
    return is_grid(map) && route_add_line(path, &query->terrain, grid_point(map, to), least)
               ? PATHSHM_OK
               : UNDECIDED;
}

/* If it finds a cost that the live map does not bear out, that is left in `*least`. */
static pathshm_status by_matrices(query_context *query, pathshm_node from, pathshm_node to,
                                  bool want_route, uint64_t *least) {
    const region_tree *tree = &query->layer->tree;
    workspace *work = query->work;
    meeting met;
    climb_result result = CLIMB_TORN;
    for (int attempt = 0; attempt < ATTEMPTS && result == CLIMB_TORN; attempt++)
        result = climb(query, from, to, &met);
    query->source = PATHSHM_SOURCE_MATRIX;
    if (result != CLIMB_MET)
        return result == CLIMB_NO_WAY ? PATHSHM_UNREACHABLE : UNDECIDED;
    if (met.cost > query->limit)
        return PATHSHM_OVER_LIMIT;
    if (met.exact && !want_route) {
        work->route.cost = met.cost;
        return PATHSHM_OK;
    }
    /* Ground that is even, but costlier than 1, has direct routes too. */
    if (is_grid(tree->map) &&
        route_add_line(&work->route, &query->terrain, grid_point(tree->map, to), met.cost))
        return PATHSHM_OK;
    bool unpacked = climb_trace(tree, &met, &work->unpacker) &&
                    unpack(&work->unpacker, tree, &query->terrain, &work->route);
    *least = met.cost;
    return unpacked && work->route.cost == met.cost ? PATHSHM_OK : UNDECIDED;
}

/* On a grid, reading a guide takes longer than the search that it saves if the way is short, or so
 * straight that geometry bounds it as well. */
static bool is_worth_a_guide(const query_context *query, pathshm_node from, pathshm_node to,
                             uint64_t least) {
    return !is_grid(query->terrain.map)
               ? least > 0
               : least > GUIDED_FROM_CELLS * GRID_UNIT &&
                     100 * least >
                         (100 + GUIDED_FROM_DETOUR) * lower_bound(&query->terrain, from, to);
}

/* `least` is what stale matrices say that the way costs, or 0. */
static pathshm_status by_search(query_context *query, pathshm_node from, pathshm_node to,
                                bool want_route, bool with_matrices, uint64_t least) {
    searcher *search;
    pathshm_status status = search_begin(query, FORWARD, with_matrices, &search);
    if (status != PATHSHM_OK)
        return status;
    query->source = PATHSHM_SOURCE_SEARCH;
    search_include(search, to);
    if (is_worth_a_guide(query, from, to, least))
        search_guide(search, to, 2 * least);
    search_start(search, from, to, 0);
    for (pathshm_node settled = from; status == PATHSHM_OK && settled != to;)
        status = search_next(search, &settled);
    if (!search_is_sound(search))
        return UNDECIDED;
    if (status != PATHSHM_OK)
        return status;
    query->work->route.cost = search->labels[to].cost;
    return want_route ? search_route(search, to) : PATHSHM_OK;
}

pathshm_status exact_route(query_context *query, pathshm_node from, pathshm_node to,
                           bool want_route) {
    if (!ground_at(&query->terrain, from))
        return PATHSHM_START_BLOCKED;
    if (!ground_at(&query->terrain, to))
        return PATHSHM_GOAL_BLOCKED;
    pathshm_status status = by_line(query, from, to);
    uint64_t least = 0;
    if (status == UNDECIDED)
        status = by_matrices(query, from, to, want_route, &least);
    /* The last attempt reads no matrix, so nothing can spoil it. */
    for (int attempt = 0; attempt <= ATTEMPTS && status == UNDECIDED; attempt++)
        status = by_search(query, from, to, want_route, attempt < ATTEMPTS, attempt ? 0 : least);
    return status;
}
