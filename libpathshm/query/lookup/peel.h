/* Taking one step off an entry whose end is on the boundary, through a child or over an arc. Part
 * of each variant. */
#ifndef PATHSHM_QUERY_LOOKUP_PEEL_H
#define PATHSHM_QUERY_LOOKUP_PEEL_H

#include "query/lookup/pieces.h"

/* The step between an entry's near end, which is on the boundary, and an own node. The near end is
 * the start if `way` is FORWARD. */
typedef struct peeling {
    const cost_matrix *costs;
    direction way;
    uint32_t near, far, cost;
    uint32_t own; /* these two are the result */
    piece step;
} peeling;

ALWAYS_INLINE uint32_t rest_from(const peeling *ends, uint32_t own) {
    return ends->far < ends->costs->region->own
               ? row_entry(ends->costs, reversed(ends->way), ends->far, own)
               : row_entry(ends->costs, ends->way, own, ends->far);
}

/* Of the own nodes that a child's `line` leads to, the costliest that fits, since it leaves least
 * to do. The far end is an own node, so the rest is a row. */
ALWAYS_INLINE uint32_t fit_to_row(const coding code, const peeling *ends, const uint64_t *mask,
                                  const uint32_t *line) {
    const cost_matrix *costs = ends->costs;
    const char *codes = costs->start + costs->rows_at[reversed(ends->way)];
    const size_t row = row_index(costs, ends->far, 0);
    const metric ground = coding_metric(costs, code);
    uint32_t best = NO_SLOT, least = UNREACHED;
    for (uint32_t j = 0; j < costs->region->own; j += VECTOR) {
        uint32_t gates = lanes_at(mask, j);
        vector rest = decode_codes(code, load_as(code, codes, row + j), ground,
                                   splat(costs->places[ends->far]), load(costs->places + j));
        uint32_t fits = is_equal(plus(expand(gates, &line), rest), splat(ends->cost)) & gates;
        if (!fits || !(fits &= is_less(rest, splat(least))))
            continue;
        least = least_lane(choose(fits, rest, splat(UNREACHED)));
        best = j + (uint32_t)__builtin_ctz((is_equal(rest, splat(least)) & fits) | 1u << VECTOR);
        best = best < j + VECTOR ? best : NO_SLOT;
    }
    return best;
}

/* The same where the rest is a column, of which it reads only what the metric leaves possible. */
ALWAYS_INLINE uint32_t fit_to_column(const coding code, const unpacking *job, const peeling *ends,
                                     const uint64_t *mask, const uint32_t *line) {
    const cost_matrix *costs = ends->costs;
    const char *column = costs->start + costs->rows_at[ends->way] +
                         row_index(costs, 0, ends->far) * coding_bytes(code);
    const uint32_t *far = costs->places + ends->far;
    const metric ground = coding_metric(costs, code);
    const metric least = code == CODING_FORMULA ? ground : metric_scaled(job->unit, !job->has_arcs);
    for (uint32_t j = 0; j < costs->region->own; j += VECTOR) {
        uint32_t gates = lanes_at(mask, j), steps[VECTOR];
        store(steps, expand(gates, &line));
        vector bounds =
            plus(load(steps), metric_costs(least, splat(*far), load(costs->places + j)));
        for (gates &= is_less(bounds, splat(ends->cost + 1)); gates; gates &= gates - 1) {
            uint32_t own = j + (uint32_t)__builtin_ctz(gates);
            uint32_t rest = decode_entry(code, column, (size_t)own * costs->boundary_stride, ground,
                                         costs->places + own, far);
            if (steps[own - j] + rest == ends->cost)
                return own;
        }
    }
    return NO_SLOT;
}

/* `children` are those that have the near end on their boundary. */
ALWAYS_INLINE bool peel_child(const unpacking *job, peeling *ends, uint32_t children) {
    const region_tree *tree = job->tree;
    const tree_region *region = ends->costs->region;
    const coding code = rows_coding(ends->costs->form);
    uint32_t *line = job->work->lines[0];
    for (uint32_t bit = mask_bit(region, ends->near); children; children &= children - 1) {
        uint32_t c = (uint32_t)__builtin_ctz(children), id = region->first_child + c;
        const uint64_t *mask = child_masks(tree, region, c);
        const cost_matrix child = block_of(tree, id);
        uint32_t near = position_by_mask(mask, bit);
        read_block(&child, ends->way, near, child.region->gates, line);
        ends->own = ends->far < region->own
                        ? WITH_CODING(code, fit_to_row, ends, mask, line)
                        : WITH_CODING(code, fit_to_column, job, ends, mask, line);
        if (ends->own == NO_SLOT)
            continue;
        uint32_t gate = position_by_mask(mask, ends->own), first = child.region->own;
        bool forward = ends->way == FORWARD;
        ends->step = (piece){id, (uint16_t)(first + (forward ? near : gate)),
                             (uint16_t)(first + (forward ? gate : near)), line[gate],
                             ends->costs->places[forward ? ends->own : ends->near]};
        return line[gate] <= ends->cost;
    }
    return false;
}

