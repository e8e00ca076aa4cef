/* The tree of regions, and how each region's matrix is laid out.
 *
 * A region has own nodes (its separator, or all of a leaf) and boundary nodes (those of its
 * ancestors that are adjacent to anything in its subtree). It numbers them by slot: own first, then
 * the boundary in the order that its parent has. Its matrix holds the shortest cost between any two
 * through the region's subtree only, or UNREACHED if that is too large or there is no way:
 *
 *     one entry     1 if the subtree holds a finite entry or a live arc of LARGE_COST or more
 *     neighbours    unless it is a leaf: a copy of each own node's cost to the next own slot
 *     and again     if the graph is directed: its cost from the next
 *     own rows      for each own node, the cost to every slot
 *     and again     if the graph is directed: the cost from every slot
 *     the block     between boundary nodes; square if directed, else only below the diagonal
 *
 * Without that flag, UNREACHED means that there is no way: a path too costly to store would pass an
 * own node at between LARGE_COST and UNREACHED. */
#ifndef PATHSHM_MATRIX_TREE_H
#define PATHSHM_MATRIX_TREE_H

#include "map/terrain.h"
#include "matrix/kernel/kernel.h"
#include "matrix/store.h"

#define LARGE_COST (UNREACHED / 2)
#define NO_REGION UINT32_MAX
#define NO_SLOT UINT16_MAX

/* Slots have 16 bits, and Floyd-Warshall over MAX_OWN nodes takes minutes already. */
enum {
    MAX_WIDTH = 60000,
    MAX_OWN = 20000,
    MAX_DEPTH = 100
};

/* A parent comes before its children, which are adjacent. The root is region 0. */
typedef struct tree_region {
    uint64_t shape_at; /* in 16-bit words; even */
    uint32_t parent, first_child;
    uint16_t own, boundary;
    uint16_t gates; /* how many boundary nodes are own nodes of the parent; they come first */
    uint8_t children, depth;
} tree_region;

/* The numbers that describe a tree, as a segment stores them. */
typedef struct tree_facts {
    uint64_t shape_words;
    /* What one layer's matrices take in the heap: at least, and at most whatever is edited. */
    uint64_t least_matrix_bytes, most_matrix_bytes;
    uint32_t regions;
    uint32_t chain_width; /* the most slots, padded, in a region and its ancestors together */
} tree_facts;

typedef struct region_tree {
    tree_facts facts;
    const graph *map;
    const kernel_ops *kernel;
    const tree_region *regions;
    const uint16_t *shapes;
    const uint32_t *home_region; /* by index: where a node is own */
    const uint16_t *home_slot;
    matrix_store store; /* the one field that differs between layers */
} region_tree;

static inline uint32_t region_width(const tree_region *region) {
    return (uint32_t)region->own + region->boundary;
}

/* ---- A region's shape: its nodes, and where they are in its parent and children */

static inline uint64_t shape_words(const tree_region *region) {
    return round_up((2 + (uint64_t)region->children) * region_width(region) + region->boundary, 2);
}

static inline const uint32_t *region_places(const region_tree *tree, const tree_region *region) {
    return (const uint32_t *)(const void *)(tree->shapes + region->shape_at);
}

/* For each boundary node, its slot in the parent. They ascend. */
static inline const uint16_t *slots_in_parent(const region_tree *tree, const tree_region *region) {
    return tree->shapes + region->shape_at + 2 * (size_t)region_width(region);
}

/* For each slot, the node's position in the boundary of the child'th child, or NO_SLOT. */
static inline const uint16_t *positions_in_child(const region_tree *tree, const tree_region *region,
                                                 uint32_t child) {
    return slots_in_parent(tree, region) + region->boundary + (size_t)child * region_width(region);
}

