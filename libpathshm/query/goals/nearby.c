#include "query/goals/nearby.h"

#include <math.h>
#include <stdlib.h>

static inline double squared(double dx, double dy) {
    return dx * dx + dy * dy;
}

static inline void note(nearby_nodes *nearby, pathshm_node node) {
    nearby->out_of_memory |= !ARRAY_PUSH(nearby->found, node);
}

static bool ends_a_link(const graph *map, pathshm_node node) {
    arc_span links = graph_arcs(map, node, BACKWARD);
    return links.next != links.end;
}

/* The greatest dx within the range on the row `dy` from the centre, or -1. */
static int32_t half_row(const graph *map, double range, int32_t dy) {
    double room = range * range - squared(0, dy);
    if (room < 0)
        return -1;
    int32_t half = (int32_t)MIN(__builtin_sqrt(room), map->facts.width);
    return half - (squared(half, dy) > range * range);
}

/* Without links, only the disc's rim can be entered from outside. */
static void find_rim(nearby_nodes *nearby, const map_terrain *terrain, point centre, double range) {
    const graph *map = terrain->map;
    int32_t reach = (int32_t)MIN(range, map->facts.height);
    int32_t bottom = MIN(centre.y + reach, (int32_t)map->facts.height - 1);
    for (int32_t y = MAX(centre.y - reach, 0); y <= bottom; y++) {
        int32_t dy = abs(y - centre.y), inner = half_row(map, range, dy + 1) - 1;
        int32_t half = half_row(map, range, dy);
        int32_t right = MIN(centre.x + half, (int32_t)map->facts.width - 1);
        for (int32_t x = MAX(centre.x - half, 0); x <= right; x++) {
            pathshm_node node = grid_node(map, (point){x, y});
            bool inside = abs(x - centre.x) <= inner;
            if (inside && !map->facts.arc_count)
                x = centre.x + inner;
            else if (ground_at(terrain, node) && (!inside || ends_a_link(map, node)))
                note(nearby, node);
        }
    }
}

void find_entrances(nearby_nodes *nearby, const map_terrain *terrain, pathshm_node centre,
                    double range) {
    const graph *map = terrain->map;
    nearby->found.count = 0;
    nearby->out_of_memory = false;
    if (is_grid(map)) {
        find_rim(nearby, terrain, grid_point(map, centre), range);
        return;
    }
    for (pathshm_node node = 0; node < map->facts.node_limit; node++)
        if (squared_distance(map, node, centre) <= range * range && ground_at(terrain, node))
            note(nearby, node);
}

typedef struct looking {
    nearby_nodes *nearby;
    const map_terrain *terrain;
    node_test *test;
    void *context;
    double nearest; /* squared; negative once stopped */
} looking;

static inline void consider(looking *job, pathshm_node node, double distance) {
    if (distance > job->nearest || !ground_at(job->terrain, node))
        return;
    finding found = job->test(job->context, node);
    if (found == NODE_FAILS)
        return;
    if (distance < job->nearest || found == STOP_LOOKING)
        job->nearby->found.count = 0;
    job->nearest = found == STOP_LOOKING ? -1 : distance;
    if (found == NODE_PASSES)
        note(job->nearby, node);
}

/* The cells from corner `low` to corner `high` that are on the map. */
static void consider_box(looking *job, point centre, point low, point high) {
    const graph *map = job->terrain->map;
    low = (point){MAX(low.x, 0), MAX(low.y, 0)};
    high.x = MIN(high.x, (int32_t)map->facts.width - 1);
    high.y = MIN(high.y, (int32_t)map->facts.height - 1);
    for (point at = low; low.x <= high.x && at.y <= high.y; at.y++)
        for (at.x = low.x; at.x <= high.x; at.x++)
            consider(job, grid_node(map, at), squared(at.x - centre.x, at.y - centre.y));
}

static void look_round_grid(looking *job, point centre) {
    const graph *map = job->terrain->map;
    int32_t rings = (int32_t)MAX(map->facts.width, map->facts.height);
    consider_box(job, centre, centre, centre);
    for (int32_t ring = 1; ring < rings && squared(ring, 0) <= job->nearest; ring++) {
        int32_t left = centre.x - ring, right = centre.x + ring;
        int32_t top = centre.y - ring, bottom = centre.y + ring;
        consider_box(job, centre, (point){left, top}, (point){right, top});
        consider_box(job, centre, (point){left, bottom}, (point){right, bottom});
        consider_box(job, centre, (point){left, top + 1}, (point){left, bottom - 1});
        consider_box(job, centre, (point){right, top + 1}, (point){right, bottom - 1});
    }
}

/* A graph has no spatial index. Each pass over its nodes takes a band that reaches eight times as
 * far as the nearest node that was left. */
static void look_round_graph(looking *job, pathshm_node centre) {
    const graph *map = job->terrain->map;
    for (double inner = -1, outer = 0; inner < outer && inner < job->nearest;) {
        double beyond = INFINITY;
        for (pathshm_node node = 0; node < map->facts.node_limit; node++) {
            double distance = squared_distance(map, node, centre);
            if (distance > outer)
                beyond = MIN(beyond, distance);
            else if (distance > inner)
                consider(job, node, distance);
        }
        inner = outer;
        outer = 64 * beyond;
    }
}

void find_nearest(nearby_nodes *nearby, const map_terrain *terrain, pathshm_node centre,
                  node_test *test, void *context) {
    looking job = {nearby, terrain, test, context, INFINITY};
    nearby->found.count = 0;
    nearby->out_of_memory = false;
    if (is_grid(terrain->map))
        look_round_grid(&job, grid_point(terrain->map, centre));
    else
        look_round_graph(&job, centre);
    if (nearby->found.count > 1)
        qsort(nearby->found.items, nearby->found.count, sizeof *nearby->found.items, compare_u32);
}
