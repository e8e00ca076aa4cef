/* The tree of regions: which nodes each has, and where they are in its parent. It never changes.
 *
 * A region has own nodes (its separator, or all of a leaf) and boundary nodes (those of its
 * ancestors that are adjacent to anything in its subtree). It numbers them by slot: own first, then
 * the boundary in the order that its parent has. So two bit masks over the parent's slots say where
 * the boundary lies there, and a vector of costs moves up a level without a list of indices. */
#ifndef PATHSHM_MATRIX_SHAPE_H
#define PATHSHM_MATRIX_SHAPE_H

#include "base/bits.h"
#include "map/graph.h"
#include "matrix/kernel/kernel.h"
#include "matrix/store.h"

#define NO_REGION UINT32_MAX
#define NO_SLOT UINT16_MAX

/* Slots have 16 bits, and Floyd-Warshall over MAX_OWN nodes takes minutes already. */
enum {
    MAX_WIDTH = 60000,
    MAX_OWN = 20000,
    MAX_DEPTH = 100,
    MAX_CHILDREN = 8
};

/* A parent comes before its children, which are adjacent. The root is region 0. */
typedef struct tree_region {
    uint32_t shape_at; /* in 64-bit words: of its places, which its children's masks precede */
    uint32_t parent, first_child;
    uint32_t box_low, box_high; /* the places of a box's first and last cells */
    uint16_t own, boundary;
    uint16_t gates;       /* how many boundary nodes are own nodes of the parent; they come first */
    uint16_t mask_stride; /* from one child's masks to the next's, in 64-bit words */
    uint8_t children, depth;
    /* Whether the subtree is a whole rectangle of points without links, and each of its sides
     * is all boundary or all wall. */
    uint8_t is_box;
    uint8_t unused;
} tree_region;

/* The numbers that describe a tree, as a segment stores them. */
typedef struct tree_facts {
    uint64_t shape_words; /* of 16 bits */
    /* What one layer's matrices take in the heap: at least, and at most whatever is edited. */
    uint64_t least_matrix_bytes, most_matrix_bytes;
    uint64_t closed_bytes; /* of ones, at the heap's start; see FORM_CLOSED */
    uint32_t regions;
    uint32_t chain_width; /* the most slots, padded, in a region and its ancestors together */
} tree_facts;

typedef struct region_tree {
    tree_facts facts;
    const graph *map;
    const kernel_ops *kernel;
    const tree_region *regions;
    const void *shapes;          /* a tile of places can be read past the last */
    const uint32_t *home_region; /* by index: where a node is own */
    const uint16_t *home_slot;
    matrix_store store; /* the one field that differs between layers */
} region_tree;

/* Where the first matrix may lie. */
static inline uint64_t heap_floor(const tree_facts *facts) {
    return round_up(facts->closed_bytes, HEAP_ALIGNMENT) + HEAP_SLACK;
}

static inline uint32_t region_width(const tree_region *region) {
    return (uint32_t)region->own + region->boundary;
}

static inline const uint32_t *region_places(const region_tree *tree, const tree_region *region) {
    return (const uint32_t *)tree->shapes + 2 * (size_t)region->shape_at;
}

/* Of the two masks of each child of `region`. */
static inline size_t mask_words(const tree_region *region) {
    return bit_words(region->own) + bit_words(region->boundary);
}

/* Which own nodes of `region` are on the boundary of its child'th child. From the next whole word,
 * the same for its boundary. */
static inline const uint64_t *child_masks(const region_tree *tree, const tree_region *region,
                                          size_t child) {
    return (const uint64_t *)tree->shapes + region->shape_at - (child + 1) * region->mask_stride;
}

/* How many members of those masks precede a word. These counts lie before them, last first. */
static inline const uint16_t *mask_rank(const uint64_t *masks, size_t word) {
    return (const uint16_t *)masks - 1 - word;
}

static inline uint32_t region_id(const region_tree *tree, const tree_region *region) {
    return (uint32_t)(region - tree->regions);
}

/* The same by the child, which is not the root. */
static inline const uint64_t *region_masks(const region_tree *tree, const tree_region *child) {
    const tree_region *parent = &tree->regions[child->parent];
    return child_masks(tree, parent, region_id(tree, child) - parent->first_child);
}

