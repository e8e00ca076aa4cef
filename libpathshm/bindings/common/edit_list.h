/* A batch that grows as a script's edits are read. A place on a mesh may stand for many nodes, so
 * its size is not known beforehand. */
#ifndef PATHSHM_BINDINGS_EDIT_LIST_H
#define PATHSHM_BINDINGS_EDIT_LIST_H

#include <pathshm_mesh.h>
#include <stdbool.h>
#include <stdlib.h>

/* Starts zeroed. */
typedef struct edit_list {
    pathshm_edit *edits;
    pathshm_arc_edit *arcs;
    size_t count, arc_count;
    const char *fault; /* why a call below failed, unless it is the handle's last error */
} edit_list;

static inline void edit_list_free(edit_list *list) {
    free(list->edits);
    free(list->arcs);
    *list = (edit_list){0};
}

static inline pathshm_status edit_list_fail(edit_list *list, pathshm_status status,
                                            const char *fault) {
    list->fault = fault;
    return status;
}

/* An array is full when its count is a power of two. */
static inline void *with_room_for_one(void *items, size_t count, size_t size) {
    return count & (count - 1) ? items : reallocarray(items, count ? 2 * count : 1, size);
}

/* Takes wide numbers, to keep one from wrapping into a legal one. `size` is NULL for one node. */
static inline pathshm_status edit_list_add(edit_list *list, int action, long long cost,
                                           pathshm_node node, const long long size[2]) {
    if (action == PATHSHM_SET_COST && (cost < 1 || cost > UINT8_MAX))
        return edit_list_fail(list, PATHSHM_BAD_ARGUMENT, "a cost must be 1 to 255");
    if (size && (size[0] < 1 || size[1] < 1 || size[0] > UINT32_MAX || size[1] > UINT32_MAX))
        return edit_list_fail(
            list, PATHSHM_BAD_ARGUMENT,
            "a rectangle's width and height must be at least 1, and fit on the map");
    pathshm_edit *edits = with_room_for_one(list->edits, list->count, sizeof *edits);
    if (!edits)
        return edit_list_fail(list, PATHSHM_NO_MEMORY, "there is no memory for the batch");
    list->edits = edits;
    edits[list->count++] = (pathshm_edit){action, action == PATHSHM_SET_COST ? cost : 0, node,
                                          size ? size[0] : 0, size ? size[1] : 0};
    return PATHSHM_OK;
}

static inline pathshm_status edit_list_add_arc(edit_list *list, pathshm_arc_edit edit) {
    pathshm_arc_edit *arcs = with_room_for_one(list->arcs, list->arc_count, sizeof *arcs);
    if (!arcs)
        return edit_list_fail(list, PATHSHM_NO_MEMORY, "there is no memory for the batch");
    list->arcs = arcs;
    arcs[list->arc_count++] = edit;
    return PATHSHM_OK;
}

/* The arguments of pathshm_mesh_select(). */
typedef struct selection {
    unsigned what;
    double at[3], extent[3];
    bool has_extent;
} selection;

/* An edit for each node that is selected. A box or a circle may touch nothing, but a polygon or a
 * link that was asked for must be there. */
static inline pathshm_status edit_list_add_selection(edit_list *list, pathshm *cache, int action,
                                                     long long cost, const selection *where) {
    pathshm_node *nodes = NULL;
    pathshm_status status = PATHSHM_SHORT_BUFFER;
    size_t count = 64;
    while (status == PATHSHM_SHORT_BUFFER) {
        free(nodes);
        nodes = calloc(count, sizeof *nodes);
        if (!nodes)
            return edit_list_fail(list, PATHSHM_NO_MEMORY, "there is no memory for the batch");
        status =
            pathshm_mesh_select(cache, where->what, where->at,
                                where->has_extent ? where->extent : NULL, nodes, count, &count);
    }
    if (status == PATHSHM_OK && !count && where->what == PATHSHM_SELECT_UNDER)
        status = edit_list_fail(list, PATHSHM_BAD_NODE, "no polygon is near that position");
    if (status == PATHSHM_OK && !count && where->what == PATHSHM_SELECT_LINK)
        status = edit_list_fail(list, PATHSHM_BAD_NODE, "no link is near that position");
    for (size_t i = 0; status == PATHSHM_OK && i < count; i++)
        status = edit_list_add(list, action, cost, nodes[i], NULL);
    free(nodes);
    return status;
}

#define PRIVATE_BATCH_MESSAGE "a private view takes only edits of nodes"
#define OTHER_MAP_MESSAGE "the batch is for a map that has been replaced"

static inline pathshm_batch with_edit_list(pathshm_batch batch, const edit_list *list) {
    batch.edits = list->edits;
    batch.edit_count = list->count;
    batch.arc_edits = list->arcs;
    batch.arc_edit_count = list->arc_count;
    return batch;
}

static inline pathshm_status edit_list_apply(const edit_list *list, pathshm *cache,
                                             pathshm_batch batch, uint64_t *version) {
    batch = with_edit_list(batch, list);
    return pathshm_apply_batch(cache, &batch, version);
}

static inline pathshm_status edit_list_would_cut(const edit_list *list, pathshm *cache,
                                                 const pathshm_node *places, size_t count,
                                                 const pathshm_options *options, size_t *cut) {
    pathshm_batch batch = with_edit_list((pathshm_batch)PATHSHM_BATCH_INIT, list);
    return pathshm_batch_would_cut(cache, &batch, places, count, options, cut);
}

#endif
