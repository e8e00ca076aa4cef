/* A graph together with the ground of its nodes: which arcs are live, and what they cost. */
#ifndef PATHSHM_MAP_TERRAIN_H
#define PATHSHM_MAP_TERRAIN_H

#include "map/graph.h"
#include "map/mesh/mesh.h"

#include <stdatomic.h>

typedef struct map_terrain {
    const graph *map;
    /* By node. Relaxed loads suffice: each value is one that the node had during the query. */
    const _Atomic uint8_t *ground;
    const _Atomic uint8_t *fences;   /* by node, a bit for each closed heading; NULL without any */
    const _Atomic uint64_t *weights; /* by arc id, or ARC_CLOSED */
    const _Atomic uint64_t *lanes;   /* see lanes.h; may be NULL */
    bool undercut;                   /* some arc is lighter than it was built */
} map_terrain;

/* 0 if the node is closed, else its cost. */
static inline uint8_t ground_at(const map_terrain *terrain, pathshm_node node) {
    return atomic_load_explicit(&terrain->ground[node], memory_order_relaxed);
}

/* The one diagonal rule, on square cells: enough of the two beside a step from `node` are open. The
 * step must stay on the map. `across` and `down` are what its two parts add to a node's number. */
static inline bool corners_are_open(const map_terrain *terrain, pathshm_node node, uint32_t across,
                                    uint32_t down) {
    uint8_t one = ground_at(terrain, node + across), other = ground_at(terrain, node + down);
    return (one != 0) + (other != 0) >= terrain->map->rules.open_sides;
}

static inline uint8_t fences_at(const map_terrain *terrain, pathshm_node node) {
    return terrain->fences ? atomic_load_explicit(&terrain->fences[node], memory_order_relaxed) : 0;
}

/* Whether no corner and no fence stops a step that the rules allow, and that stays on the map. */
static inline bool step_is_clear(const map_terrain *terrain, pathshm_node node, unsigned heading) {
    return !(fences_at(terrain, node) >> heading & 1) &&
           (!(heading & 1) || !terrain->map->rules.open_sides ||
            corners_are_open(terrain, node, (uint32_t)HEADING_X[heading],
                             (uint32_t)HEADING_Y[heading] * terrain->map->facts.width));
}

static inline uint64_t arc_weight(const map_terrain *terrain, uint32_t id) {
    return atomic_load_explicit(&terrain->weights[id], memory_order_relaxed);
}

/* What a stored arc costs between open nodes with these grounds, or NO_PATH if it is closed. */
static inline uint64_t stored_arc_cost(const map_terrain *terrain, stored_arc arc, uint8_t one,
                                       uint8_t other) {
    uint64_t weight = arc_weight(terrain, arc.id);
    return weight == ARC_CLOSED ? NO_PATH : is_grid(terrain->map) ? weight : weight * (one + other);
}

static inline uint32_t step_cost(const graph *map, unsigned heading, uint8_t one, uint8_t other) {
    return heading_weight(map, heading) * (one + other);
}

#define JUMP HEADINGS /* the heading of a graph's arc or a link */

/* Visits the live arcs of a node:
 *     arc_walk walk;
 *     for (arcs_begin(&walk, land, node, FORWARD); arcs_next(&walk);) use(walk.node, walk.cost); */
typedef struct arc_walk {
    pathshm_node node; /* the arc's other end */
    unsigned heading;
    uint64_t cost;

    const map_terrain *terrain;
    pathshm_node origin;
    unsigned headings_left;
    unsigned faces_left; /* of a mesh's point, with the one that is being walked */
    arc_span stored;
    uint8_t ground; /* the origin's, or that face's */

    union {
        struct {
            uint8_t around[HEADINGS];
            pathshm_node cells[HEADINGS];
        };

        struct {
            point_walk points;
            uint32_t other_face;
            direction way;
        };
    };
} arc_walk;

void arcs_begin(arc_walk *walk, const map_terrain *terrain, pathshm_node node, direction way);

/* The cost of the arc between two points of a mesh, or NO_PATH. It agrees with the walk. */
static inline uint64_t mesh_arc_cost(const map_terrain *terrain, pathshm_node from,
                                     pathshm_node to) {
    const navmesh *mesh = terrain->map->mesh;
    const mesh_point *one = point_of(mesh, from), *other = point_of(mesh, to);
    const uint32_t *here = portal_at(mesh, one->portal)->faces,
                   *there = portal_at(mesh, other->portal)->faces;
    bool shared[2] = {(here[0] == there[0]) | (here[0] == there[1]),
                      (here[1] == there[0]) | (here[1] == there[1])};
    uint8_t ground = ground_at(terrain, here[shared[1]]);
    if (shared[0] == shared[1] || !ground || !side_is_passable(mesh, 2 * one->portal + shared[0]))
        return NO_PATH;
    return ground * (points_apart(one, other) + 1);
}

/* The part of arcs_next() for a mesh. */
bool mesh_arcs_next(arc_walk *walk);

static inline bool arcs_next(arc_walk *walk) {
    const graph *map = walk->terrain->map;
    if (walk->headings_left) {
        unsigned heading = walk->heading = (unsigned)__builtin_ctz(walk->headings_left);
        walk->headings_left &= walk->headings_left - 1;
        walk->node = walk->cells[heading];
        walk->cost = step_cost(map, heading, walk->ground, walk->around[heading]);
        return true;
    }
    while (walk->stored.next != walk->stored.end) {
        stored_arc arc = *walk->stored.next++;
        uint8_t ground = ground_at(walk->terrain, arc.node);
        walk->cost = ground ? stored_arc_cost(walk->terrain, arc, walk->ground, ground) : NO_PATH;
        if (walk->cost != NO_PATH) {
            walk->node = arc.node;
            walk->heading = JUMP;
            return true;
        }
    }
    return walk->faces_left && mesh_arcs_next(walk);
}

/* Visits `node` and every other node that ends an arc whose cost depends on `node`: its neighbours
 * both ways, since a grid's diagonals beside it join two of them. A node may come more than once.
 * On a mesh, a face has only its points, and a point has itself and its two faces.
 */
void visit_neighbourhood(const graph *map, pathshm_node node,
                         void (*visit)(void *context, pathshm_node near), void *context);

#endif
