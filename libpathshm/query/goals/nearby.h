/* Nodes by their distance from a centre, in a straight line. The map has coordinates. */
#ifndef PATHSHM_QUERY_GOALS_NEARBY_H
#define PATHSHM_QUERY_GOALS_NEARBY_H

#include "map/bounds.h"

typedef enum finding {
    NODE_FAILS,
    NODE_PASSES,
    STOP_LOOKING
} finding;

typedef finding node_test(void *context, pathshm_node node);

/* Scratch memory, and the result. All zero to begin with. */
typedef struct nearby_nodes {
    u32_array found; /* ascending, so that ties are broken alike from everywhere */
    bool out_of_memory;
} nearby_nodes;

/* Finds the open nodes within `range` at which a path from outside it could first be inside. */
void find_entrances(nearby_nodes *nearby, const map_terrain *terrain, pathshm_node centre,
                    double range);

/* Finds the nearest open nodes that pass the test, or none if it stops the looking. */
void find_nearest(nearby_nodes *nearby, const map_terrain *terrain, pathshm_node centre,
                  node_test *test, void *context);

#endif
