#include "query/workspace.h"

#include "query/mesh/workspace.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NODES_RESERVED = 1 << 22, /* for the mirrors: addresses only, until they are used */
    RESERVED_FREE_STEPS = 4096
};

workspace *workspace_create(const segment *shared) {
    const region_tree *tree = &shared->tree;
    workspace *work = calloc(1, sizeof *work);
    bool done = work && route_allocate(&work->route, tree->map) &&
                unpacker_allocate(&work->unpacker, tree) &&
                climber_allocate(&work->climber, tree) &&
                (!has_arcs(tree->map) || node_table_reserve(&work->free_walk, RESERVED_FREE_STEPS));
    if (done && tree->map->mesh)
        done = (work->mesh = mesh_workspace_create(tree->map->mesh));
    if (tree->map->facts.node_limit <= MOST_NODES_RESERVED)
        for (uint32_t i = 0; done && i < shared->layer_count; i++)
            done = overlay_allocate(&work->overlays[i], shared, &shared->layers[i]);
    if (done)
        return work;
    workspace_destroy(work);
    return NULL;
}

static void free_lists(workspace *work) {
    free(work->bounds.items);
    free(work->goals.items);
    free(work->nearby.items);
    node_table_free(&work->chains);
    memset(&work->bounds, 0, sizeof work->bounds);
    memset(&work->goals, 0, sizeof work->goals);
    work->nearby = (u32_array){0};
}

void workspace_destroy(workspace *work) {
    if (!work)
        return;
    route_free(&work->route);
    unpacker_free(&work->unpacker);
    climber_free(&work->climber);
    for (size_t i = 0; i < COUNT_OF(work->overlays); i++)
        overlay_free(&work->overlays[i]);
    node_table_free(&work->free_walk);
    mesh_workspace_destroy(work->mesh);
    jumper_free(&work->jumper);
    pusher_free(&work->pusher);
    searcher_free(&work->searcher);
    walker_free(&work->walker);
    spread_free(&work->spread);
    free_lists(work);
    free(work);
}

void workspace_trim(workspace *work) {
    if (work->jumper.points.capacity > KEPT_ITEMS)
        jumper_free(&work->jumper);
    if (work->pusher.labels.capacity > KEPT_ITEMS)
        pusher_free(&work->pusher);
    if (work->searcher.labels.capacity > 4 * (size_t)KEPT_ITEMS)
        searcher_free(&work->searcher);
    if (work->walker.rough.capacity > KEPT_ITEMS)
        walker_free(&work->walker);
    if (work->spread.costs.capacity > 16 * (size_t)KEPT_ITEMS)
        spread_free(&work->spread);
    if (MAX(work->bounds.capacity, work->nearby.capacity) > 4 * (size_t)KEPT_ITEMS)
        free_lists(work);
}
