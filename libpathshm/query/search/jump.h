/* Jump point search, on the bit planes of a handle's mirror. It reads no matrix.
 *
 * On even ground, some shortest path takes each diagonal as early as it can. Such a path turns from
 * a straight line only just past a corner, so the search scans for those cells, 56 at a time, and
 * queues nothing else but the rest of a long diagonal. The planes are private, so no edit can hide
 * a corner from a scan. */
#ifndef PATHSHM_QUERY_SEARCH_JUMP_H
#define PATHSHM_QUERY_SEARCH_JUMP_H

#include "query/context.h"
#include "query/local/node_table.h"
#include "query/local/planes.h"
#include "query/search/frontier.h"

/* Scratch memory. All zero to begin with. */
typedef struct jumper {
    ARRAY(struct jump_point) points;
    node_table known; /* each cell's cheapest point */
    frontier open;
} jumper;

void jumper_free(jumper *work);

/* Whether the argument above holds under the map's rules, and for the planes' present ground. */
bool jump_suits_rules(const map_terrain *terrain);

static inline bool jump_suits_ground(const open_planes *planes) {
    return planes->unusual == 0;
}

/* Whether the search should go on, if it is likely to take so many more expansions. */
typedef bool jump_referee(query_context *query, uint64_t expansions);

/* Like exact_route() between open cells that differ, but UNDECIDED if the referee stops it.
 * BACKWARD, it searches from `to`. */
outcome jump_route(query_context *query, jumper *work, const open_planes *planes, pathshm_node from,
                   pathshm_node to, direction way, jump_referee *may_go_on, bool want_route);

#endif
