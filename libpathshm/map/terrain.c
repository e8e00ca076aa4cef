#include "map/terrain.h"

static void find_grid_steps(arc_walk *walk, direction way) {
    const map_terrain *terrain = walk->terrain;
    point at = grid_point(terrain->map, walk->origin);
#pragma GCC unroll 8
    for (unsigned heading = 0; heading < HEADINGS; heading++) {
        pathshm_node cell = walk->cells[heading] = grid_neighbour(terrain->map, at, heading);
        walk->around[heading] = cell == PATHSHM_NO_NODE ? 0 : ground_at(terrain, cell);
        if (walk->around[heading] &&
            (way == FORWARD ? step_is_clear(terrain, walk->origin, heading)
                            : step_is_clear(terrain, cell, opposite(heading))))
            walk->headings_left |= 1u << heading;
    }
}

/* Starts on the next of the point's faces. One that is closed has no arcs, and a one-way link has
 * them only from its entrance. */
static void enter_face(arc_walk *walk, const navmesh *mesh) {
    uint32_t side = 2 * point_of(mesh, walk->origin)->portal + (walk->faces_left - 1);
    uint32_t face = face_beyond(mesh, side);
    walk->other_face = face_beyond(mesh, side ^ 1);
    walk->ground = ground_at(walk->terrain, face);
    walk->points = face_points(mesh, face);
    if (!walk->ground ||
        (face_is_one_way(mesh, face) && side_is_passable(mesh, side) != (walk->way == FORWARD)))
        walk->points.sides.next = walk->points.sides.end;
}

bool mesh_arcs_next(arc_walk *walk) {
    const navmesh *mesh = walk->terrain->map->mesh;
    for (;;) {
        while (next_point(mesh, &walk->points))
            if (walk->points.beyond != walk->other_face) {
                walk->node = walk->points.node;
                walk->cost =
                    walk->ground *
                    (points_apart(point_of(mesh, walk->origin), point_of(mesh, walk->node)) + 1);
                return true;
            }
        if (--walk->faces_left == 0)
            return false;
        enter_face(walk, mesh);
    }
}

void arcs_begin(arc_walk *walk, const map_terrain *terrain, pathshm_node node, direction way) {
    if (terrain->map->mesh) {
        *walk = (arc_walk){
            .heading = JUMP, .terrain = terrain, .origin = node, .faces_left = 2, .way = way};
        enter_face(walk, terrain->map->mesh);
        return;
    }
    *walk = (arc_walk){.terrain = terrain, .origin = node, .ground = ground_at(terrain, node)};
    if (!walk->ground)
        return;
    if (is_grid(terrain->map))
        find_grid_steps(walk, way);
    walk->stored = graph_arcs(terrain->map, node, way);
}

void visit_neighbourhood(const graph *map, pathshm_node node,
                         void (*visit)(void *context, pathshm_node near), void *context) {
    const navmesh *mesh = map->mesh;
    if (node < map->facts.first_vertex) {
        for (point_walk walk = face_points(mesh, node); next_point(mesh, &walk);)
            visit(context, walk.node);
        return;
    }
    visit(context, node);
    for (unsigned i = 0; mesh && i < 2; i++)
        visit(context, portal_at(mesh, point_of(mesh, node)->portal)->faces[i]);
    if (is_grid(map)) {
        point at = grid_point(map, node);
        for (unsigned heading = 0; heading < HEADINGS; heading++) {
            pathshm_node near = grid_neighbour(map, at, heading);
            if (near != PATHSHM_NO_NODE && graph_has(map, near))
                visit(context, near);
        }
    }
    for (unsigned way = FORWARD; way <= is_directed(map); way++)
        for (arc_span span = graph_arcs(map, node, way); span.next != span.end; span.next++)
            visit(context, span.next->node);
}
