#include "query/search/jump.h"

#include "map/bounds.h"
#include "map/grid/lanes.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    DIAGONAL_STRETCH = 8,  /* steps, after which a diagonal that leads away waits its turn */
    LONGEST_DIAGONAL = 32, /* and after which any does */
    FIRST_CHECK = 128,     /* expansions; it asks the referee again whenever they double */
    FARTHEST_FORECAST = 8, /* times the expansions so far */
    EVERY_WAY = HEADINGS,
    SUPERSEDED
};

typedef struct jump_point {
    point at;
    uint64_t cost;
    uint32_t parent;  /* joined to it by a diagonal and then a straight line */
    uint32_t heading; /* of its last step; odd for the rest of a diagonal */
} jump_point;

typedef struct jumping {
    jumper *work;
    open_planes planes;
    point goal;
    uint32_t width;
    uint64_t straight, diagonal; /* the costs of a step */
    uint64_t limit;
    uint64_t key;     /* of the point being expanded */
    uint32_t current; /* and its index */
    bool over_limit, out_of_memory;
} jumping;

void jumper_free(jumper *work) {
    free(work->points.items);
    node_table_free(&work->known);
    free(work->open.items);
    *work = (jumper){0};
}

bool jump_suits_rules(const map_terrain *terrain) {
    const graph *map = terrain->map;
    uint32_t diagonal = heading_weight(map, SOUTH_EAST);
    return map->facts.moves == 8 && map->rules.open_sides == 2 && !map->facts.arc_count &&
           !terrain->fences && diagonal > STRAIGHT_WEIGHT && diagonal < 2 * STRAIGHT_WEIGHT;
}

INLINE uint64_t rest_from(const jumping *job, point at) {
    uint64_t dx = (uint64_t)abs(at.x - job->goal.x), dy = (uint64_t)abs(at.y - job->goal.y);
    return MAX(dx, dy) * job->straight + MIN(dx, dy) * (job->diagonal - job->straight);
}

static void queue_point(jumping *job, point at, uint64_t cost, unsigned heading) {
    jumper *work = job->work;
    uint64_t rest = rest_from(job, at);
    if (cost + rest > job->limit) {
        job->over_limit = true;
        return;
    }
    uint32_t index = (uint32_t)work->points.count;
    if (!(heading & 1)) {
        uint32_t *known = node_table_at(&work->known, (uint32_t)at.y * job->width + (uint32_t)at.x);
        job->out_of_memory |= !known;
        if (!known || (*known && work->points.items[*known - 1].cost <= cost))
            return;
        if (*known)
            work->points.items[*known - 1].heading = SUPERSEDED;
        *known = index + 1;
    }
    /* Of equals, the one nearest the goal goes first. */
    job->out_of_memory |=
        !ARRAY_RESERVE(work->points, (size_t)index + 2) ||
        !frontier_add(&work->open, (waiting){cost + rest, (uint32_t)MIN(rest, UINT32_MAX), index});
    if (index < work->points.capacity)
        work->points.items[work->points.count++] = (jump_point){at, cost, job->current, heading};
}

/* The steps along a line to the first cell that is closed, or is just past a corner. Bits are
 * masked where they lie, since that takes one shift for three lines. */
INLINE int32_t scan(const bit_plane *plane, int32_t line, int32_t from, int32_t sign,
                    bool *is_open) {
    const uint8_t *bytes = plane_byte(plane, line, from) - (sign < 0 ? 7 : 0);
    const int32_t first = sign > 0 ? from & 7 : PLANE_RUN + (from & 7);
    uint64_t ahead = sign > 0 ? ~UINT64_C(1) << first : (UINT64_C(1) << first) - 1;
    for (int32_t passed = 0;; passed += PLANE_RUN, bytes += sign * PLANE_RUN / 8) {
        uint64_t own = load_low_first(bytes), one = load_low_first(bytes - plane->stride);
        uint64_t other = load_low_first(bytes + plane->stride);
        uint64_t corners = sign > 0 ? (one & ~(one << 1)) | (other & ~(other << 1))
                                    : (one & ~(one >> 1)) | (other & ~(other >> 1));
        uint64_t stops = (~own | corners) & ahead;
        if (stops) {
            int32_t stop = sign > 0 ? __builtin_ctzll(stops) : 63 - __builtin_clzll(stops);
            *is_open = own >> stop & 1;
            return passed + sign * (stop - first);
        }
        ahead = sign > 0 ? UINT64_MAX << 8 : UINT64_MAX >> 8;
    }
}

