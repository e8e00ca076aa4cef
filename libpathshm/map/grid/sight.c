/* Both walks are in whole numbers, so that a line through a corner is never mistaken for one that
 * misses it. */
#include "map/grid/sight.h"

#include <stdlib.h>

/* A line as far as it has been followed. */
typedef struct gaze {
    const map_terrain *terrain;
    const sight_target *target; /* if its end may lie among closed cells */
    bool inside;                /* it has met those, and must not come out again */
    sighting seen;
} gaze;

static inline uint8_t touch(gaze *line, pathshm_node node) {
    uint8_t ground = ground_at(line->terrain, node);
    line->seen.costliest = MAX(line->seen.costliest, ground);
    return ground;
}

/* Whether a cell is open, or may be part of what the line is aimed at. */
static bool may_be_target(const gaze *line, pathshm_node node) {
    const sight_target *target = line->target;
    return target && (node == target->cell || ground_at(line->terrain, node) ||
                      target->includes(target->context, node));
}

static inline bool passes_through(gaze *line, pathshm_node node, uint8_t ground) {
    return ground ? !line->inside : (line->inside = may_be_target(line, node));
}

static bool is_fenced(const map_terrain *terrain, pathshm_node node, unsigned heading) {
    return fences_at(terrain, node) >> heading & 1;
}

/* Whether the line may go through the corner between the headings `sideways` and `downward`. */
static bool clears_corner(gaze *line, pathshm_node node, unsigned sideways, unsigned downward) {
    const map_terrain *terrain = line->terrain;
    const graph *map = terrain->map;
    pathshm_node beside = node + grid_stride(map, sideways),
                 below = node + grid_stride(map, downward);
    unsigned diagonal = heading_of(HEADING_X[sideways], HEADING_Y[downward]);
    bool is_step = rules_allow(&map->rules, diagonal);
    if (is_step ? is_fenced(terrain, node, diagonal)
                : is_fenced(terrain, node, sideways) || is_fenced(terrain, beside, downward) ||
                      is_fenced(terrain, node, downward) || is_fenced(terrain, below, sideways))
        return false;
    int needed = is_step ? map->rules.open_sides : 2;
    bool one = touch(line, beside), other = touch(line, below);
    return one + other >= needed ||
           (line->inside = may_be_target(line, beside) + may_be_target(line, below) >= needed);
}

/* Time runs from 0 to `end` along the line, scaled so that it crosses each border between columns
 * or rows at a whole number. */
static bool sight_over_squares(gaze *line, point from, point to) {
    const map_terrain *terrain = line->terrain;
    uint64_t wide = (uint64_t)abs(to.x - from.x), tall = (uint64_t)abs(to.y - from.y);
    unsigned sideways = to.x < from.x ? WEST : EAST, downward = to.y < from.y ? NORTH : SOUTH;
    uint32_t across = grid_stride(terrain->map, sideways),
             down = grid_stride(terrain->map, downward);
    uint64_t per_column = 2 * MAX(tall, 1), per_row = 2 * MAX(wide, 1);
    uint64_t end = per_column * per_row / 2, now = 0, sum = 0;
    uint64_t next_column = wide ? per_column / 2 : end, next_row = tall ? per_row / 2 : end;
    for (pathshm_node node = grid_node(terrain->map, from);;) {
        uint8_t ground = touch(line, node);
        if (!passes_through(line, node, ground))
            return false;
        uint64_t leaves = MIN(MIN(next_column, next_row), end);
        sum += ground * (leaves - now);
        now = leaves;
        if (now == end)
            break;
        bool new_column = next_column == now, new_row = next_row == now;
        if (new_column && new_row && !clears_corner(line, node, sideways, downward))
            return false;
        if (terrain->fences && new_column != new_row &&
            is_fenced(terrain, node, new_column ? sideways : downward))
            return false;
        node += (new_column ? across : 0) + (new_row ? down : 0);
        next_column += new_column ? per_column : 0;
        next_row += new_row ? per_row : 0;
    }
    double length = __builtin_sqrt((double)(wide * wide + tall * tall));
    line->seen.cost = length * GRID_UNIT * (double)sum / (double)end;
    return true;
}

