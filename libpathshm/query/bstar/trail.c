#include "query/bstar/trail.h"

enum {
    FIRST_STRIDE = 3,
    POINTS_LOOKED_BACK = 3,
    FEW_POINTS = 24
};

void trail_append(trail *walk, const trail *part, direction way) {
    walk->out_of_memory |= part->out_of_memory;
    walk->out_of_memory |= !ARRAY_RESERVE(*walk, walk->count + part->count);
    if (walk->out_of_memory)
        return;
    point *out = walk->items + walk->count;
    for (size_t i = 1, count = part->count; i < count; i++)
        *out++ = part->items[way == FORWARD ? i : count - 1 - i];
    walk->count = (size_t)(out - walk->items);
}

void tidier_free(tidier *work) {
    free(work->cells.items);
    free(work->positions);
}

/* A far point that a direct walk from point `from` reaches. The stride doubles, so a long contour
 * takes few tests. */
static size_t look_ahead(const map_terrain *terrain, const trail *rough, size_t from, point *bend) {
    size_t reached = from + 1, last = rough->count - 1;
    *bend = rough->items[from];
    for (size_t stride = FIRST_STRIDE; stride && reached < last;) {
        size_t next = MIN(reached + stride, last);
        point via;
        if (direct_walk_is_open(terrain, rough->items[from], rough->items[next], &via)) {
            reached = next;
            *bend = via;
            stride *= 2;
        } else {
            stride = (next - reached) / 2;
            last = next - 1;
        }
    }
    return reached;
}

/* Drops the last points for as long as a direct walk to `to` does without them. */
static void look_back(const map_terrain *terrain, trail *taut, point to, point *bend) {
    for (size_t back = 2; back <= MIN(taut->count, POINTS_LOOKED_BACK); back++) {
        point via;
        if (direct_walk_is_open(terrain, taut->items[taut->count - back], to, &via)) {
            taut->count -= back - 1;
            *bend = via;
            back = 1;
        }
    }
}

static void pull(const map_terrain *terrain, const trail *rough, trail *taut) {
    trail_begin(taut, rough->items[0]);
    for (size_t at = 0; at + 1 < rough->count && !taut->out_of_memory;) {
        point bend;
        at = look_ahead(terrain, rough, at, &bend);
        look_back(terrain, taut, rough->items[at], &bend);
        trail_extend(taut, bend);
        trail_extend(taut, rough->items[at]);
    }
}

static inline bool spans_overlap(int32_t a, int32_t b, int32_t c, int32_t d) {
    return (MAX(a, b) >= MIN(c, d)) & (MAX(c, d) >= MIN(a, b));
}

/* Clears most short trails without visiting their cells. */
static bool may_loop(const trail *walk) {
    if (walk->count > FEW_POINTS)
        return true;
    for (const point *b = walk->items + 1; b + 1 < walk->items + walk->count; b++) {
        if (line_between(b[0], b[1]).heading == line_between(b[0], b[-1]).heading)
            return true;
        for (const point *a = walk->items; a + 1 < b; a++)
            if (spans_overlap(a[0].x, a[1].x, b[0].x, b[1].x) &&
                spans_overlap(a[0].y, a[1].y, b[0].y, b[1].y))
                return true;
    }
    return false;
}

/* Lists the line's cells, going back to the earlier visit of any that is listed already. There is
 * room for them. */
static bool list_cells(tidier *work, const graph *map, point at, grid_line along) {
    point *cells = work->cells.items;
    size_t count = work->cells.count;
    bool looped = false;
    for (uint32_t step = 0; step < along.steps; step++) {
        at = point_moved(at, along.heading, 1);
        uint32_t *position = &work->positions[grid_node(map, at)];
        if (same_point(cells[MIN(*position, count - 1)], at)) {
            count = MIN(*position, count - 1);
            looped = true;
        }
        *position = (uint32_t)count;
        cells[count++] = at;
    }
    work->cells.count = count;
    return looped;
}

static bool cut_loops(tidier *work, const graph *map, trail *walk) {
    if (!work->positions)
        work->positions = calloc(map->facts.node_limit, sizeof *work->positions);
    trail *cells = &work->cells;
    trail_begin(cells, walk->items[0]);
    if (!work->positions || cells->out_of_memory)
        return false;
    work->positions[grid_node(map, walk->items[0])] = 0;
    bool looped = false;
    for (size_t i = 1; i < walk->count; i++) {
        grid_line along = line_between(walk->items[i - 1], walk->items[i]);
        if (!ARRAY_RESERVE(*cells, cells->count + along.steps))
            return false;
        looped |= list_cells(work, map, walk->items[i - 1], along);
    }
    if (looped) {
        walk->count = 1;
        for (size_t i = 1; i < cells->count; i++)
            trail_extend(walk, cells->items[i]);
    }
    return !walk->out_of_memory;
}

bool trail_tidy(tidier *work, const map_terrain *terrain, const trail *rough, trail *tidy) {
    if (rough->out_of_memory)
        return false;
    pull(terrain, rough, tidy);
    return !tidy->out_of_memory && (!may_loop(tidy) || cut_loops(work, terrain->map, tidy));
}

uint64_t trail_cost(const map_terrain *terrain, const trail *walk) {
    uint64_t total = 0;
    for (const point *at = walk->items; at + 1 < walk->items + walk->count; at++) {
        uint64_t cost = line_cost(terrain, at[0], line_between(at[0], at[1]));
        if (cost == NO_PATH)
            return NO_PATH;
        total += cost;
    }
    return total;
}

/* Without loops there are fewer points than nodes, so the route has room. */
void trail_to_route(const trail *walk, uint64_t cost, route *path) {
    route_begin(path, walk->items[0]);
    for (size_t i = 1; i < walk->count; i++) {
        grid_line along = line_between(walk->items[i - 1], walk->items[i]);
        path->runs[path->count++] =
            (run){.end = walk->items[i], .steps = along.steps, .heading = (uint8_t)along.heading};
    }
    path->cost = cost;
}
