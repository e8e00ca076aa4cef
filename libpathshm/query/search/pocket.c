#include "query/search/pocket.h"

#include "base/bits.h"

#define WINDOW ((UINT64_C(1) << PLANE_RUN) - 1)
#define WINDOW_EDGES (1 | UINT64_C(1) << (PLANE_RUN - 1))

/* The runs of `open` that hold a bit of `wet`, which is part of it. */
static inline uint64_t fill_runs(uint64_t wet, uint64_t open) {
    wet |= ((open + wet) ^ open) & open;
    for (unsigned shift = 1; shift < 64; shift *= 2) {
        wet |= open & wet >> shift;
        open &= open >> shift;
    }
    return wet;
}

static bool holds_a_link(const pocket *shut, const graph *map) {
    FOR_EACH_BIT(bit, shut->rows, POCKET_ROWS) {
        uint32_t y = (uint32_t)shut->corner.y + (uint32_t)(bit / 64);
        pathshm_node node = y * map->facts.width + (uint32_t)shut->corner.x + (uint32_t)(bit % 64);
        arc_span out = graph_arcs(map, node, FORWARD), in = graph_arcs(map, node, BACKWARD);
        if (out.next != out.end || in.next != in.end)
            return true;
    }
    return false;
}

bool find_pocket(const open_planes *planes, const graph *map, pathshm_node cell, pocket *found) {
    point centre = grid_cell(map, cell);
    point corner = found->corner = (point){centre.x - PLANE_RUN / 2, centre.y - POCKET_ROWS / 2};
    /* A diagonal that needs an open cell beside it joins nothing that straight steps don't. */
    bool diagonals = map->facts.moves > 4 && !map->rules.open_sides;
    uint64_t *rows = found->rows, wet = UINT64_C(1) << PLANE_RUN / 2, waiting = 0;
    memset(rows, 0, sizeof found->rows);
    for (int32_t y = POCKET_ROWS / 2;;) {
        uint64_t open = plane_onward(&planes->rows, corner.y + y, corner.x) & WINDOW;
        wet &= open & ~rows[y];
        if (wet) {
            rows[y] |= fill_runs(wet, open);
            if (rows[y] & WINDOW_EDGES || y == 0 || y == POCKET_ROWS - 1)
                return false;
            waiting |= UINT64_C(5) << (y - 1);
        }
        if (!waiting)
            return !map->facts.arc_count || !holds_a_link(found, map);
        /* Downward while it can, since the first edge that it meets ends the work. */
        y = 63 - __builtin_clzll(waiting);
        waiting ^= UINT64_C(1) << y;
        wet = (y > 0 ? rows[y - 1] : 0) | (y + 1 < POCKET_ROWS ? rows[y + 1] : 0);
        wet |= diagonals ? wet << 1 | wet >> 1 : 0;
    }
}
