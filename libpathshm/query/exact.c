#include "query/exact.h"

#include "map/bounds.h"
#include "query/workspace.h"

enum {
    GUIDED_FROM_CELLS = 96,
    GUIDED_FROM_DETOUR = 1 /* per cent */
};

static pathshm_status by_line(query *asked, pathshm_node from, pathshm_node to) {
    const graph *map = asked->land.map;
    route *path = &asked->work->route;
    uint64_t least = lower_bound(map, from, to);
    asked->source = PATHSHM_SOURCE_LINE;
    route_begin(path, node_point(map, from));
    if (from == to)
        return PATHSHM_OK;
    if (least > asked->limit)
        return PATHSHM_OVER_LIMIT;
    return is_grid(map) && route_add_line(path, &asked->land, grid_point(map, to), least)
               ? PATHSHM_OK
               : UNDECIDED;
}

/* If it finds a cost that the live map does not bear out, that is left in `*least`. */
static pathshm_status by_matrices(query *asked, pathshm_node from, pathshm_node to, bool want_route,
                                  uint64_t *least) {
    const tree *parts = &asked->shared->parts;
    workspace *work = asked->work;
    meeting met;
    climb_result result = CLIMB_TORN;
    for (int attempt = 0; attempt < ATTEMPTS && result == CLIMB_TORN; attempt++)
        result = climb(asked, from, to, &met);
    asked->source = PATHSHM_SOURCE_MATRIX;
    if (result != CLIMB_MET)
        return result == CLIMB_NO_WAY ? PATHSHM_UNREACHABLE : UNDECIDED;
    if (met.cost > asked->limit)
        return PATHSHM_OVER_LIMIT;
    if (met.exact && !want_route) {
        work->route.cost = met.cost;
        return PATHSHM_OK;
    }
    /* Ground that is even, but dearer than 1, has direct routes too. */
    if (is_grid(parts->map) &&
        route_add_line(&work->route, &asked->land, grid_point(parts->map, to), met.cost))
        return PATHSHM_OK;
    bool unpacked = climb_trace(parts, &met, &work->unpacker) &&
                    unpack(&work->unpacker, parts, &asked->land, &work->route);
    *least = met.cost;
    return unpacked && work->route.cost == met.cost ? PATHSHM_OK : UNDECIDED;
}

/* On a grid, reading a guide takes longer than the search that it saves if the way is short, or so
 * straight that geometry bounds it as well. */
static bool is_worth_a_guide(const graph *map, pathshm_node from, pathshm_node to, uint64_t least) {
    return !is_grid(map)
               ? least > 0
               : least > GUIDED_FROM_CELLS * GRID_UNIT &&
                     100 * least > (100 + GUIDED_FROM_DETOUR) * lower_bound(map, from, to);
}

/* `least` is what stale matrices say that the way costs, or 0. */
static pathshm_status by_search(query *asked, pathshm_node from, pathshm_node to, bool want_route,
                                bool with_matrices, uint64_t least) {
    searcher *search;
    pathshm_status status = search_begin(asked, FORWARD, with_matrices, &search);
    if (status != PATHSHM_OK)
        return status;
    asked->source = PATHSHM_SOURCE_SEARCH;
    search_include(search, to);
    if (is_worth_a_guide(asked->land.map, from, to, least))
        search_guide(search, to, 2 * least);
    search_start(search, from, to, 0);
    for (pathshm_node settled = from; status == PATHSHM_OK && settled != to;)
        status = search_next(search, &settled);
    if (!search_is_sound(search))
        return UNDECIDED;
    if (status != PATHSHM_OK)
        return status;
    asked->work->route.cost = search->labels[to].cost;
    return want_route ? search_route(search, to) : PATHSHM_OK;
}

pathshm_status exact_route(query *asked, pathshm_node from, pathshm_node to, bool want_route) {
    if (!ground_at(&asked->land, from))
        return PATHSHM_START_BLOCKED;
    if (!ground_at(&asked->land, to))
        return PATHSHM_GOAL_BLOCKED;
    pathshm_status status = by_line(asked, from, to);
    uint64_t least = 0;
    if (status == UNDECIDED)
        status = by_matrices(asked, from, to, want_route, &least);
    /* The last attempt reads no matrix, so nothing can spoil it. */
    for (int attempt = 0; attempt <= ATTEMPTS && status == UNDECIDED; attempt++)
        status = by_search(asked, from, to, want_route, attempt < ATTEMPTS, attempt ? 0 : least);
    return status;
}
