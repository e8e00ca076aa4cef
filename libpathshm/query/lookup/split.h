/* Splitting entries until they are arcs or direct routes. Part of each variant.
 *
 * An entry that one child accounts for is that child's. Otherwise an end on the boundary takes one
 * step to an own node, through a child or over an arc. Between own nodes, two rows show all those
 * that lie on a shortest path: the entry splits at one, or in a leaf walks along them. */
#ifndef PATHSHM_QUERY_LOOKUP_SPLIT_H
#define PATHSHM_QUERY_LOOKUP_SPLIT_H

#include "matrix/kernel/decode.h"
#include "query/lookup/variants.h"

typedef struct unpacking {
    unpacker *work;
    const region_tree *tree;
    const map_terrain *terrain;
    route *path;
    uint32_t here; /* the place where the route ends */
    bool planar, has_arcs;
    metric unit; /* of no weight unless the map is planar */
} unpacking;

#define NO_HEADING (JUMP + 1)

ALWAYS_INLINE point planar_point(uint32_t place) {
    return (point){(uint16_t)place, (int32_t)(place >> 16)};
}

ALWAYS_INLINE point point_at(const unpacking *job, uint32_t place) {
    return job->planar ? planar_point(place) : place_point(job->tree->map, place);
}

/* The heading of the live step between two places of a planar map that has that cost. */
ALWAYS_INLINE unsigned step_at_cost(const unpacking *job, uint32_t from, uint32_t to,
                                    uint32_t cost) {
    const graph *map = job->tree->map;
    point tail = planar_point(from), head = planar_point(to);
    if ((uint32_t)(head.x - tail.x + 1) > 2 || (uint32_t)(head.y - tail.y + 1) > 2 || from == to)
        return NO_HEADING;
    unsigned heading = heading_of(head.x - tail.x, head.y - tail.y);
    pathshm_node node = grid_node(map, tail);
    uint8_t one = ground_at(job->terrain, node),
            other = ground_at(job->terrain, grid_node(map, head));
    bool fits = step_cost(map, heading, one, other) == cost && one && other &&
                rules_allow(&map->rules, heading) && step_is_clear(job->terrain, node, heading);
    return fits ? heading : NO_HEADING;
}

static unsigned any_arc_at_cost(const unpacking *job, uint32_t from, uint32_t to, uint32_t cost) {
    const graph *map = job->tree->map;
    pathshm_node head = place_node(map, to);
    arc_walk walk;
    for (arcs_begin(&walk, job->terrain, place_node(map, from), FORWARD); arcs_next(&walk);)
        if (walk.node == head && walk.cost == cost)
            return walk.heading;
    return NO_HEADING;
}

ALWAYS_INLINE unsigned arc_at_cost(const unpacking *job, uint32_t from, uint32_t to,
                                   uint32_t cost) {
    unsigned heading = job->planar ? step_at_cost(job, from, to, cost) : NO_HEADING;
    return heading == NO_HEADING && (job->has_arcs || !job->planar)
               ? any_arc_at_cost(job, from, to, cost)
               : heading;
}

ALWAYS_INLINE bool add_arc(unpacking *job, uint32_t to, unsigned heading, uint32_t cost) {
    job->here = to;
    return route_add_arc(job->path, job->terrain, point_at(job, to), heading, cost);
}

ALWAYS_INLINE uint32_t ground_here(const unpacking *job) {
    return ground_at(job->terrain, grid_node(job->tree->map, planar_point(job->here)));
}

/* Extends the route by one step or by the direct route, if that is live and costs just so much. */
ALWAYS_INLINE bool add_directly(unpacking *job, uint32_t to, uint32_t cost) {
    if (job->planar) {
        unsigned heading = step_at_cost(job, job->here, to, cost);
        if (heading != NO_HEADING)
            return add_arc(job, to, heading, cost);
        uint32_t direct = metric_cost(job->unit, job->here, to);
        if (cost != direct && (cost < 2 * direct || cost != direct * ground_here(job)))
            return false;
    }
    if (!is_grid(job->tree->map) ||
        !route_add_line(job->path, job->terrain, point_at(job, to), cost))
        return false;
    job->here = to;
    return true;
}

/* Replaces the entry by a child's, if one accounts for all of it. */
ALWAYS_INLINE bool descend(const unpacking *job, const tree_region *region, piece *entry) {
    const region_tree *tree = job->tree;
    const uint32_t from_bit = mask_bit(region, entry->from), to_bit = mask_bit(region, entry->to);
    uint32_t sharing = 0;
    for (uint32_t c = 0; c < region->children; c++) {
        const uint64_t *masks = region_masks(tree, &tree->regions[region->first_child + c]);
        sharing |= (uint32_t)(bit_test(masks, from_bit) & bit_test(masks, to_bit)) << c;
    }
    for (; sharing; sharing &= sharing - 1) {
        uint32_t id = region->first_child + (uint32_t)__builtin_ctz(sharing);
        const cost_matrix child = matrix_of(tree, id);
        uint32_t from = position_at_bit(tree, child.region, from_bit),
                 to = position_at_bit(tree, child.region, to_bit);
        if (block_cost(&child, from, to) != entry->cost)
            continue;
        entry->region = id;
        entry->from = (uint16_t)(child.region->own + from);
        entry->to = (uint16_t)(child.region->own + to);
        return true;
    }
    return false;
}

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

