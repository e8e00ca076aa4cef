/* A quick path on a grid, by B*, and cheaper ones for trips that are made again. */
#ifndef PATHSHM_QUERY_BSTAR_BSTAR_H
#define PATHSHM_QUERY_BSTAR_BSTAR_H

#include "query/bstar/crawl.h"

/* Scratch memory. All zero to begin with. */
typedef struct walker {
    trail corners[2], rough;
    trail best, other, spliced;
    tidier tidier;
} walker;

void walker_free(walker *work);

/* Leaves the path in query->route. UNDECIDED wherever walking can't settle the matter. */
outcome bstar_walk(query_context *query, walker *work, pathshm_node from, pathshm_node to);

#endif
