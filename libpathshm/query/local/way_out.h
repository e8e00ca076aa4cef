/* How much of a building a unit in its middle may walk through. */
#ifndef PATHSHM_QUERY_LOCAL_WAY_OUT_H
#define PATHSHM_QUERY_LOCAL_WAY_OUT_H

#include "map/terrain.h"
#include "query/local/node_table.h"

typedef enum footing {
    NO_FOOTING,
    BLOCKED_FOOTING, /* open, but for a block or a cover */
    OPEN_FOOTING
} footing;

typedef footing footing_reader(const void *context, pathshm_node node);

/* Puts in `area`, which is empty, the blocked `start` and then the blocked nodes that are fewer
 * steps from it than the nearest open one. Steps on squares are straight, so no corner can stop
 * them. It stays empty if there is no way out, or they are too many. False if memory ran out. */
bool find_way_out(const map_terrain *terrain, pathshm_node start, footing_reader *footing_at,
                  const void *context, node_table *area);

#endif