ALWAYS_INLINE bool peel_child(const unpacking *job, peeling *ends) {
    const region_tree *tree = job->tree;
    const tree_region *region = ends->costs->region;
    const coding code = rows_coding(ends->costs->form);
    uint32_t *line = job->work->lines[0];
    for (uint32_t id = region->first_child, bit = mask_bit(region, ends->near);
         id < region->first_child + region->children; id++) {
        const uint64_t *mask = region_masks(tree, &tree->regions[id]);
        if (!bit_test(mask, bit))
            continue;
        const cost_matrix child = matrix_of(tree, id);
        uint32_t near = position_at_bit(tree, child.region, bit);
        read_block(&child, ends->way, near, child.region->gates, line);
        ends->own = ends->far < region->own
                        ? WITH_CODING(code, fit_to_row, ends, mask, line)
                        : WITH_CODING(code, fit_to_column, job, ends, mask, line);
        if (ends->own == NO_SLOT)
            continue;
        uint32_t gate = position_at_bit(tree, child.region, ends->own), first = child.region->own;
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
    ends->step = (piece){NO_REGION, (uint16_t)heading, 0, cost,
                         ends->costs->places[ends->way == FORWARD ? own : ends->near]};
    return cost <= ends->cost;
}

ALWAYS_INLINE bool peel_step(const unpacking *job, peeling *ends) {
    const uint32_t *places = ends->costs->places, near = places[ends->near],
                   count = ends->costs->region->own;
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t beside = 0;
        for (uint32_t j = first; j < MIN(count, first + 64); j += VECTOR)
            beside |= (uint64_t)(is_near(load(places + j), near) & first_lanes(count - j))
                      << j % 64;
        for (; beside; beside &= beside - 1) {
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

static bool peel_any_arc(const unpacking *job, peeling *ends) {
    const region_tree *tree = job->tree;
    const tree_region *region = ends->costs->region;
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

/* The own nodes strictly between an entry's ends by cost, each with its cost from the start above
 * its slot. Returns their number. */
ALWAYS_INLINE size_t list_between(const coding code, const cost_matrix *costs, piece entry,
                                  uint64_t *list) {
    const char *from_start = costs->start + costs->rows_at[FORWARD],
               *to_goal = costs->start + costs->rows_at[BACKWARD];
    const size_t first = row_index(costs, entry.from, 0), last = row_index(costs, entry.to, 0),
                 own = costs->region->own;
    const metric ground = coding_metric(costs, code);
    size_t count = 0;
    for (size_t j = 0; j < own; j += VECTOR) {
        vector places = load(costs->places + j);
        vector before = decode_codes(code, load_as(code, from_start, first + j), ground,
                                     splat(costs->places[entry.from]), places);
        vector after = decode_codes(code, load_as(code, to_goal, last + j), ground,
                                    splat(entry.to_place), places);
        uint32_t lanes = is_equal(plus(before, after), splat(entry.cost)) &
                         is_less(splat(0), lesser(before, after)) & first_lanes(own - j);
        uint32_t spent[VECTOR];
        store(spent, before);
        for (; lanes; lanes &= lanes - 1) {
            size_t lane = (size_t)__builtin_ctz(lanes);
            list[count++] = (uint64_t)spent[lane] << 32 | (j + lane);
        }
    }
    return count;
}

/* The last of the list that the direct route would reach at its cost in several steps, or 0. */
ALWAYS_INLINE uint64_t farthest_in_line(const unpacking *job, const cost_matrix *costs,
                                        const uint64_t *list, size_t count) {
    uint32_t ground = ground_here(job);
    uint64_t farthest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t direct = metric_cost(job->unit, job->here, costs->places[(uint16_t)list[i]]);
        uint64_t fits = (direct * ground == list[i] >> 32) & (direct >= 2 * GRID_UNIT);
        farthest = MAX(farthest, -fits & list[i]);
    }
    return farthest;
}

/* Each node on a shortest path has an arc to a later one, so one pass in order of cost finds a way,
 * unless that arc is free. Leaves what remains in `entry`. */
ALWAYS_INLINE bool walk_along(unpacking *job, const cost_matrix *costs, uint64_t *list,
                              size_t count, piece *entry) {
    for (size_t i = 1; i < count; i++) {
        uint64_t next = list[i];
        size_t at = i;
        for (; at && list[at - 1] > next; at--)
            list[at] = list[at - 1];
        list[at] = next;
    }
    uint32_t spent = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t cost = (uint32_t)(list[i] >> 32) - spent, place = costs->places[(uint16_t)list[i]];
        unsigned heading = arc_at_cost(job, job->here, place, cost);
        if (heading == NO_HEADING)
            continue;
        if (!add_arc(job, place, heading, cost))
            return false;
        spent += cost;
        entry->from = (uint16_t)list[i];
    }
    entry->cost -= spent;
    return true;
}

ALWAYS_INLINE bool split_between_own(unpacking *job, const cost_matrix *costs, piece entry) {
    uint64_t *list = job->work->order;
    size_t count = WITH_CODING(rows_coding(costs->form), list_between, costs, entry, list);
    uint64_t middle = job->planar ? farthest_in_line(job, costs, list, count) : 0;
    if (!middle && count && costs->region->children)
        middle = list[count / 2];
    if (middle) {
        uint16_t own = (uint16_t)middle;
        uint32_t cost = (uint32_t)(middle >> 32);
        return own != entry.from && own != entry.to &&
               unpacker_add(job->work, (piece){entry.region, own, entry.to, entry.cost - cost,
                                               entry.to_place}) &&
               unpacker_add(job->work,
                            (piece){entry.region, entry.from, own, cost, costs->places[own]});
    }
    if (!walk_along(job, costs, list, count, &entry))
        return false;
    unsigned heading = arc_at_cost(job, job->here, entry.to_place, entry.cost);
    if (heading != NO_HEADING)
        return add_arc(job, entry.to_place, heading, entry.cost);
    return job->has_arcs && split_past_free_steps(job->work, job->tree, job->terrain, costs, entry);
}

static bool split(unpacking *job, piece entry) {
    const region_tree *tree = job->tree;
    while (descend(job, &tree->regions[entry.region], &entry)) {
    }
    const cost_matrix costs = matrix_of(tree, entry.region);
    const uint32_t own = costs.region->own;
    while (entry.from >= own || entry.to >= own) {
        bool forward = entry.from >= own;
        peeling ends = {&costs, forward ? FORWARD : BACKWARD, forward ? entry.from : entry.to,
                        forward ? entry.to : entry.from, .cost = entry.cost};
        if (!peel_child(job, &ends) && !(job->planar && peel_step(job, &ends)) &&
            !peel_any_arc(job, &ends))
            return false;
        entry.cost -= ends.step.cost;
        *(forward ? &entry.from : &entry.to) = (uint16_t)ends.own;
        entry.to_place = costs.places[entry.to];
        if (entry.from == entry.to)
            return !entry.cost && unpacker_add(job->work, ends.step);
        if (ends.step.region != NO_REGION)
            return unpacker_add(job->work, forward ? entry : ends.step) &&
                   unpacker_add(job->work, forward ? ends.step : entry);
        if (!(forward ? add_arc(job, ends.step.to_place, ends.step.from, ends.step.cost)
                      : unpacker_add(job->work, ends.step)))
            return false;
        if (costs.region->children)
            return unpacker_add(job->work, entry);
        if (add_directly(job, entry.to_place, entry.cost))
            return true;
    }
    return split_between_own(job, &costs, entry);
}

/* Where several pieces in a row cost no more than the direct route, tries that for them all. */
ALWAYS_INLINE bool add_several(unpacking *job) {
    unpacker *work = job->work;
    size_t left = work->count;
    uint32_t cost = 0;
    while (left && cost + work->stack[left - 1].cost ==
                       metric_cost(job->unit, job->here, work->stack[left - 1].to_place))
        cost += work->stack[--left].cost;
    if (left + 2 > work->count || !cost || !add_directly(job, work->stack[left].to_place, cost))
        return false;
    work->count = left;
    return true;
}

static bool unpack_pieces(unpacker *work, const region_tree *tree, const map_terrain *terrain,
                          route *path) {
    const graph *map = tree->map;
    point end = route_end(path);
    unpacking job = {work,
                     tree,
                     terrain,
                     path,
                     (uint32_t)end.y << map->place_shift | (uint32_t)end.x,
                     is_planar(map),
                     has_arcs(map),
                     metric_scaled(metric_of(map), is_planar(map))};
    /* Each split leads to an arc within the tree's depth, so sound matrices stay well under this.
     */
    for (uint64_t budget = 16 * (uint64_t)map->facts.node_count + 1024; work->count; budget--) {
        if (!budget)
            return false;
        if (add_several(&job))
            continue;
        piece next = work->stack[--work->count];
        bool added = next.region == NO_REGION && next.from != NO_SLOT
                         ? add_arc(&job, next.to_place, next.from, next.cost)
                         : add_directly(&job, next.to_place, next.cost) ||
                               (next.region != NO_REGION && split(&job, next));
        if (!added)
            return false;
    }
    return true;
}

#endif