/* `heading` is that of the arc as the path takes it. */
ALWAYS_INLINE bool peeled_arc(peeling *ends, uint32_t own, unsigned heading, uint32_t cost) {
    ends->own = own;
    ends->step =
        arc_piece(heading, ends->costs->places[ends->way == FORWARD ? own : ends->near], cost);
    return cost <= ends->cost;
}

/* Of the 64 own nodes from `first`, those round a place. */
ALWAYS_INLINE uint64_t own_beside(const cost_matrix *costs, uint32_t first, uint32_t place) {
    uint32_t count = MIN(costs->region->own - first, 64);
    uint64_t beside = 0;
    for (uint32_t j = 0; j < count; j += VECTOR)
        beside |= (uint64_t)is_near(load(costs->places + first + j), place) << j;
    return count ? beside & UINT64_MAX >> (64 - count) : 0;
}

ALWAYS_INLINE bool peel_step(const unpacking *job, peeling *ends) {
    const uint32_t *places = ends->costs->places, near = places[ends->near],
                   count = ends->costs->region->own;
    for (uint32_t first = 0; first < count; first += 64) {
        for (uint64_t beside = own_beside(ends->costs, first, near); beside; beside &= beside - 1) {
            uint32_t own = first + (uint32_t)__builtin_ctzll(beside),
                     cost = ends->cost - rest_from(ends, own);
            unsigned heading = ends->way == FORWARD ? step_at_cost(job, near, places[own], cost)
                                                    : step_at_cost(job, places[own], near, cost);
            if (heading != NO_HEADING)
                return peeled_arc(ends, own, heading, cost);
        }
    }
    return false;
}

/* A mesh computes its arcs, so only one that fits the cost is asked whether it exists. */
static bool peel_mesh_arc(const unpacking *job, peeling *ends) {
    const region_tree *tree = job->tree;
    const navmesh *mesh = tree->map->mesh;
    const uint32_t id = region_id(tree, ends->costs->region);
    const pathshm_node near = region_node(tree, ends->costs->region, ends->near);
    const mesh_point *origin = point_of(mesh, near);
    for (unsigned i = 0; i < 2; i++) {
        uint32_t face = portal_at(mesh, origin->portal)->faces[i];
        uint64_t ground = ground_at(job->terrain, face);
        for (point_walk walk = face_points(mesh, face); next_point(mesh, &walk);) {
            uint32_t own = own_slot(tree, id, walk.node);
            if (own == NO_SLOT)
                continue;
            uint64_t cost = ground * (points_apart(origin, point_of(mesh, walk.node)) + 1);
            if (cost + rest_from(ends, own) == ends->cost &&
                cost == (ends->way == FORWARD ? mesh_arc_cost(job->terrain, near, walk.node)
                                              : mesh_arc_cost(job->terrain, walk.node, near)))
                return peeled_arc(ends, own, JUMP, (uint32_t)cost);
        }
    }
    return false;
}

static bool peel_any_arc(const unpacking *job, peeling *ends) {
    const region_tree *tree = job->tree;
    const tree_region *region = ends->costs->region;
    if (tree->map->mesh)
        return peel_mesh_arc(job, ends);
    arc_walk walk;
    for (arcs_begin(&walk, job->terrain, region_node(tree, region, ends->near), ends->way);
         arcs_next(&walk);) {
        uint32_t own = own_slot(tree, region_id(tree, region), walk.node);
        if (own != NO_SLOT && walk.cost + rest_from(ends, own) == ends->cost)
            return peeled_arc(ends, own,
                              ends->way == FORWARD || walk.heading == JUMP ? walk.heading
                                                                           : opposite(walk.heading),
                              (uint32_t)walk.cost);
    }
    return false;
}

#endif
