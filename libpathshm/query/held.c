/* Checking a way that the caller already has: a held path, or a line of sight. */
#include "base/status.h"
#include "cache/handle.h"
#include "map/grid/lines.h"
#include "map/grid/sight.h"
#include "query/goals/sight.h"
#include "query/query.h"
#include "query/stamp.h"

static bool is_walkable(const query_context *query, point from, point to) {
    const map_terrain *terrain = &query->terrain;
    sighting seen;
    if (query->options.shape == PATHSHM_ANY_ANGLE)
        return line_of_sight(terrain, from, to, &seen);
    grid_line along = line_between(from, to);
    return same_point(point_moved(from, along.heading, along.steps), to) &&
           (along.steps <= 1 || query->options.shape == PATHSHM_TURNS) &&
           rules_allow(&terrain->map->rules, along.heading) &&
           line_open_steps(terrain, from, along) == along.steps;
}

/* `from` was seen open. */
static bool can_enter(const query_context *query, pathshm_node from, pathshm_node to) {
    const graph *map = query->terrain.map;
    if (!ground_at(&query->terrain, to))
        return false;
    if (from == to ||
        (is_grid(map) && is_walkable(query, grid_point(map, from), grid_point(map, to))))
        return true;
    uint32_t arc = graph_find_arc(map, from, to);
    return arc != NO_INDEX && arc_weight(&query->terrain, arc) != ARC_CLOSED;
}

static pathshm_status walk_path(const query_context *query, const pathshm_node *path, size_t length,
                                size_t *at) {
    for (*at = 0; *at < length; ++*at) {
        TRY(graph_check_node(query->terrain.map, path[*at], query->error));
        if (!can_enter(query, path[*at ? *at - 1 : 0], path[*at]))
            return PATHSHM_CUT;
    }
    return PATHSHM_OK;
}

pathshm_status pathshm_check_path(pathshm *cache, const pathshm_node *path, size_t length,
                                  const pathshm_options *options, uint64_t *stamp, size_t *cut) {
    query_context query;
    bool complete = cut && (path || !length);
    pathshm_status status =
        query_begin(&query, cache, complete, path && length ? path[0] : 0, options);
    if (!cache || !complete)
        return status;
    *cut = 0;
    /* Before any complaint, since the old map's nodes and views need not fit the new one. */
    if (stamp && *stamp && (*stamp & ~STAMP_GROUND) != stamp_of_map(cache->shared))
        return PATHSHM_CUT;
    TRY(status);
    if (stamp && *stamp & 1 && *stamp == query_stamp(&query)) {
        *cut = length;
        return PATHSHM_OK;
    }
    uint64_t renewed;
    do {
        status = walk_path(&query, path, length, cut);
        renewed = stamp ? query_stamp(&query) : 0;
    } while (query_runs_again(&query, &status));
    if (stamp && status == PATHSHM_OK)
        *stamp = renewed;
    return status;
}

pathshm_status pathshm_line_of_sight(pathshm *cache, pathshm_node from, pathshm_node to,
                                     const pathshm_options *options) {
    query_context query;
    TRY(query_begin(&query, cache, true, from, options));
    const graph *map = query.terrain.map;
    if (!is_grid(map))
        return FAIL(query.error, PATHSHM_BAD_ARGUMENT,
                    "a line of sight needs a grid, and this is a graph");
    TRY(graph_check_node(map, to, query.error));
    point start = grid_point(map, from), end = grid_point(map, to);
    pathshm_status status;
    do {
        status = query.options.flags & PATHSHM_SEE_BLOCKED_GOAL ? look_into(&query, from, to)
                 : line_of_sight(&query.terrain, start, end, &(sighting){0}) ? PATHSHM_OK
                                                                             : PATHSHM_CUT;
    } while (query_runs_again(&query, &status));
    return status;
}