/* Twice the dot product of two axial vectors, whose axes are 60 degrees apart. */
static int64_t twice_dot(point a, point b) {
    return (int64_t)a.x * (2 * b.x + b.y) + (int64_t)a.y * (2 * b.y + b.x);
}

/* The line would cross a hexagon's side at `distance / speed` of its way. */
typedef struct crossing {
    unsigned heading;
    int64_t distance, speed;
} crossing;

/* The side by which the line `way` leaves the hexagon at `offset` from its start. If it leaves by a
 * vertex, `exits[1]` is the other side there, which it heads for no more squarely; else its speed
 * is 0. A side lies half way to the neighbour's centre. */
static void find_exits(const graph *map, point offset, point way, crossing exits[2]) {
    exits[0] = exits[1] = (crossing){0, 1, 0};
    for (unsigned heading = 0; heading < HEADINGS; heading++) {
        point step = point_moved((point){0, 0}, heading, 1);
        crossing side = {heading, 1 + twice_dot(offset, step), twice_dot(way, step)};
        if (!rules_allow(&map->rules, heading) || side.speed <= 0)
            continue;
        int64_t later = side.distance * exits[0].speed - exits[0].distance * side.speed;
        if (later > 0)
            continue;
        bool leads = later < 0 || side.speed > exits[0].speed;
        exits[1] = later < 0 ? (crossing){0, 1, 0} : leads ? exits[0] : side;
        exits[0] = leads ? side : exits[0];
    }
}

/* Whether the line may touch the cell beyond `exits[1]`, on its way to or along the one beyond
 * `exits[0]`. At the map's ragged edge there may be none. */
static bool clears_vertex(gaze *line, point at, const crossing exits[2]) {
    const map_terrain *terrain = line->terrain;
    const graph *map = terrain->map;
    unsigned ahead = exits[0].heading, aside = exits[1].heading;
    pathshm_node touched = grid_neighbour(map, at, aside);
    if (touched == PATHSHM_NO_NODE)
        return true;
    unsigned onward =
        exits[0].speed == exits[1].speed
            ? ahead
            : heading_of(HEADING_X[ahead] - HEADING_X[aside], HEADING_Y[ahead] - HEADING_Y[aside]);
    return (touch(line, touched) || (line->inside = may_be_target(line, touched))) &&
           !is_fenced(terrain, grid_node(map, at), aside) && !is_fenced(terrain, touched, onward);
}

static bool sight_over_hexagons(gaze *line, point from, point to) {
    const map_terrain *terrain = line->terrain;
    const graph *map = terrain->map;
    point way = {to.x - from.x, to.y - from.y};
    double now = 0, sum = 0;
    for (point at = from;;) {
        pathshm_node node = grid_node(map, at);
        uint8_t ground = touch(line, node);
        if (!passes_through(line, node, ground))
            return false;
        if (at.x == to.x && at.y == to.y) {
            double length = __builtin_sqrt((double)twice_dot(way, way) / 2);
            line->seen.cost = length * GRID_UNIT * (sum + ground * (1 - now));
            return true;
        }
        crossing exits[2];
        find_exits(map, (point){at.x - from.x, at.y - from.y}, way, exits);
        if (grid_neighbour(map, at, exits[0].heading) == PATHSHM_NO_NODE) {
            crossing off_the_map = exits[0];
            exits[0] = exits[1];
            exits[1] = off_the_map;
        }
        if (is_fenced(terrain, node, exits[0].heading) ||
            (exits[1].speed && !clears_vertex(line, at, exits)))
            return false;
        double leaves = (double)exits[0].distance / (double)exits[0].speed;
        sum += ground * (leaves - now);
        now = leaves;
        at = point_moved(at, exits[0].heading, 1);
    }
}

static bool is_clear(gaze *line, point from, point to) {
    return line->terrain->map->rules.hex ? sight_over_hexagons(line, from, to)
                                         : sight_over_squares(line, from, to);
}

bool line_of_sight(const map_terrain *terrain, point from, point to, sighting *seen) {
    gaze line = {.terrain = terrain};
    bool clear = is_clear(&line, from, to);
    *seen = line.seen;
    return clear;
}

bool line_of_sight_into(const map_terrain *terrain, point from, const sight_target *target) {
    return is_clear(&(gaze){.terrain = terrain, .target = target}, from,
                    grid_point(terrain->map, target->cell));
}
