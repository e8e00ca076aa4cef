#include "formats/tiled/cells.h"

#include <math.h>
#include <stdlib.h>

#define MAX_WORK (1ull << 28) /* steps, and 16 more for each cell: seconds, not hours */
#define HEX_SLACK 0.25        /* a hexagon's tip reaches a sixth of the way into the next bricks */
#define TOUCH 1e-6

const spot headings[8] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

pathshm_status cells_create(cell_grid *grid, const source *in, const layout *shape,
                            pathshm_map *map) {
    *grid = (cell_grid){.in = in,
                        .shape = shape,
                        .map = map,
                        .marks = calloc(map->node_limit, 1),
                        .closed = calloc(map->node_limit, 1),
                        .max_work = MAX_WORK + 16 * (uint64_t)map->node_limit};
    return grid->marks && grid->closed ? PATHSHM_OK : NO_MEMORY(in);
}

void cells_free(cell_grid *grid) {
    free(grid->marks);
    free(grid->closed);
}

static pathshm_node node_at(const cell_grid *grid, spot cell) {
    const pathshm_map *map = grid->map;
    if (cell.x < 0 || cell.y < 0 || cell.x >= map->width || cell.y >= map->height)
        return PATHSHM_NO_NODE;
    return (pathshm_node)(cell.y * map->width + cell.x);
}

static spot step_from(spot cell, unsigned heading) {
    return (spot){cell.x + headings[heading % 8].x, cell.y + headings[heading % 8].y};
}

static void close_step(cell_grid *grid, spot cell, unsigned heading) {
    pathshm_node node = node_at(grid, cell);
    if (node != PATHSHM_NO_NODE)
        grid->closed[node] |= 1u << heading % 8;
}

/* A side of a square is a fence one way, so the four diagonals that touch its ends go with it. */
static void close_side(cell_grid *grid, spot cell, unsigned heading) {
    close_step(grid, cell, heading);
    for (unsigned turn = 1; heading % 2 == 0 && turn < 8; turn += 6) {
        close_step(grid, cell, heading + turn);
        close_step(grid, step_from(cell, heading + 2 * turn), heading + 8 - turn);
    }
}

void paint_cell(cell_grid *grid, spot cell, paint with) {
    pathshm_node node = node_at(grid, cell);
    if (node == PATHSHM_NO_NODE)
        return;
    grid->marks[node] |= with.marks;
    if (with.cost)
        grid->map->costs[node] = with.cost;
    for (unsigned side = 0; (with.no_entry | with.no_exit) >> side; side++) {
        if (with.no_exit >> side & 1)
            close_side(grid, cell, side);
        if (with.no_entry >> side & 1)
            close_side(grid, step_from(cell, side), side + 4);
    }
}

/* Hexagons are drawn on a grid of half bricks, which has no shifted rows. */
typedef struct brush {
    cell_grid *grid;
    paint with;
    spot halves; /* 2 along the axis on which cells are halved, else 1 */
} brush;

static void paint_part(void *context, uint32_t x, uint32_t y) {
    const brush *pen = context;
    spot cell = {x, y};
    int shift = cell_shift(pen->grid->shape, cell);
    if (pen->halves.x > 1)
        cell.x = (cell.x - shift + 2) / 2 - 1;
    if (pen->halves.y > 1)
        cell.y = (cell.y - shift + 2) / 2 - 1;
    paint_cell(pen->grid, cell, pen->with);
}

static pathshm_status check_work(const cell_grid *grid) {
    if (grid->work <= grid->max_work)
        return PATHSHM_OK;
    return TOO_LARGE(grid->in, 0, "the objects cover the map too many times over to be drawn");
}

static pathshm_status draw(cell_grid *grid, const point *points, size_t count, paint with,
                           bool filled) {
    bool hex = grid->shape->kind == HEXAGONAL, columns = grid->shape->by_columns;
    brush pen = {grid, with, {1 + (hex && !columns), 1 + (hex && columns)}};
    raster target = {.width = (uint32_t)((grid->map->width + 1) * pen.halves.x - 1),
                     .height = (uint32_t)((grid->map->height + 1) * pen.halves.y - 1),
                     .slack = hex ? HEX_SLACK : SLACK,
                     .paint = paint_part,
                     .context = &pen,
                     .work = grid->work + 16 * count,
                     .max_work = grid->max_work};
    point *scaled = calloc(count, sizeof *scaled);
    for (size_t i = 0; scaled && i < count; i++)
        scaled[i] = (point){points[i].x * (double)pen.halves.x, points[i].y * (double)pen.halves.y};
    bool drawn = scaled && (!filled || raster_polygon(&target, scaled, count));
    if (drawn && !filled)
        raster_line(&target, scaled, count);
    free(scaled);
    grid->work = target.work;
    return drawn ? check_work(grid) : NO_MEMORY(grid->in);
}

