/* The query that the matrices answer: climb the tree from both ends, and meet.
 *
 * A shortest path has an own node in the highest region that it touches, which is the ends' common
 * ancestor or above, so the best way there from a seed of the start to one of the goal is the
 * answer. Each end's ladder is kept, for the many who chase one target or leave one place. */
#ifndef PATHSHM_QUERY_LOOKUP_CLIMB_H
#define PATHSHM_QUERY_LOOKUP_CLIMB_H

#include "query/context.h"
#include "query/lookup/ladder.h"
#include "query/lookup/unpack.h"

typedef struct climber {
    ladder ladders[2]; /* by direction: from the start, and from the goal */
} climber;

bool climber_allocate(climber *work, const region_tree *tree);
void climber_free(climber *work);

typedef enum climb_result {
    CLIMB_MET,
    CLIMB_NO_WAY,
    CLIMB_TORN,  /* a matrix was written meanwhile; trying again may work */
    CLIMB_UNABLE /* a matrix is invalid, or the cost is too large for them */
} climb_result;

/* `from` and `to` differ, and are not walls. */
climb_result climb(query_context *query, pathshm_node from, pathshm_node to, meeting *met);

/* The cheapest way from any start to any goal, their own costs included. Those are below
 * LARGE_COST, the map is no grid, and both sets outlast the meeting. */
climb_result climb_between(query_context *query, terminals starts, terminals goals, meeting *met);

/* Stacks the entries that make up the path. False if a matrix has changed since the climb. */
bool climb_trace(const region_tree *tree, const meeting *met, unpacker *pieces);

/* The same, and tells which of the starts (FORWARD) and of the goals (BACKWARD) the path joins. */
bool climb_trace_between(const meeting *met, unpacker *pieces, size_t chosen[2]);

/* ---- One end alone. The two directions don't disturb each other. */

/* The costs from (FORWARD) or to (BACKWARD) `node`, by boundary position of region `id`, through
 * its subtree, which holds the node. NULL unless they are exact and none has overflowed. */
const uint32_t *climb_end(query_context *query, pathshm_node node, direction way, uint32_t id);

/* Call after reading those costs, and trust them only if it holds. */
bool climb_end_unchanged(const query_context *query, direction way);

/* Stacks the path between the node and a boundary position, ahead of any pieces already there. */
bool climb_end_trace(const query_context *query, direction way, uint32_t position,
                     unpacker *pieces);

#endif
