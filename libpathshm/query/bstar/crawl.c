#include "query/bstar/crawl.h"

#include "base/status.h"

/* A crawler's turn lasts for this many moves more than the other has made, and a quarter again. */
enum {
    LEAD = 6
};

/* It is at one side of one of the obstacle's cells, and each move takes it to the next such side.
 */
typedef struct crawler {
    point at, toward; /* the obstacle is one step that way */
    uint64_t moves;
    bool free;
} crawler;

static inline uint32_t manhattan(point a, point b) {
    return (uint32_t)(abs(a.x - b.x) + abs(a.y - b.y));
}

static inline point sum(point a, point b) {
    return (point){a.x + b.x, a.y + b.y};
}

/* A quarter turn: clockwise if `hand` is 1, and the other way if it is -1. */
static inline point turned(point step, int32_t hand) {
    return (point){-step.y * hand, step.x * hand};
}

typedef struct outline {
    const map_terrain *terrain;
    point goal;
    uint32_t hit; /* the hit point's distance from the goal */
    crawler bugs[2];
    trail *corners;
} outline;

/* Moves a crawler until it is free or has made `moves` more. False if it meets the other. Its trail
 * has room for a point a move, and one more. `inland` says that it can't get to the map's edge. */
static inline __attribute__((always_inline)) bool follow(outline *job, bool inland, bool second,
                                                         uint64_t moves) {
    const map_terrain *terrain = job->terrain;
    const _Atomic uint8_t *ground = terrain->ground;
    const int32_t hand = second ? -1 : 1;
    const crawler *other = &job->bugs[!second];
    crawler *bug = &job->bugs[second];
    point at = bug->at, toward = bug->toward;
    pathshm_node node = grid_node(terrain->map, at),
                 other_node = grid_node(terrain->map, other->at);
    uint32_t aside = grid_node(terrain->map, toward);
    uint32_t ahead = grid_node(terrain->map, turned(toward, hand));
    point *corner = job->corners[second].items + job->corners[second].count;
    uint64_t left = moves;
    bool met = false;
    do {
        point next = sum(at, turned(toward, hand));
        uint32_t was_aside = aside;
        if (!(inland || grid_holds(terrain->map, next)) || !cell_is_open(ground, node + ahead)) {
            *corner++ = at;
            toward = turned(toward, hand);
            aside = ahead;
            ahead = -was_aside;
        } else if (!(inland || grid_holds(terrain->map, sum(next, toward))) ||
                   !cell_is_open(ground, node + ahead + aside)) {
            at = next;
            node += ahead;
        } else {
            *corner++ = next;
            at = sum(next, toward);
            node += ahead + aside;
            toward = turned(toward, -hand);
            aside = -ahead;
            ahead = was_aside;
        }
        left--;
        if (manhattan(at, job->goal) < job->hit) {
            *corner++ = at;
            bug->free = true;
            break;
        }
        met = node == other_node && same_point(toward, other->toward);
    } while (left && !met);
    *bug = (crawler){at, toward, bug->moves + moves - left, bug->free};
    job->corners[second].count = (size_t)(corner - job->corners[second].items);
    return !met;
}

static inline uint32_t gap_to_edge(const graph *map, point at) {
    uint32_t x = (uint32_t)at.x, y = (uint32_t)at.y;
    return MIN(MIN(x, map->facts.width - 1 - x), MIN(y, map->facts.height - 1 - y));
}

/* These loops are kept out of their caller, for the sake of their registers. */
static __attribute__((noinline)) bool follow_anywhere(outline *job, bool second, uint64_t moves) {
    return second ? follow(job, false, true, moves) : follow(job, false, false, moves);
}

static __attribute__((noinline)) bool follow_inland(outline *job, bool second, uint64_t moves) {
    return second ? follow(job, true, true, moves) : follow(job, true, false, moves);
}

/* To a crawler, a one-way fence is a fence: an outline needs two sides. */
static bool can_crawl(const map_terrain *terrain, point at, point step) {
    unsigned heading = heading_of(step.x, step.y);
    return step_is_legal(terrain, at, heading) &&
           !(fences_at(terrain, grid_node(terrain->map, sum(at, step))) >> opposite(heading) & 1);
}

/* follow() for any grid. A fence has no thickness, so a move round its end takes three steps. */
static bool follow_irregular(outline *job, bool second, uint64_t moves) {
    const int32_t hand = second ? -1 : 1;
    const crawler *other = &job->bugs[!second];
    crawler *bug = &job->bugs[second];
    for (; moves; moves--) {
        bug->moves++;
        bug->toward = turned(bug->toward, hand);
        for (int steps = 0; steps < 3 && can_crawl(job->terrain, bug->at, bug->toward); steps++) {
            bug->at = sum(bug->at, bug->toward);
            bug->toward = turned(bug->toward, -hand);
            trail_extend(&job->corners[second], bug->at);
            bug->free = manhattan(bug->at, job->goal) < job->hit;
            if (bug->free)
                return true;
        }
        if (same_point(bug->at, other->at) && same_point(bug->toward, other->toward))
            return false;
    }
    return true;
}

