#include "touched.h"

#include <stdlib.h>

/* A walker needs no list of the edits, since it can check its path: it skips to the present. */
static pathshm_status skip_ahead(touched *edits, pathshm *cache) {
    edits->count = 0;
    edits->unknown = true;
    pathshm_state now;
    pathshm_status status = pathshm_get_state(cache, &now);
    if (status == PATHSHM_OK && now.generation == edits->seen.generation)
        edits->seen = now;
    return status == PATHSHM_BUSY ? PATHSHM_OK : status;
}

pathshm_status touched_start(touched *edits, pathshm *cache, const pathshm_info *map) {
    pathshm_stats stats;
    pathshm_status status = pathshm_get_stats(cache, &stats);
    if (status < 0)
        return status;
    touched_free(edits);
    *edits = (touched){.seen = {.generation = map->generation},
                       .changes = calloc(stats.queue_size, sizeof(pathshm_change)),
                       .capacity = stats.queue_size,
                       .marks = calloc(map->node_limit, 1),
                       .width = map->width};
    return edits->changes && edits->marks ? skip_ahead(edits, cache) : PATHSHM_NO_MEMORY;
}

void touched_free(touched *edits) {
    free(edits->changes);
    free(edits->marks);
}

static void set_marks(touched *edits, uint8_t mark) {
    for (size_t i = 0; i < edits->count; i++)
        if (!*edits->changes[i].named_view) /* Our agents are in none. */
            edits->marks[edits->changes[i].node] = mark;
}

pathshm_status touched_update(touched *edits, pathshm *cache) {
    set_marks(edits, 0);
    edits->unknown = false;
    if (pathshm_changes(cache, &edits->seen, edits->changes, edits->capacity, &edits->count) !=
        PATHSHM_OK)
        return skip_ahead(edits, cache);
    set_marks(edits, 1);
    return PATHSHM_OK;
}

bool touched_path(const touched *edits, const pathshm_node *path, size_t length) {
    uint32_t width = edits->width;
    for (size_t i = 1; edits->count > 0 && i < length; i++) {
        pathshm_node from = path[i - 1], to = path[i];
        /* On a straight step, the two corners are its own ends. */
        pathshm_node across = width ? to % width - from % width : 0;
        if (edits->marks[from] || edits->marks[to] || edits->marks[from + across] ||
            edits->marks[to - across])
            return true;
    }
    return false;
}
