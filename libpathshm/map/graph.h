/* What never changes about a map: its nodes, arcs and geometry, for grids and graphs alike. */
#ifndef PATHSHM_MAP_GRAPH_H
#define PATHSHM_MAP_GRAPH_H

#include "base/array.h"

#include <pathshm.h>

/* Costs are in fixed point. A grid step costs one of these times the sum of its two cells' costs;
 * 577/408 is the square root of 2 to within 1.6e-6. */
enum {
    STRAIGHT_WEIGHT = 408,
    DIAGONAL_WEIGHT = 577,
    GRID_UNIT = 2 * STRAIGHT_WEIGHT
};

#define NO_PATH UINT64_MAX
#define NO_INDEX UINT32_MAX
#define NO_SHORTCUT UINT32_MAX

typedef enum direction {
    FORWARD,
    BACKWARD
} direction;

static inline direction reversed(direction way) {
    return way == FORWARD ? BACKWARD : FORWARD;
}

/* Clockwise from east, with y growing southward. Odd headings are diagonal. */
enum {
    EAST,
    SOUTH_EAST,
    SOUTH,
    SOUTH_WEST,
    WEST,
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    HEADINGS
};

static const int8_t HEADING_X[HEADINGS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int8_t HEADING_Y[HEADINGS] = {0, 1, 1, 1, 0, -1, -1, -1};

typedef struct point {
    int32_t x, y;
} point;

/* On a graph, the weight is multiplied by the sum of the two nodes' costs. A link's is its cost. */
typedef struct stored_arc {
    uint32_t node, weight;
} stored_arc;

/* Which of 32 cells are not walls, and how many before them are not. */
typedef struct rank_word {
    uint32_t bits, before;
} rank_word;

enum {
    GRAPH_DIRECTED = 1,
    GRAPH_ZERO_ARCS = 2,  /* some arc costs nothing */
    GRAPH_HEAVY_ARCS = 4, /* some arc could cost half of what a matrix can hold */
    GRAPH_POSITIONS = 8
};

/* The numbers that describe a graph, as a segment stores them. */
typedef struct graph_facts {
    uint32_t width, height, moves; /* 0 on a graph */
    uint32_t flags;
    uint32_t node_limit, node_count;
    uint32_t arc_count; /* a graph's arcs or a grid's links */
    uint32_t first_id;
    uint32_t name_bytes;        /* 0 without names */
    uint32_t cheapest_shortcut; /* of the links that beat walking on open ground, or NO_SHORTCUT */
    uint32_t islands, open_nodes;
    double unit;              /* the fixed-point cost of 1 in the map's units */
    double cost_per_distance; /* no arc of a graph with coordinates costs less than this rate */
} graph_facts;

typedef struct graph {
    graph_facts facts;
    uint32_t place_shift;   /* see graph_place() */
    const rank_word *ranks; /* grids only */
    /* By direction, then by index; the two are the same unless the graph is directed. They hold no
     * loops and no parallel arcs, each node's are sorted, and they are NULL without arcs. */
    const uint32_t *first_arc[2];
    const stored_arc *arcs[2];
    /* With shortcuts, by node: the open-ground cost to the nearest entrance (FORWARD) and from the
     * nearest exit (BACKWARD). */
    const uint32_t *shortcut_gap[2];
    const double *positions;
    const uint32_t *name_offsets, *name_order;
    const char *names;
} graph;

static inline bool is_grid(const graph *map) {
    return map->facts.width != 0;
}

static inline bool is_directed(const graph *map) {
    return map->facts.flags & GRAPH_DIRECTED;
}

/* Without the POPCNT instruction, which baseline x86-64 lacks, the builtin is a function call. */
static inline uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static inline bool graph_has(const graph *map, pathshm_node node) {
    return !map->ranks || map->ranks[node / 32].bits >> node % 32 & 1;
}

/* Numbers the nodes that are not walls from 0, so that walls take no room. NO_INDEX for a wall. */
static inline uint32_t graph_index(const graph *map, pathshm_node node) {
    if (!map->ranks)
        return node;
    rank_word word = map->ranks[node / 32];
    uint32_t bit = 1u << node % 32;
    return word.bits & bit ? word.before + count_bits(word.bits & (bit - 1)) : NO_INDEX;
}

static inline point grid_point(const graph *map, pathshm_node node) {
    return (point){(int32_t)(node % map->facts.width), (int32_t)(node / map->facts.width)};
}

static inline pathshm_node grid_node(const graph *map, point at) {
    return (uint32_t)at.y * map->facts.width + (uint32_t)at.x;
}

static inline bool grid_holds(const graph *map, point at) {
    return (uint32_t)at.x < map->facts.width && (uint32_t)at.y < map->facts.height;
}

static inline point point_moved(point at, unsigned heading, uint32_t steps) {
    return (point){at.x + HEADING_X[heading] * (int32_t)steps,
                   at.y + HEADING_Y[heading] * (int32_t)steps};
}

/* What one step adds to a node's number, modulo 2^32. */
static inline uint32_t grid_stride(const graph *map, unsigned heading) {
    return (uint32_t)HEADING_Y[heading] * map->facts.width + (uint32_t)HEADING_X[heading];
}

/* The heading of the signs of dx and dy, which are not both 0. */
static inline unsigned heading_of(int32_t dx, int32_t dy) {
    static const uint8_t headings[3][3] = {
        {NORTH_WEST, NORTH, NORTH_EAST}, {WEST, EAST, EAST}, {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return headings[1 + (dy > 0) - (dy < 0)][1 + (dx > 0) - (dx < 0)];
}

static inline uint32_t heading_weight(unsigned heading) {
    return heading & 1 ? DIAGONAL_WEIGHT : STRAIGHT_WEIGHT;
}

/* The shift that leaves room for every x, and for a gap between rows. On a graph it makes a place
 * the node itself. */
static inline uint32_t place_shift_for(uint32_t width) {
    return width ? 32 - (uint32_t)__builtin_clz(width + 1) : 31;
}

/* A place names a node so that x and y come out by mask and shift, in vector code too. */
static inline uint32_t graph_place(const graph *map, pathshm_node node) {
    if (!is_grid(map))
        return node;
    point at = grid_point(map, node);
    return (uint32_t)at.y << map->place_shift | (uint32_t)at.x;
}

static inline point place_point(const graph *map, uint32_t place) {
    return (point){(int32_t)(place & ((1u << map->place_shift) - 1)),
                   (int32_t)(place >> map->place_shift)};
}

static inline pathshm_node place_node(const graph *map, uint32_t place) {
    return grid_node(map, place_point(map, place));
}

typedef struct arc_span {
    const stored_arc *next, *end;
} arc_span;

/* The arcs or links that leave (FORWARD) or enter (BACKWARD) a node that is not a wall. */
static inline arc_span graph_arcs(const graph *map, pathshm_node node, direction way) {
    if (!map->first_arc[way])
        return (arc_span){NULL, NULL};
    const uint32_t *first = map->first_arc[way] + graph_index(map, node);
    return (arc_span){map->arcs[way] + first[0], map->arcs[way] + first[1]};
}

/* PATHSHM_BAD_NODE, described, unless `node` is on the map. */
pathshm_status graph_check_node(const graph *map, pathshm_node node, pathshm_error *error);

/* Nodes as users write them. */
pathshm_status graph_parse_node(const graph *map, const char *text, pathshm_node *node,
                                pathshm_error *error);

typedef struct node_text {
    char text[PATHSHM_NAME_MAX];
} node_text;

node_text graph_node_text(const graph *map, pathshm_node node);

#endif
