#include "build/mesh/blueprint.h"

#include "base/status.h"
#include "build/mesh/index.h"

#include <string.h>

enum {
    NODES_PER_LEAF = 8
};

static pathshm_status adopt_mesh(blueprint *plan, const pathshm_map *source) {
    const navmesh *mesh = plan->map.mesh;
    graph_facts *facts = &plan->map.facts;
    if (source->arcs.count || source->positions || source->names)
        return FAIL(plan->error, PATHSHM_BAD_ARGUMENT,
                    "a navigation mesh takes no arcs, coordinates or names");
    facts->unit = mesh->unit;
    facts->islands = facts->open_nodes = 0;
    for (uint32_t face = 0; face < mesh_face_count(mesh); face++) {
        facts->islands += face < mesh->polygons && face_at(mesh, face)->island == face;
        facts->open_nodes += !source->doors[face];
        if (face_is_link(mesh, face) && link_at(mesh, face)->flags == PATHSHM_POLYGON_ONE_WAY)
            facts->flags |= GRAPH_DIRECTED;
    }
    for (uint32_t node = facts->first_vertex; node < facts->node_limit; node++)
        if (source->doors[node] || source->costs[node] != 1)
            return FAIL(plan->error, PATHSHM_BAD_NODE,
                        "node %u is off the mesh, whose nodes are 0 to %u", node,
                        facts->first_vertex - 1);
    return PATHSHM_OK;
}

static place_box node_box(const void *positions, uint32_t node) {
    place_box box;
    memcpy(box.low, (const double *)positions + 3 * (size_t)node, sizeof box.low);
    memcpy(box.high, box.low, sizeof box.high);
    return box;
}

pathshm_status blueprint_places(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    if (map->mesh)
        TRY(adopt_mesh(plan, source));
    else if (!map->positions)
        return PATHSHM_OK;
    size_t bytes = 0;
    map->place_index = plan->sections[SECTION_PLACE_INDEX] =
        map->mesh
            ? index_mesh(map->mesh, &bytes)
            : places_build(map->facts.node_limit, NODES_PER_LEAF, node_box, map->positions, &bytes);
    map->facts.place_index_bytes = bytes;
    return map->place_index ? PATHSHM_OK : FAIL_MEMORY(plan->error);
}

void blueprint_home_faces(blueprint *plan) {
    uint32_t *homes = plan->sections[SECTION_HOME_REGION];
    for (uint32_t face = 0; face < plan->map.facts.first_vertex; face++) {
        point_walk walk = face_points(plan->map.mesh, face);
        homes[face] = next_point(plan->map.mesh, &walk) ? homes[walk.node] : 0;
    }
}
