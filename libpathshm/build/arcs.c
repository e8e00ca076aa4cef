/* A graph's arcs or a grid's links: their fixed-point weights, their lists, and their bounds. */
#include "base/status.h"
#include "build/blueprint.h"
#include "map/bounds.h"

#include <math.h>
#include <string.h>

#define MOST_DECIMALS 1e12
#define WORST_ROUNDING 1e-4 /* of any one weight, where they can't all be exact */

static bool rounds_within(const pathshm_map *source, double scale, double share) {
    for (size_t i = 0; i < source->arcs.count; i++) {
        double scaled = source->arcs.items[i].weight * scale;
        if (fabs(scaled - round(scaled)) > scaled * share)
            return false;
    }
    return true;
}

/* The least power of ten that makes every weight whole. Decimals are given up only where they would
 * leave a long path no room in the matrices and matter little, or where a weight would not fit. */
static double weight_scale(const pathshm_map *source) {
    double total = 0, heaviest = 0, scale = 1;
    for (size_t i = 0; i < source->arcs.count; i++) {
        total += source->arcs.items[i].weight;
        heaviest = fmax(heaviest, source->arcs.items[i].weight);
    }
    double long_path = total / (double)MAX(source->arcs.count, 1) * 4 * sqrt(source->node_limit);
    while (scale < MOST_DECIMALS && heaviest * scale * 10 <= UINT32_MAX &&
           !rounds_within(source, scale, 1e-14) &&
           (2 * long_path * scale * 10 <= UNREACHED / 8.0 ||
            !rounds_within(source, scale, WORST_ROUNDING)))
        scale *= 10;
    return scale;
}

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

static int compare_arcs(const void *a, const void *b) {
    const stored_arc *left = a, *right = b;
    return left->node != right->node ? compare_u32(&left->node, &right->node)
                                     : compare_u32(&left->id, &right->id);
}

/* Sorts each node's arcs, and keeps the cheapest to each other node. `first` holds where they end.
 */
static uint32_t drop_parallel_arcs(uint32_t *first, stored_arc *arcs, uint32_t nodes) {
    uint32_t kept = 0;
    for (uint32_t index = 0, at = 0; index < nodes; index++) {
        uint32_t end = first[index];
        qsort(arcs + at, end - at, sizeof *arcs, compare_arcs);
        for (first[index] = kept; at < end; at++)
            if (kept == first[index] || arcs[kept - 1].node != arcs[at].node)
                arcs[kept++] = arcs[at];
    }
    return first[nodes] = kept;
}

static bool list_arcs(blueprint *plan, const pathshm_map *source, direction way, double scale) {
    graph *map = &plan->map;
    uint32_t nodes = map->facts.node_count;
    uint32_t *first =
        blueprint_section(plan, SECTION_FIRST_ARC_OUT + way, nodes + 1, sizeof *first);
    stored_arc *arcs =
        blueprint_section(plan, SECTION_ARCS_OUT + way, source->arcs.count, sizeof *arcs);
    if (!first || !arcs)
        return false;
    const pathshm_arc *given = source->arcs.items, *end = given + source->arcs.count;
    for (const pathshm_arc *arc = given; arc < end; arc++)
        first[graph_index(map, way == FORWARD ? arc->from : arc->to) + 1] += arc->from != arc->to;
    for (uint32_t index = 0; index < nodes; index++)
        first[index + 1] += first[index];
    for (const pathshm_arc *arc = given; arc < end; arc++)
        if (arc->from != arc->to)
            arcs[first[graph_index(map, way == FORWARD ? arc->from : arc->to)]++] = (stored_arc){
                way == FORWARD ? arc->to : arc->from, (uint32_t)round(arc->weight * scale)};
    map->facts.arc_count = drop_parallel_arcs(first, arcs, nodes);
    map->first_arc[way] = first;
    map->arcs[way] = arcs;
    return true;
}

/* A search adds costs in 64 bits, and a path leaves each node by one arc at most. */
static pathshm_status check_total_weight(const blueprint *plan) {
    const graph *map = &plan->map;
    const uint64_t most = (UINT64_C(1) << 63) / (2 * 255);
    uint64_t total = 0;
    for (pathshm_node node = 0; node < map->facts.node_count; node++) {
        uint32_t heaviest = 0;
        for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++)
            heaviest = MAX(heaviest, (uint32_t)map->built_weights[span.next->id]);
        total += heaviest;
    }
    if (total <= most)
        return PATHSHM_OK;
    return FAIL(
        plan->error, PATHSHM_TOO_LARGE,
        "the nodes' heaviest arcs add up to %.3g, and the limit is %.3g; scale the weights down",
        (double)total * 2 / map->facts.unit, (double)most * 2 / map->facts.unit);
}