pathshm_status paint_area(cell_grid *grid, const point *points, size_t count, paint with) {
    return draw(grid, points, count, with, true);
}

pathshm_status paint_line(cell_grid *grid, const point *points, size_t count, paint with) {
    return draw(grid, points, count, with, false);
}

typedef struct fence {
    point start, direction; /* the second of length 1 */
    double length;
} fence;

/* x along the fence from its start, and y away from it. */
static point seen_from(const fence *line, point at) {
    double x = at.x - line->start.x, y = at.y - line->start.y;
    return (point){x * line->direction.x + y * line->direction.y,
                   y * line->direction.x - x * line->direction.y};
}

/* The slack makes up for a fence that was drawn a pixel short. */
static bool is_alongside(const fence *line, double along) {
    return along >= -SLACK - TOUCH && along <= line->length + SLACK + TOUCH;
}

static void fence_cell(cell_grid *grid, const fence *line, spot cell) {
    point centre = cell_centre(grid->shape, cell), from = seen_from(line, centre);
    if (fabs(from.y) <= SLACK && is_alongside(line, from.x))
        paint_cell(grid, cell, (paint){.marks = MARK_WALL});
    for (unsigned heading = 0; heading < 8; heading++) {
        point next = cell_centre(grid->shape, step_from(cell, heading)), to = seen_from(line, next);
        bool neighbours = fabs(next.x - centre.x) <= 1 && fabs(next.y - centre.y) <= 1;
        if (neighbours && (from.y < 0) != (to.y < 0) &&
            is_alongside(line, from.x + (to.x - from.x) * from.y / (from.y - to.y)))
            close_step(grid, cell, heading);
    }
}

/* Both cells of a step that touches the fence are within two cells of one of the points tried. */
static void fence_segment(cell_grid *grid, point a, point b) {
    double length = hypot(b.x - a.x, b.y - a.y);
    if (length < TOUCH)
        return;
    fence line = {a, {(b.x - a.x) / length, (b.y - a.y) / length}, length};
    point half = {grid->map->width / 2.0, grid->map->height / 2.0};
    double middle = seen_from(&line, half).x, reach = half.x + half.y + 2;
    double first = fmax(0, middle - reach), last = fmin(length, middle + reach);
    for (int64_t i = 0; (double)i < last - first + 1 && grid->work <= grid->max_work; i++) {
        double along = fmin(first + (double)i, length);
        point at = {a.x + along * line.direction.x, a.y + along * line.direction.y};
        grid->work += 256;
        for (int near = 0; fabs(at.x) + fabs(at.y) < INT32_MAX && near < 25; near++)
            fence_cell(
                grid, &line,
                (spot){(int64_t)floor(at.x) + near % 5 - 2, (int64_t)floor(at.y) + near / 5 - 2});
    }
}

pathshm_status paint_fence(cell_grid *grid, const point *points, size_t count) {
    for (size_t i = 1; i < count; i++)
        fence_segment(grid, points[i - 1], points[i]);
    return check_work(grid);
}

static pathshm_status close_steps(const cell_grid *grid, spot cell) {
    pathshm_node from = node_at(grid, cell);
    for (unsigned heading = 0; grid->closed[from] >> heading; heading++) {
        pathshm_node to = node_at(grid, step_from(cell, heading));
        if (grid->closed[from] >> heading & 1 && to != PATHSHM_NO_NODE)
            TRY(placed(grid->in, 0, pathshm_map_close_step(grid->map, from, to, grid->in->error)));
    }
    return PATHSHM_OK;
}

/* A door drawn over a wall is a door. Steps to and from walls are closed too, as walls may open. */
pathshm_status cells_settle(cell_grid *grid, box extent, bool need_tiles, unsigned *open_marks) {
    pathshm_map *map = grid->map;
    *open_marks = 0;
    for (pathshm_node node = 0; node < map->node_limit; node++) {
        spot cell = {node % map->width, node / map->width}, tile = cell_to_tile(grid->shape, cell);
        unsigned marks = grid->marks[node];
        bool outside = tile.x < extent.left || tile.y < extent.top || tile.x >= extent.right ||
                       tile.y >= extent.bottom;
        map->doors[node] = !outside && marks & MARK_DOOR;
        if (!map->doors[node] &&
            (outside || marks & MARK_WALL || (need_tiles && !(marks & MARK_TILE))))
            map->costs[node] = 0;
        if (map->costs[node] && !map->doors[node]) {
            *open_marks |= marks;
            ++*(marks & MARK_TILE ? &grid->open_with_tile : &grid->open_without);
        }
        TRY(close_steps(grid, cell));
    }
    return PATHSHM_OK;
}
