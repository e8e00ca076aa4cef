/* The place index of a mesh. */
#ifndef PATHSHM_BUILD_MESH_INDEX_H
#define PATHSHM_BUILD_MESH_INDEX_H

#include "build/places.h"
#include "map/mesh/mesh.h"

/* Of its faces, for free(). NULL if memory ran out. */
place_index *index_mesh(const navmesh *mesh, size_t *bytes);

#endif