static bool is_shortcut(const graph *map, pathshm_node from, stored_arc link) {
    return map->built_weights[link.id] <
           grid_distance(map, grid_point(map, from), grid_point(map, link.node));
}

/* Until here, an arc's id holds its weight. */
static bool number_arcs(blueprint *plan) {
    graph *map = &plan->map;
    size_t count = map->facts.arc_count;
    if (memcmp(map->first_arc[FORWARD], map->first_arc[BACKWARD],
               map->facts.node_count * sizeof(uint32_t)) != 0 ||
        memcmp(map->arcs[FORWARD], map->arcs[BACKWARD], count * sizeof(stored_arc)) != 0)
        map->facts.flags |= GRAPH_DIRECTED;
    uint64_t *weights = blueprint_section(plan, SECTION_BUILT_WEIGHTS, count, sizeof *weights);
    stored_arc *out = plan->sections[SECTION_ARCS_OUT];
    for (uint32_t id = 0; weights && id < count; id++) {
        weights[id] = out[id].id;
        out[id].id = id;
    }
    for (pathshm_node node = 0; weights && node < map->facts.node_limit; node++)
        for (arc_span span = graph_has(map, node) ? graph_arcs(map, node, BACKWARD) : (arc_span){0};
             span.next != span.end; span.next++)
            ((stored_arc *)span.next)->id = graph_find_arc(map, span.next->node, node);
    return (map->built_weights = weights);
}

static void measure_arcs(graph *map) {
    graph_facts *facts = &map->facts;
    double rate = INFINITY;
    for (uint32_t node = 0; node < facts->node_limit; node++) {
        if (!graph_has(map, node))
            continue;
        for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++) {
            stored_arc arc = *span.next;
            uint32_t weight = (uint32_t)map->built_weights[arc.id];
            if (is_grid(map) && is_shortcut(map, node, arc))
                facts->cheapest_shortcut = MIN(facts->cheapest_shortcut, weight);
            double length = map->positions ? straight_distance(map, node, arc.node) : 0;
            if (length > 0)
                rate = fmin(rate, 2.0 * weight / length);
        }
    }
    /* The margin covers rounding in the distances. */
    facts->cost_per_distance = isfinite(rate) ? rate * 0.999 : 0;
}

/* Two sweeps, each over the neighbours already swept, give every open-ground distance. */
static void spread_gaps(const graph *map, uint32_t *gaps) {
    for (unsigned sweep = 0; sweep < 2; sweep++)
        for (uint32_t i = 0; i < map->facts.node_limit; i++) {
            pathshm_node cell = sweep ? map->facts.node_limit - 1 - i : i;
            point at = grid_point(map, cell);
            for (unsigned heading = sweep ? EAST : WEST, end = heading + 4; heading < end;
                 heading++) {
                point near = point_moved(at, heading, 1);
                if (grid_holds(map, near))
                    gaps[cell] = (uint32_t)MIN(gaps[cell], gaps[grid_node(map, near)] +
                                                               grid_distance(map, at, near));
            }
        }
}

static bool measure_gaps(blueprint *plan, direction way) {
    const graph *map = &plan->map;
    uint32_t *gaps =
        blueprint_section(plan, SECTION_GAP_TO_ENTRANCE + way, map->facts.node_limit, sizeof *gaps);
    if (!gaps)
        return false;
    for (uint32_t cell = 0; cell < map->facts.node_limit; cell++) {
        gaps[cell] = UINT32_MAX;
        if (!graph_has(map, cell))
            continue;
        for (arc_span span = graph_arcs(map, cell, way); span.next != span.end; span.next++)
            gaps[cell] = 0;
    }
    spread_gaps(map, gaps);
    return true;
}

pathshm_status blueprint_arcs(blueprint *plan, const pathshm_map *source) {
    graph *map = &plan->map;
    double scale = is_grid(map) ? GRID_UNIT : weight_scale(source);
    map->facts.unit = is_grid(map) ? scale : 2 * scale;
    if (source->arcs.count == 0)
        return PATHSHM_OK;
    if (is_grid(map))
        TRY(check_links(plan, source));
    if (!list_arcs(plan, source, FORWARD, scale) || !list_arcs(plan, source, BACKWARD, scale) ||
        !number_arcs(plan))
        return FAIL_MEMORY(plan->error);
    if (!is_grid(map))
        TRY(check_total_weight(plan));
    measure_arcs(map);
    if (is_grid(map) && !(measure_gaps(plan, FORWARD) && measure_gaps(plan, BACKWARD)))
        return FAIL_MEMORY(plan->error);
    return PATHSHM_OK;
}
