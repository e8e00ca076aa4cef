/* The benchmark's own copy of a map, on which answers are checked and the baselines search. It has
 * eight moves and one cost, and numbers its cells as the cache does. */
#ifndef PATHSHM_BENCH_GRID_H
#define PATHSHM_BENCH_GRID_H

#include "random.h"

#include <pathshm.h>
#include <stdbool.h>

enum {
    CELL_WALL,
    CELL_OPEN,
    CELL_BLOCKED
};

#define DIRECTIONS 8
#define FIRST_DIAGONAL 4
#define NO_PATH (-1.0)

extern const int direction_x[DIRECTIONS], direction_y[DIRECTIONS];

typedef struct grid {
    int width, height;
    uint8_t *cells;
    uint8_t *moves; /* for each cell, a bit for each direction that it can be left in */
} grid;

typedef struct box {
    int x, y, width, height;
} box;

grid grid_create(int width, int height, uint8_t state);
grid grid_copy(const grid *map);
void grid_destroy(grid *map);

static inline size_t grid_size(const grid *map) {
    return (size_t)map->width * (size_t)map->height;
}

static inline pathshm_node grid_node(const grid *map, int x, int y) {
    return (pathshm_node)(y * map->width + x);
}

static inline int grid_x(const grid *map, pathshm_node node) {
    return (int)(node % (uint32_t)map->width);
}

static inline int grid_y(const grid *map, pathshm_node node) {
    return (int)(node / (uint32_t)map->width);
}

static inline bool grid_holds(const grid *map, int x, int y) {
    return x >= 0 && y >= 0 && x < map->width && y < map->height;
}

static inline bool grid_open(const grid *map, int x, int y) {
    return grid_holds(map, x, y) && map->cells[grid_node(map, x, y)] == CELL_OPEN;
}

/* The part of `area` that is on the map. */
box grid_clip(const grid *map, box area);

/* The straight run of open cells through `cell`, from wall to wall. */
box grid_run(const grid *map, pathshm_node cell, bool across);

/* Sets the cells of `area` that are on the map. */
void grid_fill(grid *map, box area, uint8_t state);

/* Call it after writing to `cells` directly. */
void grid_refresh(grid *map, box area);

/* The cost of walking `path`, or NO_PATH if a step is illegal. */
double grid_walk(const grid *map, const pathshm_node *path, size_t length);

/* The open cells in order, for the caller to free. */
pathshm_node *grid_open_cells(const grid *map, size_t *count);

/* A random cell at most `reach` from `centre` along each axis, or PATHSHM_NO_NODE if the one drawn
 * is not open. */
pathshm_node grid_draw_near(const grid *map, pathshm_node centre, int reach, twister *random);

#endif
