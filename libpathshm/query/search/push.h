/* The push: the matrix-expanding A*, a zone at a time. It serves any map, however stale.
 *
 * It keeps one cost for each vertex of the network. A zone waits in the heap under the least cost
 * plus bound of the vertices that were lowered for it. An opened zone then passes costs along its
 * arcs, and a crossed one relaxes the rows of its block, cheapest first, as vectors. A cost may be
 * lowered again later, and is then passed on again; once no zone's key is under the best way to a
 * goal, nothing can beat that way. A row is spared where the zone already offers its gate as low a
 * cost, since the rows behind that offer then do as well everywhere: unless the gate is pinched. */
#ifndef PATHSHM_QUERY_SEARCH_PUSH_H
#define PATHSHM_QUERY_SEARCH_PUSH_H

#include "query/lookup/unpack.h"
#include "query/search/push_state.h"

void pusher_free(pusher *push);

/* What a push is given besides its request. */
typedef struct push_aids {
    uint64_t ground_revision; /* see network_begin() */
    node_set wanted;          /* these become vertices */
    /* May be NULL. Begun BACKWARD from the one goal, over matrices that are lower bounds. */
    spread_search *guide;
    unpacker *unpacker;
    bool may_climb; /* out of the zones that hold the ends, rather than opening them */
} push_aids;

/* Without goals it goes wherever it can, and gives PATHSHM_UNREACHABLE. UNDECIDED if a matrix that
 * it read has changed. */
outcome push_request(pusher *push, query_context *query, route_request *asked, push_aids aids);

/* Afterwards, for each `i` below push->touched.count: a node that it reached, or PATHSHM_NO_NODE.
 */
static inline pathshm_node push_reached(const pusher *push, size_t i) {
    uint32_t index = push->touched.items[i];
    return push->labels.items[index].cost == NO_PATH ? PATHSHM_NO_NODE
                                                     : push->net.vertices.items[index].node;
}

/* After one without goals, whose start did not climb: the cost to any node that is not a wall, or
 * NO_PATH. Trust such costs only if push_is_sound() after the last. */
outcome push_cost_to(pusher *push, pathshm_node node, uint64_t *cost);

/* Whether every matrix that it read still stands. */
bool push_is_sound(const pusher *push);

/* Afterwards, for a node that was wanted. */
bool push_has_reached(const pusher *push, pathshm_node node);

#endif
