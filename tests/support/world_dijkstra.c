/* The slow, obvious answers. */
#include "support/world.h"

#include <stdlib.h>

double world_grid_step(const world *model, pathshm_node from, pathshm_node to) {
    uint16_t bit = world_fence_bit(model, from, to);
    if (!bit || model->fences[from].now & bit || !world_is_open(model, from) ||
        !world_is_open(model, to))
        return INFINITY;
    double mean = (model->spots[from].cost + model->spots[to].cost) / 2.0;
    uint32_t from_x = from % model->width, to_x = to % model->width;
    if (model->hex || from_x == to_x || from - from_x == to - to_x)
        return mean;
    int open_sides =
        world_is_open(model, from - from_x + to_x) + world_is_open(model, to - to_x + from_x);
    int needed = model->corners == PATHSHM_CORNERS_STRICT ? 2
                 : model->corners == PATHSHM_CORNERS_CUT  ? 1
                                                          : 0;
    return open_sides < needed ? INFINITY : (model->diagonal ? model->diagonal : M_SQRT2) * mean;
}

static double arc_step(const world *model, const pathshm_arc *arc) {
    if (arc->weight == PATHSHM_CLOSED || !world_is_open(model, arc->from) ||
        !world_is_open(model, arc->to))
        return INFINITY;
    return arc->weight *
           (model->width ? 1 : (model->spots[arc->from].cost + model->spots[arc->to].cost) / 2.0);
}

double world_step(const world *model, pathshm_node from, pathshm_node to) {
    double least = INFINITY;
    if (from >= model->count || to >= model->count)
        return least;
    if (model->width)
        least = world_grid_step(model, from, to);
    for (size_t arc = model->first_arc[from]; arc; arc = model->next_arc[arc - 1])
        if (model->arcs[arc - 1].to == to)
            least = fmin(least, arc_step(model, &model->arcs[arc - 1]));
    return least;
}

double world_walk(const world *model, const pathshm_node *path, size_t length) {
    double total = 0;
    for (size_t i = 1; i < length; i++)
        total += world_step(model, path[i - 1], path[i]);
    return total;
}

/* A tournament tree: each inner entry is the cheapest waiting node below it, or -1. */
typedef struct frontier {
    double *costs;
    long *winners;
    size_t leaves;
} frontier;

static void set_waiting(frontier *open, pathshm_node node, bool waiting) {
    size_t at = open->leaves + node;
    open->winners[at] = waiting ? (long)node : -1;
    for (at /= 2; at; at /= 2) {
        long a = open->winners[2 * at], b = open->winners[2 * at + 1];
        open->winners[at] = a < 0 || (b >= 0 && open->costs[b] < open->costs[a]) ? b : a;
    }
}

static void offer(frontier *open, pathshm_node node, double cost) {
    if (isfinite(cost) && cost < open->costs[node]) {
        open->costs[node] = cost;
        set_waiting(open, node, true);
    }
}

double *world_costs(const world *model, pathshm_node from) {
    size_t leaves = (size_t)model->count + 1;
    frontier open = {calloc(leaves, sizeof(double)), malloc(2 * leaves * sizeof(long)), leaves};
    memset(open.winners, 0xff, 2 * leaves * sizeof(long));
    for (uint32_t node = 0; node < model->count; node++)
        open.costs[node] = INFINITY;
    if (world_is_open(model, from))
        offer(&open, from, 0);
    while (open.winners[1] >= 0) {
        pathshm_node at = (pathshm_node)open.winners[1];
        set_waiting(&open, at, false);
        pathshm_node around[8];
        for (size_t i = world_neighbours(model, at, around); i--;)
            offer(&open, around[i], open.costs[at] + world_grid_step(model, at, around[i]));
        for (size_t arc = model->first_arc[at]; arc; arc = model->next_arc[arc - 1])
            offer(&open, model->arcs[arc - 1].to,
                  open.costs[at] + arc_step(model, &model->arcs[arc - 1]));
    }
    free(open.winners);
    return open.costs;
}

double world_shortest(const world *model, pathshm_node from, pathshm_node to) {
    double *costs = world_costs(model, from), cost = costs[to];
    free(costs);
    return cost;
}
