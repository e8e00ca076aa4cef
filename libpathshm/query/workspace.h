/* A handle's scratch memory for one map. All that the matrices need is allocated at attach. */
#ifndef PATHSHM_QUERY_WORKSPACE_H
#define PATHSHM_QUERY_WORKSPACE_H

#include "query/bstar/bstar.h"
#include "query/local/overlay.h"
#include "query/lookup/climb.h"
#include "query/lookup/spread.h"
#include "query/search/jump.h"
#include "query/search/push.h"
#include "query/search/search.h"

typedef struct workspace {
    route route; /* the last query's path */
    unpacker unpacker;
    climber climber;
    overlay overlays[MAX_LAYERS]; /* by profile; on a huge map, allocated on first use */
    node_table free_walk;         /* see free_steps.h */
    struct mesh_workspace *mesh;  /* NULL unless the map is a mesh */

    /* These grow on first use. */
    jumper jumper;
    pusher pusher;
    searcher searcher;
    walker walker;
    spread_search spread;
    ARRAY(uint64_t) bounds; /* these two by target */
    ARRAY(terminal) goals;
    node_table chains; /* see sharing.c */
    u32_array nearby;
} workspace;

/* NULL if memory ran out. */
workspace *workspace_create(const segment *shared);
void workspace_destroy(workspace *work);

/* Gives back the memory of a query that was unusually long. */
void workspace_trim(workspace *work);

#endif
