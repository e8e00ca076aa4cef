/* Splitting one entry. Part of each variant.
 *
 * An entry that one child accounts for is that child's, and one that crosses the cut once is two
 * children's. Otherwise an end on the boundary takes one step to an own node. Between own nodes,
 * two rows show all those that lie on a shortest path: the entry splits at one, or in a leaf walks
 * along them. */
#ifndef PATHSHM_QUERY_LOOKUP_SPLIT_H
#define PATHSHM_QUERY_LOOKUP_SPLIT_H

#include "query/lookup/guess.h"
#include "query/lookup/peel.h"

/* An end of an entry, on the boundary of the first child that could hold its first step. */
typedef struct end_in_child {
    cost_matrix block;
    const uint64_t *masks;
    uint32_t id, position;
} end_in_child;

/* An entry whose split is prepared. The arrays are for its start and its end. */
typedef struct splitting {
    piece entry;
    uint32_t link;
    const tree_region *region;
    uint32_t children[2]; /* a bit for each that has that end on its boundary */
    end_in_child ends[2]; /* in a child with both, if there is one */
} splitting;

ALWAYS_INLINE piece child_piece(const cost_matrix *child, uint32_t id, uint32_t from, uint32_t to,
                                uint32_t cost, uint32_t to_place) {
    return (piece){id, (uint16_t)(child->region->own + from), (uint16_t)(child->region->own + to),
                   cost, to_place};
}

/* Finds the same entry in a child, if one accounts for all of it. */
ALWAYS_INLINE bool descend(const unpacking *job, const splitting *task, piece *below) {
    const piece entry = task->entry;
    const end_in_child *ends = task->ends;
    uint32_t both = task->children[0] & task->children[1];
    if (!both)
        return false;
    cost_matrix child = ends->block;
    uint32_t id = ends->id, from = ends[0].position, to = ends[1].position;
    while (block_cost(&child, from, to) != entry.cost) {
        if (!(both &= both - 1))
            return false;
        id = task->region->first_child + (uint32_t)__builtin_ctz(both);
        child = block_of(job->tree, id);
        from = boundary_position(job->tree, child.region, entry.from);
        to = boundary_position(job->tree, child.region, entry.to);
    }
    *below = child_piece(&child, id, from, to, entry.cost, entry.to_place);
    return true;
}

/* An own node that both ends' lines reach for `cost` in all. Or NO_SLOT. */
ALWAYS_INLINE uint32_t find_crossing(const end_in_child ends[2], uint32_t *const *lines,
                                     uint32_t own, uint32_t cost) {
    const uint32_t *before = lines[0], *after = lines[1];
    for (uint32_t j = 0; j < own; j += VECTOR) {
        uint32_t one = lanes_at(ends[0].masks, j), other = lanes_at(ends[1].masks, j);
        uint32_t fits =
            is_equal(plus(expand(one, &before), expand(other, &after)), splat(cost)) & one & other;
        if (fits)
            return j + (uint32_t)__builtin_ctz(fits);
    }
    return NO_SLOT;
}

/* Between boundary nodes, tries two rows of the children's blocks, which saves reading a column. */
ALWAYS_INLINE bool cross_once(const unpacking *job, const splitting *task, piece halves[2]) {
    const end_in_child *ends = task->ends;
    uint32_t *const *lines = job->work->lines;
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        read_block(&ends[way].block, way, ends[way].position, ends[way].block.region->gates,
                   lines[way]);
    uint32_t own = find_crossing(ends, lines, task->region->own, task->entry.cost);
    if (own == NO_SLOT)
        return false;
    uint32_t in = position_by_mask(ends[0].masks, own), out = position_by_mask(ends[1].masks, own);
    halves[0] = child_piece(&ends[0].block, ends[0].id, ends[0].position, in, lines[0][in],
                            region_places(job->tree, task->region)[own]);
    halves[1] = child_piece(&ends[1].block, ends[1].id, out, ends[1].position, lines[1][out],
                            task->entry.to_place);
    return MAX(halves[0].cost, halves[1].cost) <= task->entry.cost;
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
    uint32_t ground = ground_of(job, job->here);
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
        for (size_t at = i; at; at--) {
            list[at] = MAX(list[at - 1], next);
            next = MIN(list[at - 1], next);
        }
        list[0] = next;
    }
    uint32_t spent = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t cost = (uint32_t)(list[i] >> 32) - spent, place = costs->places[(uint16_t)list[i]];
        unsigned heading = arc_at_cost(job, job->here, place, cost);
        if (heading == NO_HEADING)
            continue;
        if (!put_arc(job, arc_piece(heading, place, cost)))
            return false;
        spent += cost;
        entry->from = (uint16_t)list[i];
    }
    entry->cost -= spent;
    return true;
}

