#include "grid.h"

#include "run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const int direction_x[DIRECTIONS] = {1, -1, 0, 0, 1, 1, -1, -1};
const int direction_y[DIRECTIONS] = {0, 0, 1, -1, 1, -1, 1, -1};

grid grid_create(int width, int height, uint8_t state) {
    grid map = {.width = width, .height = height};
    map.cells = allocate(grid_size(&map), 1);
    map.moves = allocate(grid_size(&map), 1);
    if (state != CELL_WALL)
        grid_fill(&map, (box){0, 0, width, height}, state);
    return map;
}

grid grid_copy(const grid *map) {
    grid copy = grid_create(map->width, map->height, CELL_WALL);
    memcpy(copy.cells, map->cells, grid_size(map));
    memcpy(copy.moves, map->moves, grid_size(map));
    return copy;
}

void grid_destroy(grid *map) {
    free(map->cells);
    free(map->moves);
}

static void clip_span(int *start, int *length, int limit) {
    int end = *start + *length < limit ? *start + *length : limit;
    *start = *start > 0 ? *start : 0;
    *length = end > *start ? end - *start : 0;
}

box grid_clip(const grid *map, box area) {
    clip_span(&area.x, &area.width, map->width);
    clip_span(&area.y, &area.height, map->height);
    return area;
}

static bool can_step(const grid *map, int x, int y, int dx, int dy) {
    return grid_open(map, x, y) && grid_open(map, x + dx, y + dy) && grid_open(map, x + dx, y) &&
           grid_open(map, x, y + dy);
}

void grid_refresh(grid *map, box area) {
    area = grid_clip(map, (box){area.x - 1, area.y - 1, area.width + 2, area.height + 2});
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            uint8_t moves = 0;
            for (int d = 0; d < DIRECTIONS; d++)
                moves |= can_step(map, x, y, direction_x[d], direction_y[d]) << d;
            map->moves[grid_node(map, x, y)] = moves;
        }
}

void grid_fill(grid *map, box area, uint8_t state) {
    area = grid_clip(map, area);
    for (int y = area.y; y < area.y + area.height && area.width > 0; y++)
        memset(&map->cells[grid_node(map, area.x, y)], state, (size_t)area.width);
    grid_refresh(map, area);
}

double grid_walk(const grid *map, const pathshm_node *path, size_t length) {
    if (length == 0 || path[0] >= grid_size(map) || map->cells[path[0]] != CELL_OPEN)
        return NO_PATH;
    double cost = 0;
    int x = grid_x(map, path[0]), y = grid_y(map, path[0]);
    for (size_t i = 1; i < length; i++) {
        if (path[i] >= grid_size(map))
            return NO_PATH;
        int dx = grid_x(map, path[i]) - x, dy = grid_y(map, path[i]) - y;
        if (abs(dx) > 1 || abs(dy) > 1 || !(dx || dy) || !can_step(map, x, y, dx, dy))
            return NO_PATH;
        cost += dx && dy ? M_SQRT2 : 1;
        x += dx;
        y += dy;
    }
    return cost;
}

pathshm_node *grid_open_cells(const grid *map, size_t *count) {
    pathshm_node *open = allocate(grid_size(map), sizeof *open);
    *count = 0;
    for (pathshm_node node = 0; node < grid_size(map); node++)
        if (map->cells[node] == CELL_OPEN)
            open[(*count)++] = node;
    return open;
}

pathshm_node grid_draw_near(const grid *map, pathshm_node centre, int reach, twister *random) {
    int x = grid_x(map, centre) + random_between(random, -reach, reach);
    int y = grid_y(map, centre) + random_between(random, -reach, reach);
    return grid_open(map, x, y) ? grid_node(map, x, y) : PATHSHM_NO_NODE;
}

box grid_run(const grid *map, pathshm_node cell, bool across) {
    box run = {grid_x(map, cell), grid_y(map, cell), 1, 1};
    int dx = across, dy = !across;
    for (; grid_open(map, run.x - dx, run.y - dy); run.width += dx, run.height += dy) {
        run.x -= dx;
        run.y -= dy;
    }
    for (; grid_open(map, run.x + dx * run.width, run.y + dy * run.height); run.height += dy)
        run.width += dx;
    return run;
}
