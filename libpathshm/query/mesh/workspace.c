#include "query/mesh/workspace.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_ROOM = 8192
};

mesh_workspace *mesh_workspace_create(const navmesh *mesh) {
    mesh_workspace *work = calloc(1, sizeof *work);
    if (!work)
        return NULL;
    size_t room = MIN(FIRST_ROOM, 2 * (size_t)mesh->counts[MESH_POINTS] + 2);
    work->face_count = mesh_face_count(mesh);
    work->marks = calloc(work->face_count, sizeof *work->marks);
    if (work->marks && ARRAY_RESERVE(work->gates, room) && ARRAY_RESERVE(work->spare_gates, room) &&
        ARRAY_RESERVE(work->corners, room) && ARRAY_RESERVE(work->ray, room) &&
        ARRAY_RESERVE(work->nodes, room))
        return work;
    mesh_workspace_destroy(work);
    return NULL;
}

void mesh_workspace_destroy(mesh_workspace *work) {
    if (!work)
        return;
    free(work->gates.items);
    free(work->spare_gates.items);
    free(work->corners.items);
    free(work->ray.items);
    free(work->targets.items);
    free(work->weights.items);
    free(work->nodes.items);
    free(work->marks);
    free(work);
}

void clear_marks(mesh_workspace *work) {
    if (++work->mark)
        return;
    memset(work->marks, 0, work->face_count * sizeof *work->marks);
    work->mark = 1;
}
