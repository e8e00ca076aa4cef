#include "query/exact.h"

#include "query/local/marks.h"
#include "query/query.h"
#include "query/search/pocket.h"
#include "query/trust.h"
#include "query/workspace.h"

enum {
    /* The push takes about as long over this many stale nodes as one expansion of a jump search. */
    NODES_PER_JUMP = 5,
    JUMPS_TO_BEGIN = 160, /* and as long as this many to begin and to end */
    JUMPS_PER_CLIMB = 8,  /* what a climb takes, with the unpacking that has to confirm it */
    /* With fewer stale nodes, reading a guide takes longer than the push that it saves. */
    GUIDED_FROM_NODES = 512,
    /* With nearer ends, or narrower matrices, a climb is too quick for a zigzag to be worth trying.
     */
    ZIGZAG_FROM_CELLS = 64,
    ZIGZAG_FROM_WIDTH = 1024,
    CROWD = 8 /* nodes to avoid */
};

static inline outcome judge_ends(const query_context *query, pathshm_node from, pathshm_node to) {
    return !ground_at(&query->terrain, from) ? PATHSHM_START_BLOCKED
           : !ground_at(&query->terrain, to) ? PATHSHM_GOAL_BLOCKED
                                             : UNDECIDED;
}

/* Between scattered obstacles most paths are as cheap as the direct route, and the farther apart
 * their ends, the longer the cuts that a climb reads. Repeatable paths do without, so that hosts on
 * different releases agree. */
static inline bool zigzag_pays(const query_context *query, uint64_t least) {
    return query->layer->tree.facts.chain_width >= ZIGZAG_FROM_WIDTH &&
           least >= ZIGZAG_FROM_CELLS * GRID_UNIT && query->best_trust != MATRIX_INVALID;
}

static inline outcome by_line(query_context *query, pathshm_node from, pathshm_node to) {
    const graph *map = query->terrain.map;
    uint64_t least = lower_bound(&query->terrain, from, to);
    query->source = PATHSHM_SOURCE_LINE;
    route_begin(query->route, node_point(map, from));
    if (from == to)
        return PATHSHM_OK;
    if (least > query->limit)
        return PATHSHM_OVER_LIMIT;
    if (!is_grid(map))
        return UNDECIDED;
    const point goal = grid_point(map, to);
    return route_add_line(query->route, &query->terrain, goal, least) ||
                   (zigzag_pays(query, least) &&
                    route_add_zigzag(query->route, &query->terrain, goal, least))
               ? PATHSHM_OK
               : UNDECIDED;
}

outcome direct_route(query_context *query, pathshm_node from, pathshm_node to) {
    outcome status = judge_ends(query, from, to);
    return status == UNDECIDED ? by_line(query, from, to) : status;
}

/* ---- The pocket */

static outcome by_pocket(query_context *query, pathshm_node from, pathshm_node to) {
    const graph *map = query->terrain.map;
    const open_planes *planes = &query->overlay->copy.planes;
    pocket shut;
    query->source = PATHSHM_SOURCE_SEARCH;
    if (find_pocket(planes, map, to, &shut))
        return pocket_holds(&shut, map, from) ? UNDECIDED : PATHSHM_UNREACHABLE;
    return find_pocket(planes, map, from, &shut) && !pocket_holds(&shut, map, to)
               ? PATHSHM_UNREACHABLE
               : UNDECIDED;
}

/* ---- The climb */

/* PATHSHM_OK if the meeting's cost is the answer, provided that its path is still there. */
static inline outcome judge_climb(query_context *query, climb_result result, const meeting *met) {
    query->source = PATHSHM_SOURCE_MATRIX;
    if (result != CLIMB_MET)
        return result == CLIMB_NO_WAY ? PATHSHM_UNREACHABLE : UNDECIDED;
    return met->cost > query->limit ? PATHSHM_OVER_LIMIT : PATHSHM_OK;
}

static inline climb_result before_climbing(const query_context *query) {
    return query->best_trust == MATRIX_INVALID ? CLIMB_UNABLE : CLIMB_TORN;
}

/* Whether the stacked entries bring the route to the meeting's cost. */
static inline bool unpack_met(query_context *query, const meeting *met) {
    unpacker *pieces = &query->work->unpacker;
    bool unpacked = met->exact ? unpack_exact(pieces, query)
                               : unpack(pieces, &query->layer->tree, &query->terrain, query->route);
    return unpacked && query->route->cost == met->cost;
}