/* The bit for a slot in the masks of a child of `parent`. */
static inline uint32_t mask_bit(const tree_region *parent, uint32_t slot) {
    return slot < parent->own ? slot : slot - parent->own + (uint32_t)round_up(parent->own, 64);
}

static inline uint32_t slot_at_bit(uint32_t parent_own, uint64_t bit) {
    return (uint32_t)(bit < parent_own ? bit : bit - round_up(parent_own, 64) + parent_own);
}

/* The position on a child's boundary for a bit of its masks, or NO_SLOT. */
ALWAYS_INLINE uint32_t position_by_mask(const uint64_t *masks, uint32_t bit) {
    uint64_t up_to_it = masks[bit / 64] << (63 - bit % 64);
    uint32_t position = *mask_rank(masks, bit / 64) + count_members(up_to_it) - 1;
    return up_to_it >> 63 ? position : NO_SLOT;
}

/* Where a slot of the parent is on the boundary of `child`, or NO_SLOT. */
ALWAYS_INLINE uint32_t boundary_position(const region_tree *tree, const tree_region *child,
                                         uint32_t parent_slot) {
    return position_by_mask(region_masks(tree, child),
                            mask_bit(&tree->regions[child->parent], parent_slot));
}

/* Writes each boundary node's slot in the parent. They ascend. */
static inline void list_slots_in_parent(const region_tree *tree, const tree_region *child,
                                        uint16_t *slots) {
    if (!child->boundary)
        return;
    const tree_region *parent = &tree->regions[child->parent];
    const uint64_t *masks = region_masks(tree, child);
    FOR_EACH_BIT(bit, masks, mask_words(parent)) {
        *slots++ = (uint16_t)slot_at_bit(parent->own, bit);
    }
}

static inline pathshm_node region_node(const region_tree *tree, const tree_region *region,
                                       uint32_t slot) {
    return place_node(tree->map, region_places(tree, region)[slot]);
}

static inline uint32_t home_region(const region_tree *tree, pathshm_node node) {
    return tree->home_region[graph_index(tree->map, node)];
}

/* The slot of `node` among the own nodes of region `id`, or NO_SLOT. */
static inline uint32_t own_slot(const region_tree *tree, uint32_t id, pathshm_node node) {
    uint32_t index = graph_index(tree->map, node);
    return tree->home_region[index] == id ? tree->home_slot[index] : NO_SLOT;
}

/* The slot of `node` in region `id`, own or boundary, or NO_SLOT. */
static inline uint32_t region_slot(const region_tree *tree, uint32_t id, pathshm_node node) {
    uint32_t index = graph_index(tree->map, node), home = tree->home_region[index];
    if (home >= id)
        return home == id ? tree->home_slot[index] : NO_SLOT;
    const tree_region *region = &tree->regions[id];
    size_t at = tree->kernel->find(region_places(tree, region) + region->own, region->boundary,
                                   graph_place(tree->map, node));
    return at < region->boundary ? region->own + (uint32_t)at : NO_SLOT;
}

/* Whether a node has an arc that is no step of a grid. */
static inline bool has_jumps(const graph *map, pathshm_node node) {
    if (!is_grid(map))
        return true;
    arc_span out = graph_arcs(map, node, FORWARD), in = graph_arcs(map, node, BACKWARD);
    return out.next != out.end || in.next != in.end;
}

/* Whether a place is a cell's x and y in 16 bits each, which the metric needs. */
static inline bool is_planar(const graph *map) {
    return is_grid(map) && MAX(map->rules.span.x, map->rules.span.y) < INT16_MAX;
}

/* For ground of cost 1 on a planar map. */
static inline metric metric_of(const graph *map) {
    uint32_t sideways = map->rules.sideways[1];
    return (metric){GRID_UNIT | sideways << 16, map->rules.sideways[0] != sideways};
}

/* The costliest ground that the metric can be scaled to, with no cost across the map large. */
static inline uint32_t most_metric_ground(const graph *map) {
    uint32_t across = (uint32_t)(map->rules.span.x + map->rules.span.y + 2) * GRID_UNIT;
    return is_planar(map) ? MIN(INT16_MAX / GRID_UNIT, (LARGE_COST - 1) / across) : 0;
}

#endif
