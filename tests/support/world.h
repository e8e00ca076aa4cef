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

typedef struct world {
    uint32_t width, height, moves; /* 0 on a graph */
    uint32_t count;                /* of nodes, walls included */
    spot *spots;
    pathshm_arc *arcs; /* a graph's arcs or a grid's links */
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

world world_random_grid(rng *random, unsigned kind);
world world_random_graph(rng *random, unsigned kind);

/* A grid for kinds below GRID_KINDS, then a graph. */
world world_random(rng *random, unsigned kind);

world world_copy(const world *model);
void world_free(world *model);
void world_add_arc(world *model, pathshm_node from, pathshm_node to, double weight);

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

/* Builds the model under a new name, with `options` or the defaults. */
const char *world_build(const world *model, const pathshm_build_options *options);
pathshm *test_attach(const char *name, unsigned access);

/* Builds, and attaches for writing. `region_size` may be 0. */
pathshm *world_cache(const world *model, uint32_t region_size);

/* Applies the batch to both. */
void world_edit(world *model, pathshm *cache, const pathshm_edit *edits, size_t count);
void world_edit_node(world *model, pathshm *cache, unsigned action, unsigned value,
                     pathshm_node node);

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
