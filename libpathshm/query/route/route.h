/* A path as it is put together: straight runs of a grid, and jumps over arcs and links. */
#ifndef PATHSHM_QUERY_ROUTE_ROUTE_H
#define PATHSHM_QUERY_ROUTE_ROUTE_H

#include "query/route/legs.h"

/* On a graph, a node's point is {node, 0}. */
typedef struct run {
    point end;
    uint32_t steps;
    uint8_t heading; /* or JUMP, for one step */
    uint8_t ground;  /* the cost of all its cells, or 0 if they differ */
} run;

typedef struct route {
    run *runs; /* the first has no steps, and ends at the start */
    size_t count, capacity;
    uint64_t cost;
    uint32_t *jump_ends; /* only with arcs of cost 0; by index, the run that last ended there */
} route;

/* Room for a path through every node. Its pages are touched only as paths need them. */
bool route_allocate(route *path, const graph *map);
void route_free(route *path);

static inline point node_point(const graph *map, pathshm_node node) {
    return is_grid(map) ? grid_point(map, node) : (point){(int32_t)node, 0};
}

static inline void route_begin(route *path, point start) {
    path->runs[0] = (run){start, 0, JUMP, 0};
    path->count = 1;
    path->cost = 0;
}

static inline point route_end(const route *path) {
    return path->runs[path->count - 1].end;
}

/* These extend the route, and return false if there is no room, which takes a loop.
 * They also keep it smooth: where runs of equal ground can be swapped to save a turn, they are. */

/* The caller adds the cost. A loop of jumps that cost nothing is cut out. */
bool route_add_legs(route *path, const map_terrain *terrain, const leg *legs, size_t count);

/* One arc that was seen live at `cost`. */
bool route_add_arc(route *path, const map_terrain *terrain, point to, unsigned heading,
                   uint64_t cost);

/* The direct route to `to`, with one bend at most, or a detour, if it is live and costs exactly
 * `cost`. Otherwise false, with the route unchanged. Grids only. */
bool route_add_line(route *path, const map_terrain *terrain, point to, uint64_t cost);

/* Likewise a zigzag; see legs.h. */
bool route_add_zigzag(route *path, const map_terrain *terrain, point to, uint64_t cost);

/* The nodes on the route, both ends included. */
size_t route_length(const route *path);

/* Writes route_length() nodes. */
void route_write(const route *path, const graph *map, pathshm_node *nodes);

/* The second node, or the start if it is the only one. */
pathshm_node route_next_step(const route *path, const graph *map);

#endif
