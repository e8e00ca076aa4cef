/* Nodes by their distance from a centre, in a straight line. The map has coordinates.
 *
 * A graph's come from its index of places. Looking at a node is far quicker than expanding one, but
 * there may be millions, so past the first few thousand it uses the query's budget too. */
#ifndef PATHSHM_QUERY_GOALS_NEARBY_H
#define PATHSHM_QUERY_GOALS_NEARBY_H

#include "query/context.h"

/* One query's looking round one centre. */
typedef struct lookout {
    query_context *query;
    pathshm_node centre;
    u32_array *found; /* ascending, so that ties are broken alike from everywhere */
    uint64_t looks;   /* so far */
} lookout;

typedef struct range {
    double squared;
    int32_t spread; /* it counts from any cell up to so far east and south of a position */
} range;

/* Of the square at `position`, the cell nearest to `goal`. */
static inline point nearest_cell(int32_t spread, point position, point goal) {
    return (point){MAX(position.x, MIN(goal.x, position.x + spread)),
                   MAX(position.y, MIN(goal.y, position.y + spread))};
}

bool is_within(const lookout *round, range near, pathshm_node node);

/* Counts so many looks. False if the budget has run out. */
bool spend_looks(lookout *round, uint64_t looks);

/* Finds the open nodes within a range: all, or those at which a path from outside could
 * first be inside. */
pathshm_status find_within(lookout *round, range near, bool only_entrances);

typedef bool node_test(void *context, pathshm_node node);

/* Finds the nearest open nodes that pass the test, which may be NULL. UNDECIDED after `most_tests`.
 */
outcome find_nearest(lookout *round, node_test *test, void *context, uint64_t most_tests);

#endif
