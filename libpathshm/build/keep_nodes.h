/* Which nodes of a new map stand for a node of the one that it replaces.
 *
 * A cell keeps its place in the level, which is its x,y unless the grid's origin has moved. A
 * graph's node keeps its name or id. A polygon passes to the polygons whose centres lie on it or,
 * if there are none, to the one under its own centre; an off-mesh link to the one with the nearest
 * ends. */
#ifndef PATHSHM_BUILD_KEEP_NODES_H
#define PATHSHM_BUILD_KEEP_NODES_H

#include "map/graph.h"

typedef struct heirs {
    u32_array nodes;  /* no walls */
    const char *lack; /* why there are none, to follow the node's name */
} heirs;

/* Replaces what `found` held. False if memory ran out. */
bool find_heirs(const graph *old, pathshm_node node, const graph *map, heirs *found);

#endif
