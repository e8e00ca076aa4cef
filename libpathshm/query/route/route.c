#include "query/route/route.h"

#include <string.h>

bool route_allocate(route *path, const graph *map) {
    bool zero_arcs = has_arcs(map);
    *path = (route){.capacity = (size_t)map->facts.node_count + 4};
    path->runs = malloc(path->capacity * sizeof *path->runs);
    path->jump_ends = zero_arcs ? calloc(map->facts.node_count, sizeof *path->jump_ends) : NULL;
    return path->runs && (path->jump_ends || !zero_arcs);
}

void route_free(route *path) {
    free(path->runs);
    free(path->jump_ends);
    *path = (route){0};
}

/* Joins the leg to the last run if they are alike, and says whether it made a new one. */
static inline bool append(route *path, grid_line line, uint8_t ground) {
    run *last = &path->runs[path->count - 1];
    point end = point_moved(last->end, line.heading, line.steps);
    bool turns = last->heading != line.heading || last->ground != ground;
    last[turns] = (run){end, line.steps + (turns ? 0 : last->steps), (uint8_t)line.heading, ground};
    path->count += turns;
    return turns;
}

/* Whether the last three runs are on one ground, and the first and the last of them in one heading.
 */
static inline bool ends_in_dog_leg(const route *path) {
    const run *last = &path->runs[path->count - 1];
    return path->count >= 4 && (last[-2].heading == last->heading) & (last->ground != 0) &
                                   (last[-2].ground == last->ground) &
                                   (last[-1].ground == last->ground);
}

/* Tries to make that a single bend, one way or the other. */
static void straighten(route *path, const map_terrain *terrain) {
    do {
        const run *first = &path->runs[path->count - 3], *middle = first + 1, *last = first + 2;
        uint8_t ground = last->ground;
        grid_line across = {middle->heading, middle->steps}, rest = {last->heading, last->steps};
        if (bend_is_even(terrain, first->end, last->end, rest, across, ground)) {
            path->count -= 2;
            append(path, rest, ground);
            append(path, across, ground);
            return;
        }
        grid_line begun = {first->heading, first->steps};
        if (!bend_is_even(terrain, first[-1].end, middle->end, across, begun, ground))
            return;
        path->count -= 3;
        append(path, across, ground);
        append(path, (grid_line){rest.heading, begun.steps + rest.steps}, ground);
    } while (ends_in_dog_leg(path));
}

static uint32_t *jump_end(const route *path, const graph *map, point at) {
    return &path->jump_ends[graph_index(map, grid_node(map, at))];
}

/* Only arcs of cost 0 can close a loop in a shortest path. Stale notes fail the comparison. */
static bool cut_loop(route *path, const graph *map, point to) {
    *jump_end(path, map, route_end(path)) = (uint32_t)path->count - 1;
    size_t earlier = *jump_end(path, map, to);
    if (earlier >= path->count || !same_point(path->runs[earlier].end, to))
        return false;
    path->count = earlier + 1;
    return true;
}

bool route_add_legs(route *path, const map_terrain *terrain, const leg *legs, size_t count) {
    for (const leg *next = legs; next < legs + count; next++) {
        if (path->count == path->capacity)
            return false;
        if (next->heading != JUMP) {
            if (append(path, (grid_line){next->heading, next->steps}, next->ground) &&
                ends_in_dog_leg(path))
                straighten(path, terrain);
            continue;
        }
        point to = place_point(terrain->map, next->to_place);
        if (next->ground || !path->jump_ends || !cut_loop(path, terrain->map, to))
            path->runs[path->count++] = (run){to, 1, JUMP, 0};
    }
    return true;
}

bool route_add_arc(route *path, const map_terrain *terrain, point to, unsigned heading,
                   uint64_t cost) {
    leg arc = arc_leg(terrain, to, heading, cost);
    path->cost += cost;
    return route_add_legs(path, terrain, &arc, 1);
}

static inline bool add_shape(route *path, const map_terrain *terrain, const leg *legs, size_t count,
                             uint64_t cost) {
    if (!count || path->count + count > path->capacity)
        return false;
    path->cost += cost;
    return route_add_legs(path, terrain, legs, count);
}

bool route_add_line(route *path, const map_terrain *terrain, point to, uint64_t cost) {
    const run *last = &path->runs[path->count - 1];
    if (same_point(last->end, to))
        return !cost;
    leg legs[MOST_LEGS];
    size_t count = find_shape(terrain, last->end, to, cost, last->heading, legs);
    return add_shape(path, terrain, legs, count, cost);
}

bool route_add_zigzag(route *path, const map_terrain *terrain, point to, uint64_t cost) {
    const point from = route_end(path);
    leg legs[MOST_LEGS];
    return cost == grid_distance(terrain->map, from, to) &&
           add_shape(path, terrain, legs, find_zigzag(terrain, from, to, legs), cost);
}

size_t route_length(const route *path) {
    size_t length = 1;
    for (size_t i = 1; i < path->count; i++)
        length += path->runs[i].steps;
    return length;
}

typedef uint32_t four_nodes __attribute__((vector_size(16)));

/* The first four nodes of a run from `node`, and what four more steps add to each. A step between
 * hexagons adds one of two amounts in turn. */
static inline four_nodes begin_run(const graph *map, const run *next, pathshm_node node,
                                   uint32_t *by_four) {
    uint32_t by_one = grid_stride(map, next->heading % HEADINGS), by_two = 2 * by_one;
    if (map->rules.hex && next->heading != JUMP) {
        by_one = grid_node(map, point_moved(next[-1].end, next->heading, 1)) - node;
        by_two = grid_node(map, point_moved(next[-1].end, next->heading, 2)) - node;
    }
    *by_four = 2 * by_two;
    return node + (four_nodes){by_one, by_two, by_one + by_two, 2 * by_two};
}

void route_write(const route *path, const graph *map, pathshm_node *nodes) {
    const pathshm_node *limit = nodes + route_length(path);
    pathshm_node node = *nodes++ = grid_node(map, path->runs[0].end);
    for (const run *next = path->runs + 1, *end = path->runs + path->count; next < end; next++) {
        pathshm_node *stop = nodes + next->steps;
        uint32_t by_four;
        four_nodes four = begin_run(map, next, node, &by_four);
        /* Sixteen at a time may spill into the following runs, which are written afterwards. */
        for (; nodes < stop && limit - nodes >= 16; nodes += 16)
            for (size_t at = 0; at < 16; at += 4, four += by_four)
                memcpy(nodes + at, &four, sizeof four);
        for (; nodes < stop; four = (four_nodes){four[1], four[2], four[3], four[0] + by_four})
            *nodes++ = four[0];
        nodes = stop;
        nodes[-1] = node = grid_node(map, next->end);
    }
}

pathshm_node route_next_step(const route *path, const graph *map) {
    const run *first = &path->runs[path->count > 1];
    return grid_node(map, first->heading == JUMP
                              ? first->end
                              : point_moved(path->runs[0].end, first->heading, 1));
}
