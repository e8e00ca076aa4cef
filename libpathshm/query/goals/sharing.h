/* Whether targets lie thickly enough for one spread to beat a climb to each.
 *
 * Both go through the regions above a target, with work that follows their boundaries. A spread
 * does so once for all targets below a region, but can't prune toward any of them. */
#ifndef PATHSHM_QUERY_GOALS_SHARING_H
#define PATHSHM_QUERY_GOALS_SHARING_H

#include "query/context.h"

/* Counts the `count` targets whose entry in `bounds` is not NO_PATH. None of those is a wall. */
bool spread_pays(const query_context *query, node_set targets, const uint64_t *bounds,
                 size_t count);

#endif
