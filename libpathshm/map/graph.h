/* What never changes about a map: its nodes, arcs and geometry, for grids and graphs alike. */
#ifndef PATHSHM_MAP_GRAPH_H
#define PATHSHM_MAP_GRAPH_H

#include "map/grid/rules.h"

#define NO_PATH UINT64_MAX
#define NO_INDEX UINT32_MAX
#define NO_SHORTCUT UINT32_MAX
#define ARC_CLOSED UINT64_MAX                 /* as a live weight */
#define ARC_STARTS_CLOSED (UINT64_C(1) << 63) /* a flag on a built weight */

typedef enum direction {
    FORWARD,
    BACKWARD
} direction;

static inline direction reversed(direction way) {
    return way == FORWARD ? BACKWARD : FORWARD;
}

/* `id` is the arc's position in the FORWARD list, by which its weight is found. On a graph, the
 * weight is multiplied by the sum of the two nodes' costs. A link's is its cost. */
typedef struct stored_arc {
    uint32_t node, id;
} stored_arc;

/* Which of 32 cells are not walls, and how many before them are not. */
typedef struct rank_word {
    uint32_t bits, before;
} rank_word;

enum {
    GRAPH_DIRECTED = 1, /* an arc or a step may differ from the one back */
    GRAPH_POSITIONS = 2,
    GRAPH_HEIGHTS = 4, /* without it, every z is 0 */
    GRAPH_FENCES = 8   /* it was built with some */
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
    uint32_t first_vertex; /* the nodes below are a mesh's polygons, which no region holds */
    uint32_t corners, hex, diagonal_weight;
    int32_t origin_x, origin_y;
    double tile_width, tile_height;
    uint64_t mesh_bytes, place_index_bytes;
    uint64_t map_hash;
    double unit;              /* the fixed-point cost of 1 in the map's units */
    double cost_per_distance; /* no arc of a graph with coordinates costs less than this rate */
} graph_facts;

typedef struct graph {
    graph_facts facts;
    grid_rules rules;
    uint32_t place_shift;   /* see graph_place() */
    const rank_word *ranks; /* grids only */
    /* By direction, then by index; the two are the same unless the graph is directed. They hold no
     * loops and no parallel arcs, each node's are sorted, and they are NULL without arcs. */
    const uint32_t *first_arc[2];
    const stored_arc *arcs[2];
    const uint64_t *built_weights; /* by arc id */
    const uint8_t *built_fences;   /* by node, a bit for each closed heading; may be NULL */
    /* With links, by node: the open-ground cost to the nearest entrance (FORWARD) and from the
     * nearest exit (BACKWARD). */
    const uint32_t *shortcut_gap[2];
    const double *positions;               /* x, y and z for each node */
    const struct navmesh *mesh;            /* see mesh/mesh.h; may be NULL */
    const struct place_index *place_index; /* with positions or a mesh; see places.h */
    const uint32_t *name_offsets, *name_order;
    const char *names;
} graph;

static inline bool is_grid(const graph *map) {
    return map->facts.width != 0;
}

static inline bool is_directed(const graph *map) {
    return map->facts.flags & GRAPH_DIRECTED;
}

/* Whether it has any arc but a grid's steps. Edits can give such an arc any cost, 0 included. */
static inline bool has_arcs(const graph *map) {
    return !is_grid(map) || map->facts.arc_count;
}

/* The nodes that users name are below this. A mesh's points come after them. */
static inline uint32_t public_node_limit(const graph *map) {
    return map->facts.first_vertex ? map->facts.first_vertex : map->facts.node_limit;
}

