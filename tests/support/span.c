#include "support/span.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- The two maps */

span span_of(const world *model) {
    span maps = {.open = world_copy(model), .closed = world_copy(model)};
    span_clear(&maps);
    span_add(&maps, model);
    return maps;
}

void span_free(span *maps) {
    for (size_t i = 0; i < KEPT_SEARCHES; i++)
        free(maps->kept[i].costs);
    world_free(&maps->open);
    world_free(&maps->closed);
}

void span_clear(span *maps) {
    maps->least = NULL;
    for (pathshm_node node = 0; node < maps->open.count; node++) {
        bool wall = maps->open.spots[node].wall;
        maps->open.spots[node] = (spot){wall, true, 0, 0};
        maps->closed.spots[node] = (spot){wall, false, 0, 0};
        maps->open.fences[node].now = UINT16_MAX;
        maps->closed.fences[node].now = 0;
    }
    for (size_t arc = 0; arc < maps->open.arc_count; arc++) {
        maps->open.arcs[arc].weight = PATHSHM_CLOSED;
        maps->closed.arcs[arc].weight = 0;
    }
}

/* The cost that a node has while it is closed counts for nothing. */
void span_add_node(span *maps, pathshm_node node, spot state, const pathshm_profile *profile) {
    spot *open = &maps->open.spots[node], *closed = &maps->closed.spots[node];
    maps->least = NULL;
    state.cost = profile ? profile->costs[state.cost] : state.cost;
    if (state.blocked || state.covers || !state.cost) {
        closed->blocked = true;
        return;
    }
    if (open->blocked || state.cost < open->cost)
        *open = state;
    if (!closed->blocked && state.cost > closed->cost)
        *closed = state;
}

void span_add_fences(span *maps, pathshm_node node, uint16_t fences) {
    maps->least = NULL;
    maps->open.fences[node].now &= fences;
    maps->closed.fences[node].now |= fences;
}

static bool is_lighter(double weight, double than) {
    return weight != PATHSHM_CLOSED && (than == PATHSHM_CLOSED || weight < than);
}

void span_add_weight(span *maps, size_t arc, double weight) {
    double *open = &maps->open.arcs[arc].weight, *closed = &maps->closed.arcs[arc].weight;
    maps->least = NULL;
    *open = is_lighter(weight, *open) ? weight : *open;
    *closed = is_lighter(*closed, weight) ? weight : *closed;
}

void span_add_as(span *maps, const world *model, const pathshm_profile *profile) {
    for (pathshm_node node = 0; node < model->count; node++) {
        span_add_node(maps, node, model->spots[node], profile);
        span_add_fences(maps, node, model->fences[node].now);
    }
    for (size_t arc = 0; arc < model->arc_count; arc++)
        span_add_weight(maps, arc, model->arcs[arc].weight);
}

static void erode(world *model, const pathshm_profile *unit) {
    world seen = world_seen_by(model, unit);
    world_free(model);
    *model = seen;
}

void span_fit(span *maps, const pathshm_profile *profile) {
    if (!profile || profile->unit_size == 1)
        return;
    pathshm_profile unit = {.unit_size = profile->unit_size};
    for (unsigned value = 0; value <= UINT8_MAX; value++)
        unit.costs[value] = (uint8_t)value;
    maps->least = NULL;
    erode(&maps->open, &unit);
    erode(&maps->closed, &unit);
}

/* ---- Their costs */

static uint64_t mixed(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 32;
}

static uint64_t digest_of(const world *model, pathshm_node source) {
    uint64_t digest = mixed(UINT64_MAX, source);
    for (pathshm_node node = 0; node < model->count; node++)
        digest = mixed(digest, world_is_open(model, node)
                                   ? model->spots[node].cost << 16 | model->fences[node].now
                                   : 0);
    for (size_t arc = 0; arc < model->arc_count; arc++) {
        uint64_t bits;
        memcpy(&bits, &model->arcs[arc].weight, sizeof bits);
        digest = mixed(digest, bits);
    }
    return digest;
}

/* The maps of an overlap are often those of just before and just after it. */
static const double *costs_on(span *maps, const world *model) {
    uint64_t digest = digest_of(model, maps->source);
    kept_search *place = maps->kept;
    for (kept_search *next = place; next < maps->kept + KEPT_SEARCHES; next++)
        if (next->digest == digest || (place->digest != digest && next->used_at < place->used_at))
            place = next;
    if (place->digest != digest || !place->costs) {
        free(place->costs);
        *place = (kept_search){digest, 0, world_costs(model, maps->source)};
    }
    place->used_at = ++maps->searches;
    return place->costs;
}

void span_search(span *maps, pathshm_node source) {
    if (maps->least && maps->source == source)
        return;
    maps->source = source;
    maps->least = costs_on(maps, &maps->open);
    maps->most = costs_on(maps, &maps->closed);
}

/* ---- Answers */

static pathshm_node far_end(const span *maps, trip given) {
    return given.from == maps->source ? given.to : given.from;
}

static const char *path_fault(const span *maps, trip given) {
    if (given.path[0] != given.from || given.path[given.length - 1] != given.to)
        return "the path has other ends";
    double least = world_walk(&maps->open, given.path, given.length);
    if (!isfinite(least))
        return "a step was never legal";
    double most =
        maps->most == maps->least ? least : world_walk(&maps->closed, given.path, given.length);
    return cost_is_at_most(least, given.cost) && cost_is_at_most(given.cost, most)
               ? NULL
               : "the path has another cost";
}

const char *trip_fault(const span *maps, trip given) {
    bool start_opened = world_is_open(&maps->open, given.from);
    bool goal_opened = world_is_open(&maps->open, given.to);
    double least = maps->least[far_end(maps, given)], most = maps->most[far_end(maps, given)];
    switch (given.status) {
    case PATHSHM_START_BLOCKED:
        return world_is_open(&maps->closed, given.from) ? "the start was never blocked" : NULL;
    case PATHSHM_GOAL_BLOCKED:
        return start_opened && !world_is_open(&maps->closed, given.to) ? NULL : "it was not";
    case PATHSHM_UNREACHABLE:
        return start_opened && goal_opened && !isfinite(most) ? NULL : "it was not";
    case PATHSHM_OK:
        if (!cost_is_at_most(least, given.cost) ||
            !(given.may_detour || cost_is_at_most(given.cost, most)))
            return "the cost is out of bounds";
        return given.length ? path_fault(maps, given) : NULL;
    default:
        return "the query failed";
    }
}

const char *span_blame(span *maps, trip given, const char *fault) {
    snprintf(maps->fault, sizeof maps->fault, "%u to %u: %s, cost %f, bounds %f to %f%s: %s",
             given.from, given.to, pathshm_status_name(given.status), given.cost,
             maps->least[far_end(maps, given)], maps->most[far_end(maps, given)],
             maps->least == maps->most ? "" : " under edits", fault);
    return maps->fault;
}

void ask(pathshm *cache, pathshm_node from, pathshm_node to, bool with_path, answer *given) {
    given->from = from;
    given->to = to;
    given->result = (pathshm_result){0};
    given->status =
        with_path ? pathshm_path(cache, from, to, NULL, given->path, LONGEST_ANSWER, &given->result)
                  : pathshm_distance(cache, from, to, NULL, &given->result.cost);
}

const char *span_judge(span *maps, const answer *given) {
    trip made = {given->from,          given->to, given->status, given->result.cost, given->path,
                 given->result.length, false};
    span_search(maps, given->from);
    const char *fault = trip_fault(maps, made);
    return fault ? span_blame(maps, made, fault) : NULL;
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
