/* What the push and the plain search are asked: the cheapest way from any start to any goal. */
#ifndef PATHSHM_QUERY_SEARCH_REQUEST_H
#define PATHSHM_QUERY_SEARCH_REQUEST_H

#include "map/bounds.h"
#include "map/terminal.h"
#include "query/context.h"

/* Where a search heads: nodes go in order of their cost, plus a bound on the way to `centre` less
 * `slack`. With PATHSHM_NO_NODE they go in order of cost. */
typedef struct bearing {
    pathshm_node centre;
    uint64_t slack;
} bearing;

#define NO_BEARING ((bearing){PATHSHM_NO_NODE, 0})

/* With a slack that makes the bound 0 at every goal. */
static inline bearing bearing_on(const map_terrain *terrain, terminals goals, pathshm_node centre) {
    bearing toward = {centre, 0};
    for (size_t i = 0; i < goals.count; i++) {
        uint64_t apart = lower_bound(terrain, goals.items[i].node, centre);
        toward.slack = MAX(toward.slack, apart);
    }
    return toward;
}

static inline uint64_t bearing_bound(const map_terrain *terrain, bearing toward,
                                     pathshm_node node) {
    uint64_t rest =
        toward.centre == PATHSHM_NO_NODE ? 0 : lower_bound(terrain, node, toward.centre);
    return rest - MIN(rest, toward.slack);
}

/* Its ends are not walls, but need not be neighbours. */
typedef struct route_request {
    terminals starts, goals;
    bearing toward;
    bool first_of_equals; /* among the goals; otherwise any of them will do */
    bool want_route;
    size_t reached; /* set to the index of the goal */
} route_request;

/* The best way to a goal so far. */
typedef struct standing {
    uint64_t cost;  /* or NO_PATH */
    uint64_t bound; /* a way that costs this much or more can't change the answer */
    uint32_t goal;
    bool over_limit;
} standing;

static inline standing standing_at_first(const query_context *query) {
    return (standing){NO_PATH, query->limit + (query->limit != NO_PATH), NO_INDEX, false};
}

/* True if it is the best now. */
static inline bool standing_offer(standing *best, const route_request *asked, uint32_t goal,
                                  uint64_t cost) {
    best->over_limit |= cost >= best->bound;
    if (cost >= best->bound || (cost == best->cost && goal >= best->goal))
        return false;
    *best = (standing){cost, cost + asked->first_of_equals, goal, false};
    return true;
}

#endif
