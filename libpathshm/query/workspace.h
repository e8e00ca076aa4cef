/* A handle's scratch memory for one map. All that the matrices need is allocated at attach. */
#ifndef PATHSHM_QUERY_WORKSPACE_H
#define PATHSHM_QUERY_WORKSPACE_H

#include "query/bstar.h"
#include "query/climb.h"
#include "query/free_steps.h"
#include "query/nearby.h"
#include "query/search.h"
#include "query/survey.h"
#include "query/targets.h"

typedef struct workspace {
    route route; /* the last query's path */
    unpacker unpacker;
    climber climber;
    searcher searcher;
    table avoided;
    free_walk free_walk;

    /* These grow on first use. */
    walker walker;
    surveyor surveyor;
    target_notes notes;
    lookout lookout;
} workspace;

/* NULL if memory ran out. */
workspace *workspace_create(const tree *parts);
void workspace_destroy(workspace *work);

#endif