/* Returns whether the first step is open. */
INLINE bool jump_straight(jumping *job, point at, int32_t dx, int32_t dy, uint64_t cost) {
    bool is_open;
    int32_t steps = dx ? scan(&job->planes.rows, at.y, at.x, dx, &is_open)
                       : scan(&job->planes.columns, at.x, at.y, dy, &is_open);
    if (dx ? at.y == job->goal.y : at.x == job->goal.x) {
        int32_t to_goal = dx ? (job->goal.x - at.x) * dx : (job->goal.y - at.y) * dy;
        is_open |= to_goal > 0 && to_goal <= steps;
        steps = to_goal > 0 ? MIN(steps, to_goal) : steps;
    }
    if (is_open)
        queue_point(job, (point){at.x + dx * steps, at.y + dy * steps},
                    cost + job->straight * (uint64_t)steps, heading_of(dx, dy));
    return is_open || steps > 1;
}

INLINE void follow_diagonal(jumping *job, point at, int32_t dx, int32_t dy, uint64_t cost) {
    const open_planes *planes = &job->planes;
    bool is_clear = planes_open(planes, at.x + dx, at.y) && planes_open(planes, at.x, at.y + dy);
    for (unsigned steps = 1; is_clear && planes_open(planes, at.x + dx, at.y + dy); steps++) {
        at = (point){at.x + dx, at.y + dy};
        cost += job->diagonal;
        is_clear = jump_straight(job, at, dx, 0, cost);
        is_clear &= jump_straight(job, at, 0, dy, cost);
        if ((at.x == job->goal.x && at.y == job->goal.y) ||
            (steps % DIAGONAL_STRETCH == 0 &&
             (steps == LONGEST_DIAGONAL || cost + rest_from(job, at) > job->key))) {
            queue_point(job, at, cost, heading_of(dx, dy));
            return;
        }
    }
}

/* Each heading gets its own copy of the loops. */
static void jump(jumping *job, point at, unsigned heading, uint64_t cost) {
    switch (heading) {
    case EAST:
        jump_straight(job, at, 1, 0, cost);
        break;
    case SOUTH:
        jump_straight(job, at, 0, 1, cost);
        break;
    case WEST:
        jump_straight(job, at, -1, 0, cost);
        break;
    case NORTH:
        jump_straight(job, at, 0, -1, cost);
        break;
    case SOUTH_EAST:
        follow_diagonal(job, at, 1, 1, cost);
        break;
    case SOUTH_WEST:
        follow_diagonal(job, at, -1, 1, cost);
        break;
    case NORTH_WEST:
        follow_diagonal(job, at, -1, -1, cost);
        break;
    default:
        follow_diagonal(job, at, 1, -1, cost);
    }
}

static void expand(jumping *job, jump_point from) {
    if (from.heading == EVERY_WAY) {
        for (unsigned heading = 0; heading < HEADINGS; heading++)
            jump(job, from.at, heading, from.cost);
        return;
    }
    jump(job, from.at, from.heading, from.cost);
    for (unsigned turn = 1; turn < HEADINGS && !(from.heading & 1); turn += HEADINGS - 2) {
        unsigned sideways = (from.heading + 2 * turn) % HEADINGS;
        point side = point_moved(from.at, sideways, 1);
        point corner = point_moved(side, opposite(from.heading), 1);
        if (planes_open(&job->planes, side.x, side.y) &&
            !planes_open(&job->planes, corner.x, corner.y)) {
            jump(job, from.at, sideways, from.cost);
            jump(job, from.at, (from.heading + turn) % HEADINGS, from.cost);
        }
    }
}