static inline bool take_turn(outline *job, bool second, uint64_t moves) {
    if (!grid_is_regular(job->terrain))
        return follow_irregular(job, second, moves);
    uint32_t gap = gap_to_edge(job->terrain->map, job->bugs[second].at);
    return gap >= LEAD ? follow_inland(job, second, MIN(moves, gap))
                       : follow_anywhere(job, second, moves);
}

/* The cells that may still be visited. */
static inline uint64_t allowance(const query_context *query) {
    return query->options.budget ? query->options.budget - query->expanded : UINT64_MAX;
}

static inline pathshm_status spend(query_context *query, uint64_t cells) {
    uint64_t allowed = allowance(query);
    query->expanded += MIN(cells, allowed);
    return cells > allowed ? PATHSHM_OVER_BUDGET : PATHSHM_OK;
}

/* The two go in opposite directions, and only one moves at a time, so they can't pass each other.
 * Only an edit can keep them apart for longer than any outline is. */
static pathshm_status go_round(query_context *query, trail corners[2], trail *walk, point goal,
                               unsigned blocked) {
    crawler start = {trail_end(walk), point_moved((point){0, 0}, blocked, 1), 0, false};
    outline job = {&query->terrain, goal, manhattan(start.at, goal), {start, start}, corners};
    trail_begin(&corners[0], start.at);
    trail_begin(&corners[1], start.at);
    uint64_t moves = 0, allowed = allowance(query);
    uint64_t longest = 4 * (uint64_t)query->terrain.map->facts.node_count;
    for (bool apart = true; apart && moves <= MIN(allowed, longest);) {
        bool second = job.bugs[1].moves < job.bugs[0].moves ||
                      (job.bugs[1].moves == job.bugs[0].moves && job.bugs[1].free);
        const crawler *bug = &job.bugs[second], *other = &job.bugs[!second];
        if (bug->free) {
            trail_append(walk, &corners[second], FORWARD);
            return spend(query, moves);
        }
        uint64_t until = other->moves + (other->free ? 0 : LEAD + other->moves / 4);
        if (!ARRAY_RESERVE(corners[second], until + 2) || corners[second].out_of_memory)
            return FAIL_MEMORY(query->error);
        apart = take_turn(&job, second, until - bug->moves);
        moves = bug->moves + other->moves;
    }
    TRY(spend(query, moves));
    return PATHSHM_UNREACHABLE;
}

/* Steps along an obstacle, at most to the first cell that is open on its side. */
static inline uint32_t skirt(const map_terrain *terrain, point from, grid_line along,
                             unsigned side) {
    uint32_t steps = 0;
    if (!grid_is_regular(terrain)) {
        while (steps < along.steps && step_is_legal(terrain, from, along.heading)) {
            steps++;
            if (step_is_legal(terrain, from = point_moved(from, along.heading, 1), side))
                break;
        }
        return steps;
    }
    const _Atomic uint8_t *ground = terrain->ground;
    uint32_t stride = grid_stride(terrain->map, along.heading);
    uint32_t aside = grid_stride(terrain->map, side);
    pathshm_node node = grid_node(terrain->map, from);
    while (steps < along.steps && cell_is_open(ground, node += stride)) {
        steps++;
        if (cell_is_open(ground, node + aside))
            break;
    }
    return steps;
}

/* The next line that gets nearer the goal. If there is none it has no steps, and heads for what is
 * in the way. */
static inline grid_line free_run(const map_terrain *terrain, point at, point goal) {
    int32_t dx = goal.x - at.x, dy = goal.y - at.y;
    grid_line across = {dx < 0 ? WEST : EAST, (uint32_t)abs(dx)};
    grid_line down = {dy < 0 ? NORTH : SOUTH, (uint32_t)abs(dy)};
    grid_line longer = across.steps < down.steps ? down : across;
    grid_line shorter = across.steps < down.steps ? across : down;
    if (shorter.steps && diagonal_helps(terrain->map, dx, dy)) {
        grid_line diagonal = {heading_of(dx, dy), shorter.steps};
        diagonal.steps = line_open_steps(terrain, at, diagonal);
        if (diagonal.steps)
            return diagonal;
        longer.steps = MAX(longer.steps - shorter.steps, 1);
    }
    longer.steps = line_open_steps(terrain, at, longer);
    if (longer.steps || !shorter.steps)
        return longer;
    shorter.steps = skirt(terrain, at, shorter, longer.heading);
    return shorter.steps ? shorter : longer;
}

pathshm_status crawl_to(query_context *query, trail corners[2], trail *walk, point goal) {
    while (!walk->out_of_memory) {
        point at = trail_end(walk);
        if (same_point(at, goal))
            return PATHSHM_OK;
        grid_line next = free_run(&query->terrain, at, goal);
        if (next.steps)
            trail_add(walk, point_moved(at, next.heading, next.steps));
        TRY(next.steps ? spend(query, next.steps)
                       : go_round(query, corners, walk, goal, next.heading));
    }
    return FAIL_MEMORY(query->error);
}
