#include "support/span.h"

#include <stdio.h>
#include <stdlib.h>

span span_of(const world *model) {
    span maps = {.open = world_copy(model), .closed = world_copy(model)};
    for (pathshm_node node = 0; node < model->count; node++)
        span_reset_node(&maps, node, model->spots[node]);
    return maps;
}

static void forget_costs(span *maps) {
    if (maps->most != maps->least)
        free(maps->most);
    free(maps->least);
    maps->least = maps->most = NULL;
}

void span_free(span *maps) {
    forget_costs(maps);
    world_free(&maps->open);
    world_free(&maps->closed);
}

void span_reset_node(span *maps, pathshm_node node, spot state) {
    forget_costs(maps);
    maps->open.spots[node] = maps->closed.spots[node] =
        (spot){state.wall, state.blocked || state.covers, state.cost, 0};
}

/* The cost that a node has while it is closed counts for nothing. */
void span_add_node(span *maps, pathshm_node node, spot state) {
    spot *open = &maps->open.spots[node], *closed = &maps->closed.spots[node];
    forget_costs(maps);
    if (state.blocked || state.covers) {
        closed->blocked = true;
        return;
    }
    if (open->blocked || state.cost < open->cost)
        *open = state;
    if (!closed->blocked && state.cost > closed->cost)
        *closed = state;
}

void span_add(span *maps, const world *model) {
    for (pathshm_node node = 0; node < model->count; node++)
        span_add_node(maps, node, model->spots[node]);
}

void ask(pathshm *cache, pathshm_node from, pathshm_node to, bool with_path, answer *given) {
    given->from = from;
    given->to = to;
    given->result = (pathshm_result){0};
    given->status =
        with_path ? pathshm_path(cache, from, to, NULL, given->path, LONGEST_ANSWER, &given->result)
                  : pathshm_distance(cache, from, to, NULL, &given->result.cost);
}

static void find_costs(span *maps, pathshm_node source) {
    if (maps->least && maps->source == source)
        return;
    forget_costs(maps);
    bool differ = false;
    for (pathshm_node node = 0; node < maps->open.count; node++)
        differ |= !spots_agree(maps->open.spots[node], maps->closed.spots[node]);
    maps->source = source;
    maps->least = world_costs(&maps->open, source);
    maps->most = differ ? world_costs(&maps->closed, source) : maps->least;
}

static bool lies_between(double least, double cost, double most) {
    return (least < cost || costs_agree(least, cost)) && (cost < most || costs_agree(cost, most));
}

static const char *path_fault(const span *maps, const answer *given) {
    size_t length = given->result.length;
    if (given->path[0] != given->from || given->path[length - 1] != given->to)
        return "the path has other ends";
    double least = world_walk(&maps->open, given->path, length);
    if (!isfinite(least))
        return "a step was never legal";
    double most =
        maps->most == maps->least ? least : world_walk(&maps->closed, given->path, length);
    return lies_between(least, given->result.cost, most) ? NULL : "the path has another cost";
}

static const char *answer_fault(const span *maps, const answer *given) {
    bool start_opened = world_is_open(&maps->open, given->from);
    bool goal_opened = world_is_open(&maps->open, given->to);
    double least = maps->least[given->to], most = maps->most[given->to];
    switch (given->status) {
    case PATHSHM_START_BLOCKED:
        return world_is_open(&maps->closed, given->from) ? "the start was never blocked" : NULL;
    case PATHSHM_GOAL_BLOCKED:
        return start_opened && !world_is_open(&maps->closed, given->to) ? NULL : "it was not";
    case PATHSHM_UNREACHABLE:
        return start_opened && goal_opened && !isfinite(most) ? NULL : "it was not";
    case PATHSHM_OK:
        if (!lies_between(least, given->result.cost, most))
            return "the cost is out of bounds";
        return given->result.length ? path_fault(maps, given) : NULL;
    default:
        return "the query failed";
    }
}

const char *span_judge(span *maps, const answer *given) {
    find_costs(maps, given->from);
    const char *fault = answer_fault(maps, given);
    if (!fault)
        return NULL;
    snprintf(maps->fault, sizeof maps->fault,
             "%u to %u: %s, cost %f, source %s, bounds %f to %f: %s", given->from, given->to,
             pathshm_status_name(given->status), given->result.cost,
             pathshm_source_name(given->result.source), maps->least[given->to],
             maps->most[given->to], fault);
    return maps->fault;
}

const char *span_probe(span *maps, pathshm *cache, rng *random, unsigned count) {
    answer given;
    pathshm_node from = 0;
    for (unsigned i = 0; i < count; i++) {
        if (i % 8 == 0)
            from = world_random_node(&maps->open, random);
        ask(cache, from, world_random_node(&maps->open, random), i % 2, &given);
        if (span_judge(maps, &given))
            return maps->fault;
    }
    return NULL;
}

spot spot_in_cache(pathshm *cache, pathshm_node node) {
    pathshm_node_state state;
    if (pathshm_get_node(cache, NULL, node, &state) != PATHSHM_OK)
        return (spot){0};
    return (spot){state.wall, state.blocked, state.cost, state.covers};
}