/* Leaves the cost that the climb met at, if it did, in `*bound`. */
static outcome by_matrices(query_context *query, pathshm_node from, pathshm_node to,
                           bool want_route, uint64_t *bound) {
    const region_tree *tree = &query->layer->tree;
    unpacker *pieces = &query->work->unpacker;
    route *path = query->route;
    meeting met;
    climb_result result = before_climbing(query);
    for (int attempt = 0; attempt < ATTEMPTS && result == CLIMB_TORN; attempt++)
        result = climb(query, from, to, &met);
    TRY(judge_climb(query, result, &met));
    if (met.exact && !want_route) {
        path->cost = met.cost;
        return PATHSHM_OK;
    }
    /* Ground that is even, but costlier than 1, has direct routes too. */
    if (is_grid(tree->map) &&
        route_add_line(path, &query->terrain, grid_point(tree->map, to), met.cost))
        return PATHSHM_OK;
    *bound = met.cost;
    return climb_trace(tree, &met, pieces) && unpack_met(query, &met) ? PATHSHM_OK : UNDECIDED;
}

static bool suits_a_climb(terminals ends) {
    for (size_t i = 0; i < ends.count; i++)
        if (ends.items[i].cost >= LARGE_COST)
            return false;
    return true;
}

static outcome by_matrices_between(query_context *query, terminals starts, terminals goals,
                                   bool want_route) {
    const region_tree *tree = &query->layer->tree;
    unpacker *pieces = &query->work->unpacker;
    route *path = query->route;
    meeting met;
    climb_result result =
        suits_a_climb(starts) && suits_a_climb(goals) ? before_climbing(query) : CLIMB_UNABLE;
    for (int attempt = 0; attempt < ATTEMPTS && result == CLIMB_TORN; attempt++)
        result = climb_between(query, starts, goals, &met);
    TRY(judge_climb(query, result, &met));
    if (met.exact && !want_route) {
        path->cost = met.cost;
        return PATHSHM_OK;
    }
    size_t chosen[2];
    if (!climb_trace_between(&met, pieces, chosen))
        return UNDECIDED;
    route_begin(path, node_point(tree->map, starts.items[chosen[FORWARD]].node));
    path->cost = (uint64_t)starts.items[chosen[FORWARD]].cost + goals.items[chosen[BACKWARD]].cost;
    return unpack_met(query, &met) ? PATHSHM_OK : UNDECIDED;
}

/* ---- How much the push has to open */

/* The climb makes do with knowing that some nodes are avoided. The push must know where. */
static void judge_each_region(query_context *query) {
    if (query->best_trust != MATRIX_LOWER_BOUND)
        return;
    mark_avoided(query->overlay);
    query->best_trust = MATRIX_EXACT;
}

/* The own nodes of the stale regions under `id`, counted no further than `enough`. */
static uint64_t count_stale(const query_context *query, uint32_t id, uint64_t enough) {
    uint64_t writes;
    if (query_validity(query, id, &writes) == MATRIX_EXACT)
        return 0;
    const tree_region *region = &query->layer->tree.regions[id];
    uint64_t count = region->own;
    for (uint32_t child = 0; child < region->children && count < enough; child++)
        count += count_stale(query, region->first_child + child, enough - count);
    return count;
}

static bool is_stale_in(query_context *query, uint64_t nodes) {
    judge_each_region(query);
    return count_stale(query, 0, nodes) >= nodes;
}

/* ---- The jump search */

static bool jumping_pays(query_context *query, uint64_t expansions) {
    return query->best_trust == MATRIX_INVALID || expansions <= JUMPS_TO_BEGIN ||
           is_stale_in(query, NODES_PER_JUMP * (expansions - JUMPS_TO_BEGIN));
}

/* Each obstacle that the search passes doubles the scans beyond it, so it should come to a crowd
 * last. But if the matrices' `bound` shows that the path hardly winds, the detour round the crowd
 * is what would widen the search, and had better be known from the first. */
static direction way_to_jump(const query_context *query, pathshm_node from, pathshm_node to,
                             uint64_t bound) {
    const node_table *units = &query->overlay->avoided;
    uint64_t straight = lower_bound(&query->terrain, from, to);
    if (units->entries.count < CROWD || bound <= straight + straight / 16)
        return FORWARD;
    size_t near_start = 0;
    for (size_t i = 0; i < CROWD; i++) {
        pathshm_node unit = units->entries.items[i * units->entries.count / CROWD].node;
        near_start +=
            2 * lower_bound(&query->terrain, from, unit) < lower_bound(&query->terrain, unit, to);
    }
    return near_start == CROWD ? BACKWARD : FORWARD;
}

