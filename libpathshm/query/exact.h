/* The driver: the shortest path by the quickest means that is sure to be right.
 *
 * Each way of answering gives a status, or UNDECIDED, and the next is tried. In order:
 *
 *     line      the direct route is open, and as cheap as any could be
 *     pocket    an end is shut in
 *     climb     the matrices are exact, or are lower bounds whose path is still there
 *     jump      even ground, for as long as it looks quicker than the push
 *     push      anywhere; twice, since an edit may spoil it
 *     search    reads no matrix, so it always decides
 *
 * Every kind of query comes down to these. The choice depends only on the map, its state and the
 * query, never on what a handle was asked before. */
#ifndef PATHSHM_QUERY_EXACT_H
#define PATHSHM_QUERY_EXACT_H

#include "query/search/request.h"

/* How often a query tries the matrices in one way, before it goes on to a way that needs fewer. */
enum {
    ATTEMPTS = 2
};

/* Judges the ends, then finds the cost and, with `want_route`, the path. Both are left in the
 * query's route. `to` is on the map. */
pathshm_status exact_route(query_context *query, pathshm_node from, pathshm_node to,
                           bool want_route);

/* Only as far as the line. */
outcome direct_route(query_context *query, pathshm_node from, pathshm_node to);

/* The route runs from the best start to the best goal, and its cost includes both of theirs. */
pathshm_status exact_route_between(query_context *query, terminals starts, terminals goals,
                                   bool want_route);

/* Only the push and the search. */
pathshm_status searched_route(query_context *query, route_request *asked);

/* One push from `from`, with no goal, in which the `wanted` nodes are vertices. */
outcome push_everywhere(query_context *query, pathshm_node from, node_set wanted);

/* Whether that would be quicker than routes to so many targets, with `expansions` in all. */
bool one_push_pays(query_context *query, size_t targets, uint64_t expansions);

#endif