/* Then the point's key is the cost of a real path, and no other key is lower. */
static bool has_a_clear_run(const jumping *job, const map_terrain *terrain, point from) {
    int32_t dx = job->goal.x - from.x, dy = job->goal.y - from.y;
    uint32_t slant = (uint32_t)MIN(abs(dx), abs(dy)), rest = (uint32_t)abs(abs(dx) - abs(dy));
    unsigned first = heading_of(dx, dy);
    unsigned second = abs(dx) > abs(dy) ? heading_of(dx, 0) : heading_of(0, dy);
    return line_is_even(terrain, from, first, slant, job->planes.usual) &&
           line_is_even(terrain, point_moved(from, first, slant), second, rest, job->planes.usual);
}

/* Turns the chain of parents round, and walks it. */
static outcome write_route(const jumping *job, const map_terrain *terrain, route *path) {
    jump_point *points = job->work->points.items;
    uint32_t next = NO_INDEX;
    for (uint32_t at = job->current, parent; at != NO_INDEX; next = at, at = parent) {
        parent = points[at].parent;
        points[at].parent = next;
    }
    route_begin(path, points[next].at);
    while ((next = points[next].parent) != NO_INDEX)
        if (!route_add_line(path, terrain, points[next].at, points[next].cost - path->cost))
            return UNDECIDED;
    return path->cost == job->key || route_add_line(path, terrain, job->goal, job->key - path->cost)
               ? PATHSHM_OK
               : UNDECIDED;
}

/* The same for a search that began at the path's end, whose parents are in the path's order. */
static outcome write_route_back(const jumping *job, const map_terrain *terrain, route *path) {
    const jump_point *points = job->work->points.items;
    route_begin(path, job->goal);
    for (uint32_t at = job->current; at != NO_INDEX; at = points[at].parent) {
        uint64_t cost = job->key - points[at].cost - path->cost;
        if (cost && !route_add_line(path, terrain, points[at].at, cost))
            return UNDECIDED;
    }
    return PATHSHM_OK;
}

/* The expansions still to come, if the rest of the way goes as the part so far did. */
static uint64_t forecast(uint64_t expanded, uint64_t whole, uint64_t rest) {
    return MIN(expanded * rest / (whole - MIN(rest, whole) + 1), FARTHEST_FORECAST * expanded) +
           expanded / 2;
}

outcome jump_route(query_context *query, jumper *work, const open_planes *planes, pathshm_node from,
                   pathshm_node to, direction way, jump_referee *may_go_on, bool want_route) {
    const graph *map = query->terrain.map;
    point origin = grid_point(map, way == FORWARD ? from : to);
    jumping job = {.work = work,
                   .planes = *planes,
                   .goal = grid_point(map, way == FORWARD ? to : from),
                   .width = map->facts.width,
                   .straight = step_cost(map, EAST, planes->usual, planes->usual),
                   .diagonal = step_cost(map, SOUTH_EAST, planes->usual, planes->usual),
                   .limit = query->limit,
                   .current = NO_INDEX};
    work->points.count = work->open.count = 0;
    node_table_clear(&work->known);
    queue_point(&job, origin, 0, EVERY_WAY);
    uint64_t expanded = 0, whole = rest_from(&job, origin);
    for (uint32_t nearest = UINT32_MAX; work->open.count && !job.out_of_memory;) {
        waiting next = frontier_pop(&work->open);
        jump_point reached = work->points.items[next.item];
        if (reached.heading == SUPERSEDED)
            continue;
        job.key = next.key;
        job.current = next.item;
        if (next.rank <= nearest && has_a_clear_run(&job, &query->terrain, reached.at)) {
            query->route->cost = job.key;
            return !want_route      ? PATHSHM_OK
                   : way == FORWARD ? write_route(&job, &query->terrain, query->route)
                                    : write_route_back(&job, &query->terrain, query->route);
        }
        nearest = MIN(nearest, next.rank);
        if (++expanded >= FIRST_CHECK && !(expanded & (expanded - 1)) &&
            !may_go_on(query, forecast(expanded, whole, nearest)))
            return UNDECIDED;
        if (!query_spend(query))
            return PATHSHM_OVER_BUDGET;
        expand(&job, reached);
    }
    return job.out_of_memory ? FAIL_MEMORY(query->error)
           : job.over_limit  ? PATHSHM_OVER_LIMIT
                             : PATHSHM_UNREACHABLE;
}