static outcome by_jump(query_context *query, pathshm_node from, pathshm_node to, uint64_t bound,
                       bool want_route) {
    const open_planes *planes = &query->overlay->copy.planes;
    if (!jump_suits_rules(&query->terrain) || !jump_suits_ground(planes))
        return UNDECIDED;
    query->source = PATHSHM_SOURCE_SEARCH;
    return jump_route(query, &query->work->jumper, planes, from, to,
                      way_to_jump(query, from, to, bound), jumping_pays, want_route);
}

/* ---- The push and the search */

/* A second push does without the aids that may have been what failed in the first. */
static outcome by_push(query_context *query, route_request *asked, node_set wanted, bool is_first) {
    workspace *work = query->work;
    uint64_t writes;
    if (query->best_trust == MATRIX_INVALID)
        return UNDECIDED;
    judge_each_region(query);
    push_aids aids = {query->overlay ? query->overlay->copy.revision : 0, wanted, NULL,
                      &work->unpacker, is_first};
    /* Matrices that are stale by rises alone give a nearly perfect bound. */
    if (is_first && asked->goals.count == 1 &&
        query_validity(query, 0, &writes) == MATRIX_LOWER_BOUND &&
        is_stale_in(query, GUIDED_FROM_NODES))
        spread_begin(aids.guide = &work->spread, query, asked->goals.items[0].node, BACKWARD,
                     MIN(query->limit, LARGE_COST));
    query->source = PATHSHM_SOURCE_SEARCH;
    return push_request(&work->pusher, query, asked, aids);
}

pathshm_status searched_route(query_context *query, route_request *asked) {
    outcome status = UNDECIDED;
    for (int attempt = 0; attempt < ATTEMPTS && status == UNDECIDED; attempt++)
        status = by_push(query, asked, (node_set){NULL, 0}, attempt == 0);
    query->source = PATHSHM_SOURCE_SEARCH;
    return status == UNDECIDED ? search_request(&query->work->searcher, query, asked) : status;
}

outcome push_everywhere(query_context *query, pathshm_node from, node_set wanted) {
    terminal start = {from, 0};
    route_request asked = {.starts = {&start, 1}, .toward = NO_BEARING};
    outcome status = by_push(query, &asked, wanted, false);
    return status == PATHSHM_UNREACHABLE || status == PATHSHM_OVER_LIMIT ? PATHSHM_OK : status;
}

/* The forecast is from a few targets, so only half of it is counted on. */
bool one_push_pays(query_context *query, size_t targets, uint64_t expansions) {
    uint64_t writes;
    return query_validity(query, 0, &writes) != MATRIX_EXACT &&
           !jumping_pays(query, expansions / 2 + targets * JUMPS_PER_CLIMB);
}

/* ---- In turn */

static pathshm_status past_the_matrices(query_context *query, pathshm_node from, pathshm_node to,
                                        uint64_t bound, bool want_route) {
    outcome status = UNDECIDED;
    if (!query->overlay && query_may_have_planes(query)) {
        TRY(query_use_mirror(query));
        status = judge_ends(query, from, to);
        if (status == UNDECIDED)
            status = by_pocket(query, from, to);
    }
    if (status == UNDECIDED && query->overlay && is_grid(query->terrain.map))
        status = by_jump(query, from, to, bound, want_route);
    terminal start = {from, 0}, goal = {to, 0};
    route_request asked = {{&start, 1}, {&goal, 1}, {to, 0}, .want_route = want_route};
    return status == UNDECIDED ? searched_route(query, &asked) : status;
}

pathshm_status exact_route(query_context *query, pathshm_node from, pathshm_node to,
                           bool want_route) {
    outcome status = judge_ends(query, from, to);
    if (status == UNDECIDED)
        status = by_line(query, from, to);
    /* Where the planes are at hand already, the pocket costs far less than a climb. */
    if (status == UNDECIDED && query->overlay && is_grid(query->terrain.map))
        status = by_pocket(query, from, to);
    uint64_t bound = 0;
    if (status == UNDECIDED)
        status = by_matrices(query, from, to, want_route, &bound);
    return status == UNDECIDED ? past_the_matrices(query, from, to, bound, want_route) : status;
}

pathshm_status exact_route_between(query_context *query, terminals starts, terminals goals,
                                   bool want_route) {
    outcome status = by_matrices_between(query, starts, goals, want_route);
    if (status != UNDECIDED)
        return status;
    route_request asked = {starts, goals, bearing_on(&query->terrain, goals, goals.items[0].node),
                           .want_route = want_route};
    return searched_route(query, &asked);
}
