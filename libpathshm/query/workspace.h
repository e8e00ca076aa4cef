/* A handle's scratch memory for one map. All that the matrices need is allocated at attach. */
#ifndef PATHSHM_QUERY_WORKSPACE_H
#define PATHSHM_QUERY_WORKSPACE_H

#include "query/bstar/bstar.h"
#include "query/goals/nearby.h"
#include "query/goals/targets.h"
#include "query/lookup/climb.h"
#include "query/lookup/spread.h"
#include "query/route/free_steps.h"
#include "query/search/search.h"

typedef struct workspace {
    route route; /* the last query's path */
    unpacker unpacker;
    climber climber;
    searcher searcher;
    table avoided;
    free_walk free_walk;

    /* These grow on first use. */
    walker walker;
    spread_search spread;
    target_notes notes;
    nearby_nodes nearby;
} workspace;

/* NULL if memory ran out. */
workspace *workspace_create(const region_tree *tree);
void workspace_destroy(workspace *work);

#endif
