/* Checking a mesh that comes from a saved file, so that no query can read outside it. */
#ifndef PATHSHM_BUILD_MESH_VALIDATE_H
#define PATHSHM_BUILD_MESH_VALIDATE_H

#include <stddef.h>
#include <stdint.h>

/* What is wrong, in words that follow "its mesh has", or NULL. `data` is aligned as by malloc(),
 * and the last two are the map's. */
const char *mesh_fault(const void *data, size_t bytes, uint32_t first_vertex, uint32_t node_limit);

#endif
