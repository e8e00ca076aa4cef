/* A random reachable node. The first of some even draws that can be reached is an even draw among
 * those that can, and so is the flooded node with the least hash. The draws usually succeed, each
 * for the price of a distance; the flood is for a start that can reach little. */
#include "query/exact.h"
#include "query/goals/many.h"
#include "query/query.h"
#include "query/workspace.h"

enum {
    MOST_DRAWS = 1024,
    MOST_ROUTES = 16
};

static uint64_t hash_of(uint64_t chance, uint64_t number) {
    uint64_t bits =
        chance * UINT64_C(0xd1342543de82ef95) + (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Evenly from `middle - reach` to `middle + reach`, but below `end`. */
static uint32_t draw_near(uint32_t bits, uint32_t middle, uint64_t reach, uint32_t end) {
    uint32_t low = middle - (uint32_t)MIN(middle, reach);
    uint32_t high = middle + (uint32_t)MIN(end - 1 - middle, reach);
    return low + (uint32_t)((uint64_t)bits * (high - low + 1) >> 32);
}

/* A step moves a column and a row at most, and costs 1 at least. */
static pathshm_node draw_node(const query_context *query, pathshm_node from, uint64_t bits) {
    const graph *map = query->terrain.map;
    if (has_arcs(map))
        return draw_near((uint32_t)bits, 0, NO_PATH, map->facts.node_limit);
    uint32_t width = map->facts.width;
    uint64_t reach = query->limit / GRID_UNIT;
    return draw_near((uint32_t)bits, from / width, reach, map->facts.height) * width +
           draw_near((uint32_t)(bits >> 32), from % width, reach, width);
}

static outcome by_draws(query_context *query, pathshm_node from, uint64_t chance,
                        pathshm_node *node) {
    bool is_toward = query->options.flags & PATHSHM_TOWARD_SOURCE;
    for (unsigned draws = 0, routes = 0; draws < MOST_DRAWS && routes < MOST_ROUTES; draws++) {
        *node = draw_node(query, from, hash_of(chance, UINT64_C(1) << 32 | draws));
        if (!ground_at(&query->terrain, *node))
            continue;
        routes++;
        pathshm_status status =
            exact_route(query, is_toward ? *node : from, is_toward ? from : *node, false);
        if (status <= PATHSHM_OK || status == PATHSHM_OVER_BUDGET)
            return status;
    }
    return UNDECIDED;
}

static pathshm_status by_flood(query_context *query, uint64_t chance, pathshm_node *node) {
    searcher *search = &query->work->searcher;
    TRY(begin_flood(query));
    uint64_t least = UINT64_MAX;
    pathshm_status status;
    for (pathshm_node next; (status = search_next(search, &next)) == PATHSHM_OK;)
        if (hash_of(chance, next) <= least) {
            least = hash_of(chance, *node = next);
            query->route->cost = search->key;
        }
    return status == PATHSHM_UNREACHABLE || status == PATHSHM_OVER_LIMIT ? PATHSHM_OK : status;
}

pathshm_status pathshm_random_reachable(pathshm *cache, pathshm_node from,
                                        const pathshm_options *options, uint64_t chance,
                                        pathshm_node *node, double *cost) {
    query_context query;
    TRY(query_begin(&query, cache, node != NULL, from, options));
    TRY(check_plain(&query));
    pathshm_node drawn = from;
    outcome status;
    do {
        status =
            ground_at(&query.terrain, from) ? by_draws(&query, from, chance, &drawn) : UNDECIDED;
        if (status == UNDECIDED)
            status = by_flood(&query, chance, &drawn);
    } while (query_runs_again(&query, &status));
    TRY(status);
    *node = drawn;
    if (cost)
        *cost = query_map_units(&query, query.route->cost);
    return PATHSHM_OK;
}
