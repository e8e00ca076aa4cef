#include "build/mesh/index.h"

#include "map/mesh/surface.h"

#include <math.h>

static place_box face_box(const void *mesh, uint32_t face) {
    place_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0, count = surface_vertex_count(mesh, face); i < count; i++) {
        double at[3];
        vec_store(surface_vertex(mesh, face, i), at);
        for (unsigned axis = 0; axis < 3; axis++) {
            box.low[axis] = MIN(box.low[axis], at[axis]);
            box.high[axis] = MAX(box.high[axis], at[axis]);
        }
    }
    return box;
}

place_index *index_mesh(const navmesh *mesh, size_t *bytes) {
    return places_build(mesh_face_count(mesh), 1, face_box, mesh, bytes);
}
