/* The slow, obvious answers. */
#include "support/world.h"

#include <stdlib.h>

static double grid_step(const world *model, pathshm_node from, int dx, int dy) {
    long x = (long)(from % model->width) + dx, y = (long)(from / model->width) + dy;
    if ((!dx && !dy) || abs(dx) > 1 || abs(dy) > 1 || (dx && dy && model->moves == 4) || x < 0 ||
        y < 0 || x >= model->width || y >= model->height)
        return INFINITY;
    pathshm_node to = (pathshm_node)(y * model->width + x);
    if (!world_is_open(model, from) || !world_is_open(model, to) ||
        !world_is_open(model, from + dx) || !world_is_open(model, to - dx))
        return INFINITY;
    return (dx && dy ? M_SQRT2 : 1) * (model->spots[from].cost + model->spots[to].cost) / 2;
}

static double arc_step(const world *model, const pathshm_arc *arc) {
    if (!world_is_open(model, arc->from) || !world_is_open(model, arc->to))
        return INFINITY;
    return arc->weight *
           (model->width ? 1 : (model->spots[arc->from].cost + model->spots[arc->to].cost) / 2.0);
}

double world_step(const world *model, pathshm_node from, pathshm_node to) {
    double least = INFINITY;
    if (from >= model->count || to >= model->count)
        return least;
    if (model->width)
        least = grid_step(model, from, (int)(to % model->width) - (int)(from % model->width),
                          (int)(to / model->width) - (int)(from / model->width));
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
        for (int i = 0; model->width && i < 9; i++)
            offer(&open, at + (uint32_t)(i / 3 - 1) * model->width + (uint32_t)(i % 3 - 1),
                  open.costs[at] + grid_step(model, at, i % 3 - 1, i / 3 - 1));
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
