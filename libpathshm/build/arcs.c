/* A graph's arcs or a grid's links: their lists, their fixed-point weights, and their bounds. */
#include "base/status.h"
#include "build/blueprint.h"
#include "build/weights.h"
#include "map/bounds.h"

#include <string.h>

static pathshm_status check_links(const blueprint *plan, const pathshm_map *source) {
    const graph *map = &plan->map;
    for (size_t i = 0; i < source->arcs.count; i++) {
        pathshm_arc link = source->arcs.items[i];
        bool ends_at_wall = !graph_has(map, link.from) || !graph_has(map, link.to);
        if (ends_at_wall || link.weight * GRID_UNIT > UINT32_MAX - 1)
            return FAIL(plan->error, ends_at_wall ? PATHSHM_BAD_NODE : PATHSHM_TOO_LARGE,
                        "the link from %s to %s %s", graph_node_text(map, link.from).text,
                        graph_node_text(map, link.to).text,
                        ends_at_wall ? "ends in a wall"
                                     : "costs over 5,263,440, which is the limit");
    }
    return PATHSHM_OK;
}

static int compare_ends(const void *a, const void *b) {
    return compare_u32(&((const stored_arc *)a)->node, &((const stored_arc *)b)->node);
}

/* Sorts each node's arcs, and keeps the cheapest to each other node. On entry `first` holds where
 * they end, and an arc's id is its place in `given`. */
static uint32_t drop_parallel_arcs(uint32_t *first, stored_arc *arcs, uint32_t nodes,
                                   const pathshm_arc *given, double *weights) {
    uint32_t kept = 0;
    for (uint32_t index = 0, at = 0; index < nodes; index++) {
        uint32_t end = first[index];
        qsort(arcs + at, end - at, sizeof *arcs, compare_ends);
        for (first[index] = kept; at < end; at++) {
            double weight = given[arcs[at].id].weight;
            if (kept > first[index] && arcs[kept - 1].node == arcs[at].node) {
                weights[kept - 1] = fmin(weights[kept - 1], weight);
                continue;
            }
            weights[kept] = weight;
            arcs[kept] = (stored_arc){arcs[at].node, kept};
            kept++;
        }
    }
    return first[nodes] = kept;
}

static bool make_lists(blueprint *plan, direction way, size_t count, uint32_t **first,
                       stored_arc **arcs) {
    graph *map = &plan->map;
    map->first_arc[way] = *first = blueprint_section(plan, SECTION_FIRST_ARC_OUT + way,
                                                     map->facts.node_count + 1, sizeof **first);
    map->arcs[way] = *arcs = blueprint_section(plan, SECTION_ARCS_OUT + way, count, sizeof **arcs);
    return *first && *arcs;
}

static void add_up(uint32_t *counts, uint32_t last) {
    for (uint32_t index = 0; index < last; index++)
        counts[index + 1] += counts[index];
}

static bool list_forward(blueprint *plan, const pathshm_map *source, double *weights) {
    graph *map = &plan->map;
    uint32_t *first;
    stored_arc *arcs;
    if (!make_lists(plan, FORWARD, source->arcs.count, &first, &arcs))
        return false;
    const pathshm_arc *given = source->arcs.items;
    for (uint32_t i = 0; i < source->arcs.count; i++)
        first[graph_index(map, given[i].from) + 1] += given[i].from != given[i].to;
    add_up(first, map->facts.node_count);
    for (uint32_t i = 0; i < source->arcs.count; i++)
        if (given[i].from != given[i].to)
            arcs[first[graph_index(map, given[i].from)]++] = (stored_arc){given[i].to, i};
    map->facts.arc_count = drop_parallel_arcs(first, arcs, map->facts.node_count, given, weights);
    return true;
}

/* Each list is filled from its end, and the tails are taken in falling order, so it is sorted. */
static bool list_backward(blueprint *plan) {
    graph *map = &plan->map;
    uint32_t *first;
    stored_arc *arcs;
    if (!make_lists(plan, BACKWARD, map->facts.arc_count, &first, &arcs))
        return false;
    for (uint32_t id = 0; id < map->facts.arc_count; id++)
        first[graph_index(map, map->arcs[FORWARD][id].node)]++;
    add_up(first, map->facts.node_count);
    for (pathshm_node node = map->facts.node_limit; node--;) {
        if (!graph_has(map, node))
            continue;
        for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++)
            arcs[--first[graph_index(map, span.next->node)]] = (stored_arc){node, span.next->id};
    }
    return true;
}

