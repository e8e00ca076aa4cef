/* Queries from one node to a set of others. */
#ifndef PATHSHM_QUERY_GOALS_TARGETS_H
#define PATHSHM_QUERY_GOALS_TARGETS_H

#include "query/query.h"

/* All are on the map, and there are fewer than NO_INDEX. */
typedef struct node_set {
    const pathshm_node *nodes;
    size_t count;
} node_set;

/* Scratch memory. All zero to begin with. */
typedef struct target_notes {
    ARRAY(uint64_t) bounds; /* by target */
    table indexes;          /* of each open target's first mention */
} target_notes;

/* Like exact_route(), to the cheapest target, the first of equals, whose index it gives. A search
 * heads for `centre`, which may be any node, and is quicker the nearer the targets are to it. */
pathshm_status cheapest_route(query_context *query, pathshm_node from, node_set goals,
                              pathshm_node centre, bool want_route, size_t *index);

/* In the map's units, or PATHSHM_NO_COST. */
pathshm_status target_costs(query_context *query, pathshm_node from, node_set goals, double *costs);

#endif