/* Where a slot of the parent is on the boundary of `child`, or NO_SLOT. */
static inline uint32_t boundary_position(const region_tree *tree, const tree_region *child,
                                         uint32_t parent_slot) {
    const tree_region *parent = &tree->regions[child->parent];
    return positions_in_child(tree, parent,
                              (uint32_t)(child - tree->regions) - parent->first_child)[parent_slot];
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

/* ---- A region's matrix. Offsets count entries from its start. */

enum {
    LARGE_FLAG = 0
};

static inline size_t neighbours_offset(const region_tree *tree, const tree_region *region,
                                       direction way) {
    return 1 +
           (size_t)(way == BACKWARD && is_directed(tree->map) && region->children) * region->own;
}

static inline size_t rows_offset(const region_tree *tree, const tree_region *region,
                                 direction way) {
    size_t first = neighbours_offset(tree, region, BACKWARD) + (region->children ? region->own : 0);
    bool second = way == BACKWARD && is_directed(tree->map);
    return first + (second ? (size_t)region->own * region_width(region) : 0);
}

static inline size_t block_offset(const region_tree *tree, const tree_region *region) {
    return rows_offset(tree, region, BACKWARD) + (size_t)region->own * region_width(region);
}

static inline size_t triangle(size_t rows) {
    return rows * (rows - 1) / 2;
}

/* Where the block's row for boundary position `i` starts, and how long it is. */
static inline size_t block_row_offset(const region_tree *tree, const tree_region *region,
                                      size_t i) {
    return block_offset(tree, region) +
           (is_directed(tree->map) ? i * region->boundary : triangle(i));
}

static inline size_t block_row_length(const region_tree *tree, const tree_region *region,
                                      size_t i) {
    return is_directed(tree->map) ? region->boundary : i;
}

static inline size_t matrix_entries(const region_tree *tree, const tree_region *region) {
    return block_row_offset(tree, region, region->boundary);
}

/* Of the entry from boundary position `from` to `to`, which differ. */
static inline size_t block_entry_offset(const region_tree *tree, const tree_region *region,
                                        size_t from, size_t to) {
    if (is_directed(tree->map))
        return block_row_offset(tree, region, from) + to;
    return block_row_offset(tree, region, MAX(from, to)) + MIN(from, to);
}

/* A multiple of 4. It depends only on the region and the form. */
static inline size_t matrix_bytes(const region_tree *tree, const tree_region *region,
                                  uint32_t form) {
    (void)form;
    return matrix_entries(tree, region) * sizeof(uint32_t);
}

/* The bytes behind a ref of region `id`. */
static inline packed_matrix stored_matrix(const region_tree *tree, uint32_t id, matrix_ref ref) {
    size_t bytes = matrix_bytes(tree, &tree->regions[id], ref_form(ref));
    return (packed_matrix){ref_form(ref), bytes, store_bytes(&tree->store, ref, bytes)};
}

static inline const uint32_t *region_matrix(const region_tree *tree, const tree_region *region) {
    uint32_t id = (uint32_t)(region - tree->regions);
    return stored_matrix(tree, id, store_ref(&tree->store, id)).words;
}

/* Row x is at x * region_width(): the costs from (FORWARD) or to (BACKWARD) own node x. */
static inline const uint32_t *own_rows(const region_tree *tree, const tree_region *region,
                                       direction way) {
    return region_matrix(tree, region) + rows_offset(tree, region, way);
}

static inline bool region_is_large(const region_tree *tree, const tree_region *region) {
    return entry_load(region_matrix(tree, region) + LARGE_FLAG) != 0;
}

/* The cost from (FORWARD) or to (BACKWARD) boundary position `i`, to or from `j`, which differs. */
static inline uint32_t block_entry(const region_tree *tree, const tree_region *region, size_t i,
                                   size_t j, direction way) {
    size_t at = way == FORWARD ? block_entry_offset(tree, region, i, j)
                               : block_entry_offset(tree, region, j, i);
    return entry_load(region_matrix(tree, region) + at);
}

/* The same for the first `count` positions, with 0 for `i` itself. Returns a pointer into the
 * matrix where they are adjacent there, and otherwise gathers them in `scratch`. */
const uint32_t *block_line(const region_tree *tree, const tree_region *region, size_t i,
                           direction way, size_t count, uint32_t *scratch);

static inline uint32_t entry_of_cost(uint64_t cost) {
    return cost < UNREACHED ? (uint32_t)cost : UNREACHED;
}

static inline bool entry_is_large(uint32_t entry) {
    return entry >= LARGE_COST && entry < UNREACHED;
}

#endif
