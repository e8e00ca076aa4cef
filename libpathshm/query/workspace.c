#include "query/workspace.h"

#include <stdlib.h>

enum {
    AVOIDED_WITHOUT_ALLOCATION = 64
};

workspace *workspace_create(const region_tree *tree) {
    workspace *work = calloc(1, sizeof *work);
    if (work && route_allocate(&work->route, tree->map) &&
        unpacker_allocate(&work->unpacker, tree) && climber_allocate(&work->climber, tree) &&
        free_walk_allocate(&work->free_walk, tree->map) &&
        table_reserve(&work->avoided, AVOIDED_WITHOUT_ALLOCATION))
        return work;
    workspace_destroy(work);
    return NULL;
}

void workspace_destroy(workspace *work) {
    if (!work)
        return;
    route_free(&work->route);
    unpacker_free(&work->unpacker);
    climber_free(&work->climber);
    searcher_free(&work->searcher);
    table_release(&work->avoided);
    walker_free(&work->walker);
    free_walk_free(&work->free_walk);
    spread_free(&work->spread);
    free(work->notes.bounds.items);
    table_release(&work->notes.indexes);
    free(work->nearby.found.items);
    free(work);
}