static bool put_free_steps(unpacking *job, const cost_matrix *costs, piece entry) {
    unpacker *work = job->work;
    if (!job->has_arcs || !split_past_free_steps(work, job->tree, job->terrain, costs, entry))
        return false;
    while (work->count)
        if (!put_entry(job, work->stack[--work->count]))
            return false;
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
               put_entry(job, (piece){entry.region, entry.from, own, cost, costs->places[own]}) &&
               put_entry(job,
                         (piece){entry.region, own, entry.to, entry.cost - cost, entry.to_place});
    }
    if (!walk_along(job, costs, list, count, &entry))
        return false;
    unsigned heading = arc_at_cost(job, job->here, entry.to_place, entry.cost);
    return heading != NO_HEADING ? put_arc(job, arc_piece(heading, entry.to_place, entry.cost))
                                 : entry.from != entry.to && put_free_steps(job, costs, entry);
}

/* Takes the step off `entry`, at its start if that is on the boundary. */
ALWAYS_INLINE bool peel(const unpacking *job, const splitting *task, const cost_matrix *costs,
                        piece *entry, piece *step) {
    direction way = entry->from >= task->region->own ? FORWARD : BACKWARD;
    uint16_t *near = way == FORWARD ? &entry->from : &entry->to;
    peeling ends = {costs, way, *near, way == FORWARD ? entry->to : entry->from,
                    .cost = entry->cost};
    if (!peel_child(job, &ends, task->children[way]) && !(job->planar && peel_step(job, &ends)) &&
        !peel_any_arc(job, &ends))
        return false;
    *step = ends.step;
    *near = (uint16_t)ends.own;
    entry->cost -= step->cost;
    entry->to_place = costs->places[entry->to];
    return entry->from != entry->to || !entry->cost;
}

ALWAYS_INLINE bool put_step(unpacking *job, piece step) {
    return step.region == NO_REGION ? put_arc(job, step) : put_entry(job, step);
}

ALWAYS_INLINE size_t guess_in_leaf(const unpacking *job, piece entry) {
    uint32_t direct = metric_cost(job->unit, job->here, entry.to_place);
    return may_be_detour(direct, entry.cost) ? guess_detour(job, entry)
                                             : guess_direct(job, entry, direct);
}

/* A leaf is split all the way at once, since its rows have been fetched. */
static bool split(unpacking *job, const splitting *task) {
    const uint32_t own = task->region->own;
    piece entry = task->entry, steps[2];
    if (descend(job, task, steps)) {
        /* It has this entry's ends and cost, for which every guess has failed. */
        const memo_slot *known = remembered(job, steps[0]);
        return known ? put_remembered(job, steps[0], known) : put_waiting(job, steps[0]);
    }
    if (MIN(entry.from, entry.to) >= own && task->children[0] && task->children[1] &&
        cross_once(job, task, steps))
        return put_entry(job, steps[0]) && put_entry(job, steps[1]);
    const cost_matrix costs = matrix_of(job->tree, entry.region);
    bool has_last_step = false, is_settled = false;
    size_t guessed = 0;
    while (!is_settled && (entry.from >= own || entry.to >= own)) {
        has_last_step = entry.from < own;
        if (!peel(job, task, &costs, &entry, &steps[has_last_step]) ||
            (!has_last_step && !put_step(job, steps[0])))
            return false;
        is_settled = entry.from == entry.to || task->region->children ||
                     (guessed = guess_in_leaf(job, entry));
    }
    bool done = entry.from == entry.to || (guessed      ? put_new_legs(job, entry, guessed)
                                           : is_settled ? put_entry(job, entry)
                                                        : split_between_own(job, &costs, entry));
    return done && (!has_last_step || put_step(job, steps[1]));
}

#endif
