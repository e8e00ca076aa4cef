/* The map as one kind of unit finds it.
 *
 * A unit stands at the top left cell of its square, in the cells' own columns and rows. Its ground
 * there is the costliest of the square's cells, by its own costs, or 0 if any is closed to it. A
 * step is fenced if it is for any cell of the square. So its graph is a subgraph of the map's, and
 * the same tree of regions serves. */
#ifndef PATHSHM_MAP_PROFILE_H
#define PATHSHM_MAP_PROFILE_H

#include "map/graph.h"
#include "map/mesh/mesh.h"

/* The nodes of a box, row by row. On a graph it is one node. */
typedef struct node_box {
    pathshm_node first;
    uint32_t wide, tall;
} node_box;

/* Walls come too. */
#define FOR_EACH_IN_BOX(node, map, box)                                    \
    for (uint32_t row_ = 0; row_ < (box).tall; row_++)                     \
        for (pathshm_node(node) = (box).first + row_ * (map)->facts.width, \
            end_ = (node) + (box).wide;                                    \
             (node) < end_; (node)++)

/* The cells under a unit at `position`; none if its square would run off the map. */
static inline node_box cells_under(const graph *map, const pathshm_profile *profile,
                                   pathshm_node position) {
    uint32_t size = profile->unit_size, width = map->facts.width;
    bool fits = size == 1 ||
                (position % width + size <= width && position / width + size <= map->facts.height);
    return (node_box){position, size, fits ? size : 0};
}

/* The positions whose square holds `cell`. */
static inline node_box positions_over(const graph *map, const pathshm_profile *profile,
                                      pathshm_node cell) {
    uint32_t size = profile->unit_size, width = map->facts.width;
    if (size == 1)
        return (node_box){cell, 1, 1};
    uint32_t wide = MIN(size, cell % width + 1), tall = MIN(size, cell / width + 1);
    return (node_box){cell - (wide - 1) - (tall - 1) * width, wide, tall};
}

/* What the positions over a cell add to those over the cell before it. */
static inline node_box last_column(node_box positions) {
    return (node_box){positions.first + positions.wide - 1, 1, positions.tall};
}

/* What one node of that value costs the unit; 0 if it is closed to it. A mesh's points are open to
 * all, since only its faces have costs. */
static inline uint8_t profile_cost(const graph *map, const pathshm_profile *profile,
                                   pathshm_node node, uint8_t value) {
    if (map->mesh && node >= mesh_face_count(map->mesh))
        return value;
    if (!map->mesh || !(profile->flags & PATHSHM_PROFILE_BY_AREA))
        return profile->costs[value];
    return (uint8_t)MIN(value * profile->costs[face_area(map->mesh, node)], UINT8_MAX);
}

/* Gives a cell's value: 0 if it is closed or a wall, else its cost in the map. */
typedef uint8_t value_reader(const void *context, pathshm_node cell);

static inline __attribute__((always_inline)) uint8_t
profile_ground(const graph *map, const pathshm_profile *profile, pathshm_node position,
               value_reader *value_of, const void *context) {
    node_box square = cells_under(map, profile, position);
    uint8_t costliest = 0;
    FOR_EACH_IN_BOX(cell, map, square) {
        uint8_t cost = profile_cost(map, profile, cell, value_of(context, cell));
        if (!cost)
            return 0;
        costliest = MAX(costliest, cost);
    }
    return costliest;
}

/* Both read an array by node. */
uint8_t profile_ground_in(const graph *map, const pathshm_profile *profile, pathshm_node position,
                          const _Atomic uint8_t *values);
uint8_t profile_fences_in(const graph *map, const pathshm_profile *profile, pathshm_node position,
                          const _Atomic uint8_t *fences);

/* One cell wide, at the map's own costs, and named "". */
pathshm_profile plain_profile(void);

/* Whether the text may name a profile or a named view. */
bool label_is_valid(const char *text);

#endif
