#include "query/route/shape.h"

#include "map/grid/lines.h"
#include "map/grid/sight.h"

typedef struct writer {
    const map_terrain *terrain;
    pathshm_node *nodes;
    size_t capacity, count;
} writer;

/* The part of the route since the last waypoint, which one straight line may replace. */
typedef struct stretch {
    point from, to;
    sighting ground;
} stretch;

static void emit(writer *out, point at) {
    if (out->count < out->capacity)
        out->nodes[out->count] = grid_node(out->terrain->map, at);
    out->count++;
}

/* The last of the runs that go on in the heading of run `first`. */
static size_t end_of_straight(const route *path, size_t first) {
    unsigned heading = path->runs[first].heading;
    while (heading != JUMP && first + 1 < path->count && path->runs[first + 1].heading == heading)
        first++;
    return first;
}

static stretch extended(const map_terrain *terrain, stretch part, grid_line along) {
    const graph *map = terrain->map;
    uint8_t here = ground_at(terrain, grid_node(map, part.to));
    uint8_t costliest = MAX(part.ground.costliest, here);
    uint64_t cost = 0;
    for (uint32_t step = 1; step <= along.steps; step++) {
        uint8_t next =
            ground_at(terrain, grid_node(map, point_moved(part.to, along.heading, step)));
        cost += step_cost(map, along.heading, here, next);
        costliest = MAX(costliest, next);
        here = next;
    }
    return (stretch){part.from,
                     point_moved(part.to, along.heading, along.steps),
                     {costliest, part.ground.cost + (double)cost}};
}

/* The costliest cell alone would let one muddy step excuse a line through a whole swamp. */
static bool can_be_straight(const map_terrain *terrain, const stretch *part) {
    sighting seen;
    return line_of_sight(terrain, part->from, part->to, &seen) &&
           seen.costliest <= part->ground.costliest && seen.cost <= part->ground.cost;
}

/* Takes as much of the line into the stretch as one straight line can replace. */
static void take_in(const map_terrain *terrain, stretch *part, grid_line along) {
    for (uint32_t steps = along.steps; steps; steps = (along.steps + 1) / 2) {
        stretch longer = extended(terrain, *part, (grid_line){along.heading, steps});
        if (can_be_straight(terrain, &longer)) {
            *part = longer;
            along.steps -= steps;
        } else {
            along.steps = steps - 1;
        }
    }
}

static void write_any_angle(writer *out, const route *path) {
    stretch part = {.from = path->runs[0].end, .to = path->runs[0].end};
    for (size_t i = 1; i < path->count; i++) {
        i = end_of_straight(path, i);
        point turn = path->runs[i].end;
        bool jumps = path->runs[i].heading == JUMP;
        if (!same_point(part.from, part.to)) {
            if (!jumps)
                take_in(out->terrain, &part, line_between(part.to, turn));
            if (same_point(part.to, turn))
                continue;
            emit(out, part.to);
        }
        if (jumps)
            emit(out, turn);
        part = jumps ? (stretch){.from = turn, .to = turn}
                     : extended(out->terrain, (stretch){.from = part.to, .to = part.to},
                                line_between(part.to, turn));
    }
    if (!same_point(part.from, part.to))
        emit(out, part.to);
}

size_t write_waypoints(const query_context *query, const route *path, pathshm_node *nodes,
                       size_t capacity) {
    writer out = {&query->terrain, nodes, capacity, 0};
    emit(&out, path->runs[0].end);
    if (query->options.shape == PATHSHM_ANY_ANGLE) {
        write_any_angle(&out, path);
        return out.count;
    }
    for (size_t i = 1; i < path->count; i++) {
        i = end_of_straight(path, i);
        emit(&out, path->runs[i].end);
    }
    return out.count;
}
