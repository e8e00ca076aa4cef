#include "query/crawl.h"

#include "base/status.h"

typedef struct crawler {
    point at;
    unsigned heading, side; /* the obstacle is on that side */
    uint64_t walked;        /* steps and turns */
    uint64_t corner;        /* the last one: its cell, and the diagonal heading to it */
    bool free;
} crawler;

static inline unsigned opposite(unsigned heading) {
    return heading ^ HEADINGS / 2;
}

static inline uint32_t manhattan(point a, point b) {
    return (uint32_t)(abs(a.x - b.x) + abs(a.y - b.y));
}

/* How far `to` lies ahead. `heading` is not diagonal. */
static inline int32_t ahead(point from, point to, unsigned heading) {
    return (to.x - from.x) * HEADING_X[heading] + (to.y - from.y) * HEADING_Y[heading];
}

static inline uint32_t steps_to_edge(const graph *map, point at, unsigned heading) {
    point last = {(int32_t)map->is.width - 1, (int32_t)map->is.height - 1};
    return (uint32_t)ahead(at, heading < WEST ? last : (point){0, 0}, heading);
}

/* Steps along an obstacle until the way is closed, or to the first cell that is open on `side`,
 * which sets `*passed`. */
static inline __attribute__((always_inline)) uint32_t skirt(const terrain *land, bool overlaid,
                                                            point from, grid_line along,
                                                            unsigned side, bool *passed) {
    const graph *map = land->map;
    *passed = false;
    if (!grid_holds(map, point_moved(from, side, 1)))
        return line_open_steps(land, from, along);
    const _Atomic uint8_t *ground = land->ground;
    uint32_t stride = grid_stride(map, along.heading), aside = grid_stride(map, side), steps = 0;
    pathshm_node node = grid_node(map, from);
    while (steps < along.steps && cell_is_open(land, ground, overlaid, node += stride)) {
        steps++;
        if (cell_is_open(land, ground, overlaid, node + aside)) {
            *passed = true;
            break;
        }
    }
    return steps;
}

/* Goes to the outline's next corner and turns there, unless it gets nearer than `hit` first. */
static inline __attribute__((always_inline)) uint32_t
advance(const terrain *land, bool overlaid, crawler *bug, point goal, uint32_t hit) {
    unsigned heading = bug->heading, side = bug->side;
    uint32_t to_freedom = manhattan(bug->at, goal) - hit + 1;
    bool may_get_free = ahead(bug->at, goal, heading) >= (int32_t)to_freedom, passed;
    grid_line along = {heading,
                       may_get_free ? to_freedom : steps_to_edge(land->map, bug->at, heading)};
    uint32_t steps = skirt(land, overlaid, bug->at, along, side, &passed);
    bug->at = point_moved(bug->at, heading, steps);
    bug->walked += steps + 1;
    bug->free = may_get_free && steps == to_freedom;
    bug->heading = passed ? side : opposite(side);
    bug->side = passed ? opposite(heading) : heading;
    unsigned diagonal = (side + ((bug->side - side) % HEADINGS == 2 ? 1 : 7)) % HEADINGS;
    bug->corner = (uint64_t)grid_node(land->map, bug->at) * HEADINGS + diagonal;
    return steps;
}

/* The cells that may still be visited. */
static inline uint64_t allowance(const query *asked) {
    return asked->options.budget ? asked->options.budget - asked->expanded : UINT64_MAX;
}

static inline pathshm_status spend(query *asked, uint64_t cells) {
    uint64_t allowed = allowance(asked);
    asked->expanded += MIN(cells, allowed);
    return cells > allowed ? PATHSHM_OVER_BUDGET : PATHSHM_OK;
}

/* The two take the outline's corners in opposite orders, one at a time, so they can't pass each
 * other. Only an edit can keep them apart for longer than any outline is. */
static inline __attribute__((always_inline)) pathshm_status
go_round(query *asked, bool overlaid, trail corners[2], trail *walk, point goal, unsigned blocked) {
    const terrain *land = &asked->land;
    point hit = trail_end(walk);
    crawler bugs[2] = {{hit, (blocked + 2) % HEADINGS, blocked, 0, 0, false},
                       {hit, (blocked + 6) % HEADINGS, blocked, 0, 0, false}};
    trail_begin(&corners[0], hit);
    trail_begin(&corners[1], hit);
    uint64_t cells = 0, allowed = allowance(asked);
    uint64_t longest = 8 * (uint64_t)land->map->is.node_count;
    for (uint32_t distance = manhattan(hit, goal); cells <= allowed;) {
        bool second = bugs[1].walked < bugs[0].walked;
        crawler *bug = &bugs[second];
        if (bug->free) {
            trail_append(walk, &corners[second], FORWARD);
            return spend(asked, cells);
        }
        uint32_t steps = advance(land, overlaid, bug, goal, distance);
        cells += steps;
        if (steps)
            trail_add(&corners[second], bug->at);
        if ((bugs[0].corner == bugs[1].corner && !bugs[0].free && !bugs[1].free) ||
            bug->walked > longest)
            break;
    }
    TRY(spend(asked, cells));
    return PATHSHM_UNREACHABLE;
}

/* The next line that gets nearer the goal. If there is none it has no steps, and heads for what is
 * in the way. */
static inline __attribute__((always_inline)) grid_line free_run(const terrain *land, bool overlaid,
                                                                point at, point goal) {
    int32_t dx = goal.x - at.x, dy = goal.y - at.y;
    grid_line across = {dx < 0 ? WEST : EAST, (uint32_t)abs(dx)};
    grid_line down = {dy < 0 ? NORTH : SOUTH, (uint32_t)abs(dy)};
    grid_line longer = across.steps < down.steps ? down : across;
    grid_line shorter = across.steps < down.steps ? across : down;
    if (land->map->is.moves == 8 && shorter.steps) {
        grid_line diagonal = {heading_of(dx, dy), shorter.steps};
        diagonal.steps = line_open_steps(land, at, diagonal);
        if (diagonal.steps)
            return diagonal;
        longer.steps = MAX(longer.steps - shorter.steps, 1);
    }
    longer.steps = line_open_steps(land, at, longer);
    if (longer.steps || !shorter.steps)
        return longer;
    bool passed;
    shorter.steps = skirt(land, overlaid, at, shorter, longer.heading, &passed);
    return shorter.steps ? shorter : longer;
}

static inline __attribute__((always_inline)) pathshm_status
crawl(query *asked, bool overlaid, trail corners[2], trail *walk, point goal) {
    while (!walk->out_of_memory) {
        point at = trail_end(walk);
        if (same_point(at, goal))
            return PATHSHM_OK;
        grid_line next = free_run(&asked->land, overlaid, at, goal);
        if (next.steps)
            trail_add(walk, point_moved(at, next.heading, next.steps));
        TRY(next.steps ? spend(asked, next.steps)
                       : go_round(asked, overlaid, corners, walk, goal, next.heading));
    }
    return FAIL_MEMORY(asked->error);
}

pathshm_status crawl_to(query *asked, trail corners[2], trail *walk, point goal) {
    return asked->land.private ? crawl(asked, true, corners, walk, goal)
                               : crawl(asked, false, corners, walk, goal);
}
