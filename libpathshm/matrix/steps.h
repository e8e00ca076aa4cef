/* A region's steps: the entries of its children's blocks, and its live arcs. An arc belongs to the
 * deeper of its two ends' regions. The region's matrix is the closure of its steps over own nodes.
 */
#ifndef PATHSHM_MATRIX_STEPS_H
#define PATHSHM_MATRIX_STEPS_H

#include "matrix/tree.h"

typedef struct region_steps {
    const region_tree *tree;
    const map_terrain *terrain;
    uint32_t id;
    const tree_region *region;
    cost_matrix children[MAX_CHILDREN]; /* as block_of() gives them */
} region_steps;

void steps_begin(region_steps *steps, const region_tree *tree, const map_terrain *terrain,
                 uint32_t id);

/* These two lower costs[slot] to the cost of a step from (FORWARD) or to (BACKWARD) `at`. */

/* Between `at` and the own nodes. `scratch` has room for them, and a VECTOR more. */
void add_child_steps(const region_steps *steps, uint32_t at, direction way, uint32_t *costs,
                     uint32_t *scratch);

/* Between `at` and the slots below `count`, which is the region's own count or, for an own `at`,
 * may be its width. A slot's cost is at costs[slot * stride]. */
void add_arc_steps(const region_steps *steps, uint32_t at, direction way, uint32_t *costs,
                   size_t stride, uint32_t count);

/* The cheapest child entry from one slot to another, or UNREACHED. */
uint32_t child_step(const region_steps *steps, uint32_t from, uint32_t to);

/* Whether the region is open or closed, and so needs no entries. Then this sets its form. */
bool find_empty_form(const region_steps *steps, uint32_t *form);

/* Those of the flags `suspected`, among FORM_DIRECTED and FORM_LARGE, that the region's arcs call
 * for, and any that its children have. `scratch` has room for twice the padded width. */
uint32_t flags_of_steps(const region_steps *steps, uint32_t suspected, uint32_t *scratch);

#endif