/* How many nodes the regions hold. */
static inline uint32_t vertex_count(const graph *map) {
    return map->facts.node_count - map->facts.first_vertex;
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

/* How far a line of hexagons is moved along itself to make its points axial. */
static inline int32_t hex_shear(const graph *map, int32_t line) {
    unsigned layout = map->rules.hex;
    int32_t lines = (int32_t)(hex_shifts_rows(layout) ? map->facts.height : map->facts.width);
    return lines / 2 -
           ((line + (layout == PATHSHM_HEX_EVEN_R || layout == PATHSHM_HEX_EVEN_Q)) >> 1);
}

/* From a cell's column and row to its point if `sign` is 1, and back if it is -1. */
static inline point sheared(const graph *map, point at, int32_t sign) {
    if (__builtin_expect(!map->rules.hex, 1))
        return at;
    return hex_shifts_rows(map->rules.hex) ? (point){at.x + sign * hex_shear(map, at.y), at.y}
                                           : (point){at.x, at.y + sign * hex_shear(map, at.x)};
}

/* The column and the row, as users know them. They are the point, but for hexagons. */
static inline point grid_cell(const graph *map, pathshm_node node) {
    return (point){(int32_t)(node % map->facts.width), (int32_t)(node / map->facts.width)};
}

static inline point grid_point(const graph *map, pathshm_node node) {
    return sheared(map, grid_cell(map, node), 1);
}

static inline pathshm_node grid_node(const graph *map, point at) {
    at = sheared(map, at, -1);
    return (uint32_t)at.y * map->facts.width + (uint32_t)at.x;
}

static inline bool grid_holds(const graph *map, point at) {
    at = sheared(map, at, -1);
    return (uint32_t)at.x < map->facts.width && (uint32_t)at.y < map->facts.height;
}

/* What one step adds to a node's number, modulo 2^32. Not for hexagons. */
static inline uint32_t grid_stride(const graph *map, unsigned heading) {
    return (uint32_t)HEADING_Y[heading] * map->facts.width + (uint32_t)HEADING_X[heading];
}

/* The cell that a step leads to, or PATHSHM_NO_NODE if the rules or the map's edge allow none. */
static inline pathshm_node grid_neighbour(const graph *map, point at, unsigned heading) {
    point to = point_moved(at, heading, 1);
    return rules_allow(&map->rules, heading) && grid_holds(map, to) ? grid_node(map, to)
                                                                    : PATHSHM_NO_NODE;
}

/* The heading of the step between two cells, or HEADINGS if there is none. */
static inline unsigned heading_between(const graph *map, pathshm_node from, pathshm_node to) {
    if (!is_grid(map) || from == to)
        return HEADINGS;
    point a = grid_point(map, from), b = grid_point(map, to);
    unsigned heading = heading_of(b.x - a.x, b.y - a.y);
    return grid_neighbour(map, a, heading) == to ? heading : HEADINGS;
}

static inline uint32_t heading_weight(const graph *map, unsigned heading) {
    return map->rules.weights[heading & 1];
}

/* Sets what follows from the facts alone. The shift leaves room for every x, and for a gap between
 * rows; on a graph it makes a place the node itself. */
static inline void graph_adopt_facts(graph *map, const graph_facts *facts) {
    map->facts = *facts;
    map->rules = rules_for(facts->width, facts->height, facts->moves, facts->corners, facts->hex,
                           facts->diagonal_weight);
    point extent = map->rules.span;
    map->place_shift = !facts->width ? 31
                       : MAX(extent.x, extent.y) < INT16_MAX
                           ? 16
                           : 32 - (uint32_t)__builtin_clz((uint32_t)extent.x + 1);
}

/* A place names a node so that x and y come out by mask and shift, in vector code too. */
static inline uint32_t point_place(const graph *map, point at) {
    return (uint32_t)at.y << map->place_shift | (uint32_t)at.x;
}

static inline uint32_t graph_place(const graph *map, pathshm_node node) {
    return is_grid(map) ? point_place(map, grid_point(map, node)) : node;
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

/* The id of the arc or link between two nodes that are not walls, or NO_INDEX. */
static inline uint32_t graph_find_arc(const graph *map, pathshm_node from, pathshm_node to) {
    arc_span rest = graph_arcs(map, from, FORWARD);
    while (rest.next != rest.end) {
        const stored_arc *middle = rest.next + (rest.end - rest.next) / 2;
        if (middle->node == to)
            return middle->id;
        rest = middle->node < to ? (arc_span){middle + 1, rest.end} : (arc_span){rest.next, middle};
    }
    return NO_INDEX;
}

/* A weight of 1 in the map's units, in fixed point. */
static inline double weight_unit(const graph *map) {
    return is_grid(map) ? map->facts.unit : map->facts.unit / 2;
}

/* PATHSHM_BAD_NODE, described, unless `node` is on the map. */
pathshm_status graph_check_node(const graph *map, pathshm_node node, pathshm_error *error);

/* Where a node is, as users know it: a cell's column and row, or the middle of a mesh's face. All 0
 * on a graph without coordinates. */
void graph_position(const graph *map, pathshm_node node, double at[3]);

/* Nodes as users write them. */
pathshm_status graph_parse_node(const graph *map, const char *text, pathshm_node *node,
                                pathshm_error *error);

typedef struct node_text {
    char text[PATHSHM_NAME_MAX];
} node_text;

node_text graph_node_text(const graph *map, pathshm_node node);

/* What an arc weighs as built, also if it starts closed. */
static inline uint64_t built_weight(const graph *map, uint32_t id) {
    return map->built_weights[id] & ~ARC_STARTS_CLOSED;
}

#endif
