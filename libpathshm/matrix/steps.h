/* A region's steps: the entries of its children's blocks, and its live arcs. An arc belongs to the
 * deeper of its two ends' regions. The region's matrix is the closure of its steps over own nodes.
 *
 * Both functions lower costs[slot] to the cost of a step from (FORWARD) or to (BACKWARD) `at`. */
#ifndef PATHSHM_MATRIX_STEPS_H
#define PATHSHM_MATRIX_STEPS_H

#include "matrix/tree.h"

/* Returns the new cost. */
static inline uint32_t lower_to_entry(uint32_t *cost, const uint32_t *entry) {
    uint32_t step = entry_load(entry);
    return *cost = MIN(*cost, step);
}

/* Between `at` and the own nodes. `scratch` has room for the region's own nodes. */
void add_child_steps(const region_tree *tree, const tree_region *region, uint32_t at, direction way,
                     uint32_t *costs, uint32_t *scratch);

/* Between `at` and the slots below `count`, which is the region's own count or, for an own `at`,
 * may be its width. A slot's cost is at costs[slot * stride]. */
void add_arc_steps(const region_tree *tree, const map_terrain *terrain, uint32_t id, uint32_t at,
                   direction way, uint32_t *costs, size_t stride, uint32_t count);

/* The cheapest child entry from one boundary slot to another, or UNREACHED. */
uint32_t boundary_step(const region_tree *tree, const tree_region *region, uint32_t from,
                       uint32_t to);

/* What the flag at the head of `matrix`, the region's, should be. */
bool matrix_is_large(const region_tree *tree, const map_terrain *terrain, uint32_t id,
                     const uint32_t *matrix);

#endif
