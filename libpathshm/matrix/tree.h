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
 * Without that flag, UNREACHED means that there is no way: a path too dear to store would pass an
 * own node at between LARGE_COST and UNREACHED. */
#ifndef PATHSHM_MATRIX_TREE_H
#define PATHSHM_MATRIX_TREE_H

#include "map/terrain.h"
#include "matrix/kernel/kernel.h"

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
typedef struct region {
    uint64_t matrix_at; /* in entries */
    uint64_t shape_at;  /* in 16-bit words; even */
    uint32_t parent, first_child;
    uint16_t own, boundary;
    uint16_t gates; /* how many boundary nodes are own nodes of the parent; they come first */
    uint8_t children, depth;
} region;

/* The numbers that describe a tree, as a segment stores them. */
typedef struct tree_facts {
    uint64_t shape_words, entries;
    uint32_t regions;
    uint32_t chain_width; /* the most slots, padded, in a region and its ancestors together */
} tree_facts;

typedef struct tree {
    tree_facts is;
    const graph *map;
    const kernel *math;
    const region *regions;
    const uint16_t *shapes;
    const uint32_t *home_region; /* by index: where a node is own */
    const uint16_t *home_slot;
    uint32_t *entries; /* followed by VECTOR entries of slack */
} tree;

static inline uint32_t region_width(const region *part) {
    return (uint32_t)part->own + part->boundary;
}

/* ---- A region's shape: its nodes, and where they are in its parent and children */

static inline uint64_t shape_words(const region *part) {
    return round_up((2 + (uint64_t)part->children) * region_width(part) + part->boundary, 2);
}

static inline const uint32_t *region_places(const tree *parts, const region *part) {
    return (const uint32_t *)(const void *)(parts->shapes + part->shape_at);
}

/* For each boundary node, its slot in the parent. They ascend. */
static inline const uint16_t *slots_in_parent(const tree *parts, const region *part) {
    return parts->shapes + part->shape_at + 2 * (size_t)region_width(part);
}

/* For each slot, the node's position in the boundary of the child'th child, or NO_SLOT. */
static inline const uint16_t *positions_in_child(const tree *parts, const region *part,
                                                 uint32_t child) {
    return slots_in_parent(parts, part) + part->boundary + (size_t)child * region_width(part);
}

static inline pathshm_node region_node(const tree *parts, const region *part, uint32_t slot) {
    return place_node(parts->map, region_places(parts, part)[slot]);
}

static inline uint32_t home_region(const tree *parts, pathshm_node node) {
    return parts->home_region[graph_index(parts->map, node)];
}

/* The slot of `node` among the own nodes of region `id`, or NO_SLOT. */
static inline uint32_t own_slot(const tree *parts, uint32_t id, pathshm_node node) {
    uint32_t index = graph_index(parts->map, node);
    return parts->home_region[index] == id ? parts->home_slot[index] : NO_SLOT;
}

/* The slot of `node` in region `id`, own or boundary, or NO_SLOT. */
static inline uint32_t region_slot(const tree *parts, uint32_t id, pathshm_node node) {
    uint32_t index = graph_index(parts->map, node), home = parts->home_region[index];
    if (home >= id)
        return home == id ? parts->home_slot[index] : NO_SLOT;
    const region *part = &parts->regions[id];
    size_t at = parts->math->find(region_places(parts, part) + part->own, part->boundary,
                                  graph_place(parts->map, node));
    return at < part->boundary ? part->own + (uint32_t)at : NO_SLOT;
}

/* ---- A region's matrix. Offsets count entries from its start. */

enum {
    LARGE_FLAG = 0
};

static inline size_t neighbours_offset(const tree *parts, const region *part, direction way) {
    return 1 + (size_t)(way == BACKWARD && is_directed(parts->map) && part->children) * part->own;
}

static inline size_t rows_offset(const tree *parts, const region *part, direction way) {
    size_t first = neighbours_offset(parts, part, BACKWARD) + (part->children ? part->own : 0);
    bool second = way == BACKWARD && is_directed(parts->map);
    return first + (second ? (size_t)part->own * region_width(part) : 0);
}

static inline size_t block_offset(const tree *parts, const region *part) {
    return rows_offset(parts, part, BACKWARD) + (size_t)part->own * region_width(part);
}

static inline size_t triangle(size_t rows) {
    return rows * (rows - 1) / 2;
}

/* Where the block's row for boundary position `i` starts, and how long it is. */
static inline size_t block_row_offset(const tree *parts, const region *part, size_t i) {
    return block_offset(parts, part) + (is_directed(parts->map) ? i * part->boundary : triangle(i));
}

static inline size_t block_row_length(const tree *parts, const region *part, size_t i) {
    return is_directed(parts->map) ? part->boundary : i;
}

static inline size_t matrix_entries(const tree *parts, const region *part) {
    return block_row_offset(parts, part, part->boundary);
}

/* Of the entry from boundary position `from` to `to`, which differ. */
static inline size_t block_entry_offset(const tree *parts, const region *part, size_t from,
                                        size_t to) {
    if (is_directed(parts->map))
        return block_row_offset(parts, part, from) + to;
    return block_row_offset(parts, part, MAX(from, to)) + MIN(from, to);
}

static inline uint32_t *region_matrix(const tree *parts, const region *part) {
    return parts->entries + part->matrix_at;
}

/* Row x is at x * region_width(): the costs from (FORWARD) or to (BACKWARD) own node x. */
static inline const uint32_t *own_rows(const tree *parts, const region *part, direction way) {
    return region_matrix(parts, part) + rows_offset(parts, part, way);
}

static inline bool region_is_large(const tree *parts, const region *part) {
    return entry_load(region_matrix(parts, part) + LARGE_FLAG) != 0;
}

/* The cost from (FORWARD) or to (BACKWARD) boundary position `i`, to or from `j`, which differs. */
static inline uint32_t block_entry(const tree *parts, const region *part, size_t i, size_t j,
                                   direction way) {
    size_t at = way == FORWARD ? block_entry_offset(parts, part, i, j)
                               : block_entry_offset(parts, part, j, i);
    return entry_load(region_matrix(parts, part) + at);
}

/* The same for the first `count` positions, with 0 for `i` itself. Returns a pointer into the
 * matrix where they are adjacent there, and otherwise gathers them in `scratch`. */
const uint32_t *block_line(const tree *parts, const region *part, size_t i, direction way,
                           size_t count, uint32_t *scratch);

static inline uint32_t entry_of_cost(uint64_t cost) {
    return cost < UNREACHED ? (uint32_t)cost : UNREACHED;
}

static inline bool entry_is_large(uint32_t entry) {
    return entry >= LARGE_COST && entry < UNREACHED;
}

#endif
