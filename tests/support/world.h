/* The oracle: a map's expected state, and a Dijkstra that shares no code with the library. */
#ifndef PATHSHM_TESTS_WORLD_H
#define PATHSHM_TESTS_WORLD_H

#include "support/test.h"

#include <math.h>
#include <pathshm_build.h>
#include <stdbool.h>

typedef struct spot {
    bool wall, blocked;
    unsigned cost, covers;
} spot;

/* A bit for each of the nine offsets around a cell: see world_fence_bit(). */
typedef struct fencing {
    uint16_t now, built;
} fencing;

typedef struct built_arc {
    double weight;
    bool closed;
} built_arc;

typedef struct world {
    uint32_t width, height, moves; /* 0 on a graph; 6 moves go with `hex` */
    uint32_t corners, hex;         /* PATHSHM_CORNERS_ and PATHSHM_HEX_ values */
    double diagonal;               /* its length; 0 is the root of 2 */
    bool one_way;                  /* built with PATHSHM_BUILD_ONE_WAY */
    uint32_t count;                /* of nodes, walls included */
    spot *spots;
    fencing *fences;   /* by node */
    pathshm_arc *arcs; /* a graph's arcs or a grid's links; a weight may be PATHSHM_CLOSED */
    built_arc *built_arcs;
    size_t arc_count;
    size_t *first_arc, *next_arc; /* lists by tail, of indexes plus 1 */
    double *positions;            /* a graph's, or NULL */
} world;

world world_grid(uint32_t width, uint32_t height, uint32_t moves);
world world_graph(uint32_t count);

/* Rows split by '/'. '#' is a wall, '+' a shut door, a digit a cost. `start` and `goal`, which may
 * be NULL, get the cells marked 'S' and 'G'. */
world world_drawn(const char *picture, uint32_t moves, pathshm_node *start, pathshm_node *goal);

/* Small maps of every kind, by `kind` modulo the count: with walls, doors, costs and links;
 * directed or not, with parallel, looping and free arcs, islands and coordinates. */
enum {
    GRID_KINDS = 6,
    GRAPH_KINDS = 4,
    WORLD_KINDS = GRID_KINDS + GRAPH_KINDS
};

/* Grids under every other movement rule, some with fences or links. */
enum {
    RULE_KINDS = 14,
    ALL_KINDS = WORLD_KINDS + RULE_KINDS
};

world world_random_rules(rng *random, unsigned kind);

world world_random_grid(rng *random, unsigned kind);
world world_random_graph(rng *random, unsigned kind);

/* A grid for kinds below GRID_KINDS, then a graph. */
world world_random(rng *random, unsigned kind);

/* Those of world_random(), then those of world_random_rules(). */
world world_random_any(rng *random, unsigned kind);

/* Every arc and fence points the other way. */
world world_reversed(const world *model);

world world_copy(const world *model);
void world_free(world *model);
void world_add_arc(world *model, pathshm_node from, pathshm_node to, double weight);

/* The cells one move away, whatever stands there. Returns how many. */
size_t world_neighbours(const world *model, pathshm_node cell, pathshm_node around[8]);

/* The bit of `fencing` for the step between two cells, or 0 if they are not one move apart. */
uint16_t world_fence_bit(const world *model, pathshm_node from, pathshm_node to);

/* As pathshm_map_close_step(): that way only, and as built. */
void world_close_step(world *model, pathshm_node from, pathshm_node to);

/* Where two cells have both a step and a link, an edit means both; weighing means the link. */
void world_apply_arcs(world *model, const pathshm_arc_edit *edits, size_t count);

/* An edit of a step, a link or an arc that is valid now. It is one-way only with `one_way`. */
pathshm_arc_edit world_random_arc_edit(const world *model, rng *random);

/* The world of the places where such a unit may stand, at its own costs; it is blocked from the
 * others. A step is closed to it if that step is closed from any cell of its square. */
world world_seen_by(const world *model, const pathshm_profile *profile);

static inline bool world_is_open(const world *model, pathshm_node node) {
    const spot *at = &model->spots[node];
    return !at->wall && !at->blocked && !at->covers;
}

/* Any node but a wall. */
pathshm_node world_random_node(const world *model, rng *random);

/* An edit of one node that is valid now, often at or beside `near` unless that is PATHSHM_NO_NODE.
 */
pathshm_edit world_random_edit(const world *model, rng *random, pathshm_node near);
void world_apply(world *model, const pathshm_edit *edits, size_t count);

/* The square of the straight distance between two nodes. It is exact on a grid. */
double world_squared_apart(const world *model, pathshm_node a, pathshm_node b);

/* The cost of the live step between two cells, or INFINITY. Links do not count. */
double world_grid_step(const world *model, pathshm_node from, pathshm_node to);

/* The cheapest live step or arc between two nodes, or INFINITY. */
double world_step(const world *model, pathshm_node from, pathshm_node to);

/* The cost to every node, or INFINITY. The caller frees it. */
double *world_costs(const world *model, pathshm_node from);
double world_shortest(const world *model, pathshm_node from, pathshm_node to);

/* The cost of walking a path, or INFINITY if a step is illegal. */
double world_walk(const world *model, const pathshm_node *path, size_t length);

/* Equal, but for the fixed-point root of 2. */
static inline bool costs_agree(double a, double b) {
    return a == b || (isfinite(a) && isfinite(b) && fabs(a - b) <= 2e-6 * b + 1e-9);
}

/* ---- With a cache. These fail the test on any error. */

pathshm_map *world_map(const world *model);

/* The defaults, with the model's rules. */
pathshm_build_options world_options(const world *model);

/* Builds the model under a new name, with `options` or the defaults. */
const char *world_build(const world *model, const pathshm_build_options *options);
pathshm *test_attach(const char *name, unsigned access);

/* Builds, and attaches for writing. `region_size` may be 0. */
pathshm *world_cache(const world *model, uint32_t region_size);

/* Applies the batch to both. */
void world_edit(world *model, pathshm *cache, const pathshm_edit *edits, size_t count);
void world_edit_node(world *model, pathshm *cache, unsigned action, unsigned value,
                     pathshm_node node);

void world_edit_arcs(world *model, pathshm *cache, const pathshm_arc_edit *edits, size_t count);
void world_edit_random_arc(world *model, pathshm *cache, rng *random);

bool repeats_a_node(const world *model, const pathshm_node *path, size_t length);

/* Asks for the path, the distance, the next step and reachability, and holds each against the
 * model, which must include what `options` hide or open. Returns the path's result, whose cost is
 * INFINITY if there is none. */
pathshm_result world_verify(const world *model, pathshm *cache, pathshm_node from, pathshm_node to,
                            const pathshm_options *options);

pathshm_stats stats_of(pathshm *cache);

/* Repairs, then requires that nothing is stale and that every matrix equals a rebuild. */
void repair_and_check(pathshm *cache);

#endif
