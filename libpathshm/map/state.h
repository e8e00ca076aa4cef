/* What edits change about a node, packed in one word so that it is read and written at once. */
#ifndef PATHSHM_MAP_STATE_H
#define PATHSHM_MAP_STATE_H

#include "map/graph.h"

/* Bits 0-7 are the cost, 8-15 the cost as built, 16-30 the cover count and 31 the block flag. */
#define STATE_COST 0xffu
#define STATE_COVER 0x10000u
#define STATE_COVERS 0x7fff0000u
#define STATE_BLOCKED 0x80000000u

static inline uint32_t state_as_built(uint8_t cost, bool door) {
    return cost | (uint32_t)cost << 8 | (door ? STATE_BLOCKED : 0);
}

static inline uint8_t state_built_cost(uint32_t state) {
    return (uint8_t)(state >> 8);
}

static inline uint32_t state_covers(uint32_t state) {
    return (state & STATE_COVERS) / STATE_COVER;
}

/* A node's ground is all that paths care about: 0 if it is closed, else its cost. */
static inline uint8_t state_ground(uint32_t state) {
    return state & (STATE_BLOCKED | STATE_COVERS) ? 0 : (uint8_t)state;
}

static inline bool ground_is_cheaper(uint8_t ground, uint8_t than) {
    return (uint8_t)(ground - 1) < (uint8_t)(than - 1);
}

/* A view's patch is laid out like a state. Its cost is 0 until the view sets one, and this bit says
 * that the view has set the block flag, either way. */
#define PATCH_SETS_BLOCK 0x100u
#define PATCH_SETS_COVERS 0x200u /* only in a trial; otherwise they add to those beneath */

static inline uint32_t state_patched(uint32_t state, uint32_t patch) {
    uint32_t taken =
        (patch & STATE_COST ? STATE_COST : 0) | (patch & PATCH_SETS_BLOCK ? STATE_BLOCKED : 0);
    uint32_t beneath = patch & PATCH_SETS_COVERS ? 0 : state & STATE_COVERS;
    uint32_t covers = MIN(beneath + (patch & STATE_COVERS), STATE_COVERS);
    return (state & ~taken & ~STATE_COVERS) | (patch & taken) | covers;
}

/* The patch that gives this state whatever lies beneath. */
static inline uint32_t patch_to_state(uint32_t state) {
    return (state & (STATE_COST | STATE_COVERS | STATE_BLOCKED)) | PATCH_SETS_BLOCK |
           PATCH_SETS_COVERS;
}

/* Applies one edit to the state or patch of `node`. */
pathshm_status state_edit(const graph *map, pathshm_node node, const pathshm_edit *edit,
                          bool is_patch, uint32_t *state, pathshm_error *error);

typedef pathshm_status edit_visitor(void *context, pathshm_node node, const pathshm_edit *edit);

/* Checks each edit, and visits its nodes other than walls. Stops at the first error. */
pathshm_status visit_edits(const graph *map, const pathshm_edit *edits, size_t count,
                           edit_visitor *visit, void *context, pathshm_error *error);

#endif
