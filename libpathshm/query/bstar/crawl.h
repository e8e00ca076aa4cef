/* B* itself: free runs toward the goal, and two crawlers round whatever stops them.
 *
 * A free run only ever gets nearer the goal, by Manhattan distance. Where it is stopped, one
 * crawler follows the obstacle's outline to the left and one to the right, and the first to stand
 * strictly nearer than that hit point is free again, so no hit point comes twice. If the goal can
 * be reached, the outline has such a cell: the one after the obstacle's last on any monotone line
 * to the goal. So crawlers that meet have proved that it can't.
 *
 * They take no diagonals, so that proof holds only where straight steps can replace any diagonal:
 * see crawl_is_complete(). Elsewhere they still find most ways, and a search settles the rest. */
#ifndef PATHSHM_QUERY_BSTAR_CRAWL_H
#define PATHSHM_QUERY_BSTAR_CRAWL_H

#include "query/bstar/trail.h"
#include "query/context.h"

/* Whether a goal that the crawlers can't reach is cut off. A diagonal that needs an open cell
 * beside it can go by that cell, unless a fence is in the way. */
static inline bool crawl_is_complete(const map_terrain *terrain) {
    const graph *map = terrain->map;
    return !map->facts.arc_count && !terrain->fences &&
           (map->facts.moves == 4 || map->rules.open_sides);
}

/* Extends `walk` to `goal`, using `corners` as scratch. PATHSHM_UNREACHABLE is only sure if no edit
 * overlapped. May also return PATHSHM_OVER_BUDGET or PATHSHM_NO_MEMORY. */
pathshm_status crawl_to(query_context *query, trail corners[2], trail *walk, point goal);

#endif
