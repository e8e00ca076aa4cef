/* The costs from one node to many, or BACKWARD from many to one, from the matrices.
 *
 * One climb gives the costs within the source's own regions. After that, a path to an own node of
 * any region enters it last from its boundary, so the node's cost is the least sum of the
 * boundary's costs and one row. The boundary's costs are the parent's, found the same way. Each is
 * worked out when first wanted, and a region whose boundary is unreached is not read at all.
 *
 *     spread_begin(); spread_cost() for any nodes; then spread_trust(). */
#ifndef PATHSHM_QUERY_LOOKUP_SPREAD_H
#define PATHSHM_QUERY_LOOKUP_SPREAD_H

#include "query/context.h"
#include "query/lookup/ladder.h"

typedef struct reading {
    uint32_t id;
    uint64_t writes;
} reading;

/* All zero to begin with. */
typedef struct spread_search {
    struct region_costs *regions; /* by region */
    ladder *rungs;
    uint32_t visit;
    u32_array costs;
    ARRAY(reading) readings;

    const query_context *query;
    direction way;
    uint32_t horizon;
    validity trust;
} spread_search;

void spread_free(spread_search *spread);

/* Only costs up to `most` are wanted; the lower that is, the less is read. `from` is open. */
void spread_begin(spread_search *spread, const query_context *query, pathshm_node from,
                  direction way, uint64_t most);

/* NO_PATH if there is no way within `most`. `node` is not a wall. */
uint64_t spread_cost(spread_search *spread, pathshm_node node);

/* What the costs so far are worth. MATRIX_INVALID also stands for a torn matrix, a cost too large
 * for the matrices, and a lack of memory. */
validity spread_trust(const spread_search *spread);

#endif
