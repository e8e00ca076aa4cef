/* The parts of a blueprint that come from positions: a mesh's facts, and the place index. */
#ifndef PATHSHM_BUILD_MESH_BLUEPRINT_H
#define PATHSHM_BUILD_MESH_BLUEPRINT_H

#include "build/blueprint.h"

/* The last step of blueprint_graph(), for any map. On a mesh it sets the unit, the direction, and
 * the counts of islands and open nodes. */
pathshm_status blueprint_places(blueprint *plan, const pathshm_map *source);

/* Once the regions are made: gives each face of a mesh the home of its first point. Any map will
 * do.
 */
void blueprint_home_faces(blueprint *plan);

#endif