static pathshm_status choose_unit(blueprint *plan, const pathshm_map *source,
                                  const double *weights) {
    graph *map = &plan->map;
    double least = fmax(source->weight_scale, 1);
    double scale = source->scale_is_final ? least : choose_weight_scale(map, weights, least);
    if (scale == 0)
        return FAIL_MEMORY(plan->error);
    map->facts.unit = 2 * scale;
    double total = total_weight(map, weights);
    if (total * scale <= MOST_TOTAL_WEIGHT)
        return PATHSHM_OK;
    return FAIL(
        plan->error, PATHSHM_TOO_LARGE,
        "the nodes' heaviest arcs add up to %.3g, and the limit is %.3g; scale the weights down",
        total, MOST_TOTAL_WEIGHT / scale);
}

static void measure_bounds(graph *map) {
    graph_facts *facts = &map->facts;
    double rate = INFINITY;
    for (uint32_t node = 0; node < facts->node_limit; node++) {
        if (!graph_has(map, node))
            continue;
        for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++) {
            pathshm_node end = span.next->node;
            uint64_t weight = map->built_weights[span.next->id];
            if (is_grid(map) &&
                weight < grid_distance(map, grid_point(map, node), grid_point(map, end)))
                facts->cheapest_shortcut = (uint32_t)MIN(facts->cheapest_shortcut, weight);
            double length = map->positions ? straight_distance(map, node, end) : 0;
            if (length > 0)
                rate = fmin(rate, 2 * (double)weight / length);
        }
    }
    /* A little less, so that rounding can't lift a bound above an arc's cost. */
    facts->cost_per_distance = isfinite(rate) ? rate * 0.999 : 0;
}

/* Lowers each gap to what its neighbours offer, and says whether any changed. One sweep each way
 * gives every open-ground distance on squares; hexagons may take a few more. */
static bool sweep_gaps(const graph *map, uint32_t *gaps, direction way) {
    bool changed = false;
    for (uint32_t i = 0; i < map->facts.node_limit; i++) {
        pathshm_node cell = way == FORWARD ? i : map->facts.node_limit - 1 - i;
        point at = grid_point(map, cell);
        for (unsigned heading = 0; heading < HEADINGS; heading++) {
            pathshm_node near = grid_neighbour(map, at, heading);
            if (near == PATHSHM_NO_NODE)
                continue;
            uint64_t offered = (uint64_t)gaps[near] + 2 * (uint64_t)heading_weight(map, heading);
            changed |= offered < gaps[cell];
            gaps[cell] = (uint32_t)MIN(gaps[cell], offered);
        }
    }
    return changed;
}

/* Every link counts, since an edit may make any of them a shortcut. */
static bool measure_gaps(blueprint *plan, direction way) {
    const graph *map = &plan->map;
    uint32_t *gaps =
        blueprint_section(plan, SECTION_GAP_TO_ENTRANCE + way, map->facts.node_limit, sizeof *gaps);
    if (!gaps)
        return false;
    for (uint32_t cell = 0; cell < map->facts.node_limit; cell++) {
        arc_span span = graph_has(map, cell) ? graph_arcs(map, cell, way) : (arc_span){NULL, NULL};
        gaps[cell] = span.next == span.end ? UINT32_MAX : 0;
    }
    sweep_gaps(map, gaps, FORWARD);
    for (direction next = BACKWARD; sweep_gaps(map, gaps, next) && map->rules.hex;)
        next = reversed(next);
    return true;
}

static pathshm_status draw_arcs(blueprint *plan, const pathshm_map *source, double *weights) {
    graph *map = &plan->map;
    if (!weights || !list_forward(plan, source, weights) || !list_backward(plan))
        return FAIL_MEMORY(plan->error);
    if (map->facts.arc_count == 0)
        return PATHSHM_OK;
    if (!is_grid(map))
        TRY(choose_unit(plan, source, weights));
    uint64_t *fixed =
        blueprint_section(plan, SECTION_BUILT_WEIGHTS, map->facts.arc_count, sizeof *fixed);
    if (!fixed || (is_grid(map) && !(measure_gaps(plan, FORWARD) && measure_gaps(plan, BACKWARD))))
        return FAIL_MEMORY(plan->error);
    for (uint32_t id = 0; id < map->facts.arc_count; id++)
        fixed[id] = fixed_weight(weights[id], weight_unit(map));
    map->built_weights = fixed;
    measure_bounds(map);
    return PATHSHM_OK;
}

pathshm_status blueprint_arcs(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    map->facts.unit = is_grid(map) ? GRID_UNIT : 2 * fmax(source->weight_scale, 1);
    if (source->arcs.count == 0)
        return PATHSHM_OK;
    if (is_grid(map))
        TRY(check_links(plan, source));
    double *weights = calloc(source->arcs.count, sizeof *weights);
    pathshm_status status = draw_arcs(plan, source, weights);
    free(weights);
    return status;
}
