/* Unpacking a whole path. Part of each variant.
 *
 * A split reads a few cache lines that are seldom cached, each found from the last. So entries are
 * split in rounds, several at a time, and each round fetches for all of them before it reads for
 * any. Those that look direct are left alone until the route reaches them, and split only if
 * blocked. */
#ifndef PATHSHM_QUERY_LOOKUP_ASSEMBLE_H
#define PATHSHM_QUERY_LOOKUP_ASSEMBLE_H

#include "query/lookup/split.h"

enum {
    SPLITS_A_ROUND = 16
};

/* The rows of the own nodes round each end of a leaf's entry. Those are few and close together. */
ALWAYS_INLINE void fetch_for_leaf(const unpacking *job, const splitting *task) {
    const cost_matrix costs = matrix_of(job->tree, task->entry.region);
    const uint32_t own = costs.region->own, ends[] = {task->entry.from, task->entry.to};
    const size_t size = coding_bytes(rows_coding(costs.form));
    for (unsigned way = FORWARD; way <= BACKWARD && size && job->planar; way++) {
        const char *rows = costs.start + costs.rows_at[way];
        for (uint64_t beside = own_beside(&costs, 0, costs.places[ends[way]]); beside;
             beside &= beside - 1) {
            size_t near = (size_t)__builtin_ctzll(beside);
            __builtin_prefetch(rows + row_index(&costs, near, 0) * size);
            __builtin_prefetch(
                rows + row_index(&costs, near, way == FORWARD ? ends[BACKWARD] : own - 1) * size);
        }
    }
}

/* Finds the ends in the children. Fetches the entry that descend() tries, or else the lines. */
ALWAYS_INLINE void fetch_for_children(const unpacking *job, splitting *task) {
    const region_tree *tree = job->tree;
    const tree_region *region = task->region;
    const uint32_t bits[] = {mask_bit(region, task->entry.from), mask_bit(region, task->entry.to)};
    const uint64_t *masks = child_masks(tree, region, region->children - 1);
    uint32_t with_start = 0, with_end = 0;
    for (uint32_t left = region->children; left; left--, masks += region->mask_stride) {
        with_start = 2 * with_start + bit_test(masks, bits[0]);
        with_end = 2 * with_end + bit_test(masks, bits[1]);
    }
    task->children[0] = with_start;
    task->children[1] = with_end;
    uint32_t both = with_start & with_end;
    for (unsigned way = FORWARD; way <= BACKWARD; way++) {
        end_in_child *end = &task->ends[way];
        if (!task->children[way])
            continue;
        uint32_t c = (uint32_t)__builtin_ctz(both ? both : task->children[way]);
        end->id = region->first_child + c;
        end->masks = child_masks(tree, region, c);
        end->position = position_by_mask(end->masks, bits[way]);
        end->block = block_of(tree, end->id);
        size_t size = coding_bytes(block_coding(end->block.form));
        if (both && way == BACKWARD)
            __builtin_prefetch(end->block.start +
                               block_index(&end->block, task->ends[0].position, end->position) *
                                   size);
        else if (!both)
            fetch_span(end->block.start + block_index(&end->block, end->position, 0) * size,
                       end->block.region->gates * size);
    }
}

static bool split_waiting(unpacking *job) {
    linked_piece *links = job->work->links;
    splitting tasks[SPLITS_A_ROUND];
    while (job->waiting) {
        size_t count = MIN(job->waiting, SPLITS_A_ROUND);
        if (job->budget < count)
            return false;
        job->budget -= count;
        job->waiting -= count;
        for (splitting *task = tasks; task < tasks + count; task++) {
            task->link = job->work->waiting[job->waiting + (size_t)(task - tasks)];
            task->entry = links[task->link].entry;
            task->region = &job->tree->regions[task->entry.region];
            task->children[0] = task->children[1] = 0;
            if (task->region->children)
                fetch_for_children(job, task);
            else
                fetch_for_leaf(job, task);
        }
        for (const splitting *task = tasks; task < tasks + count; task++) {
            job->last = task->link;
            job->here = links[task->link].from_place;
            job->is_first = true;
            if (!split(job, task))
                return false;
        }
    }
    return true;
}

/* Where several pieces in a row cost no more than the direct route, tries that for them all.
 * Returns the last of them, or NO_PIECE. */
ALWAYS_INLINE uint32_t add_several(const unpacking *job, uint32_t first, route *path) {
    const linked_piece *links = job->work->links;
    uint32_t from = links[first].from_place, cost = links[first].entry.cost, last = first;
    for (uint32_t next;
         (next = links[last].next) != NO_PIECE &&
         cost + links[next].entry.cost == metric_cost(job->unit, from, links[next].entry.to_place);
         last = next)
        cost += links[next].entry.cost;
    bool added = last != first && cost &&
                 route_add_line(path, job->terrain, planar_point(links[last].entry.to_place), cost);
    return added ? last : NO_PIECE;
}

static bool unpack_pieces(unpacker *work, const region_tree *tree, const map_terrain *terrain,
                          route *path) {
    const graph *map = tree->map;
    const linked_piece *links = work->links;
    point end = route_end(path);
    /* Each split leads to an arc within the tree's depth, so sound matrices stay under the budget.
     */
    unpacking job = {work,
                     tree,
                     terrain,
                     is_planar(map),
                     has_arcs(map),
                     is_planar(map) && map->facts.moves == 8 &&
                         map->rules.weights[1] == DIAGONAL_WEIGHT,
                     metric_scaled(metric_of(map), is_planar(map)),
                     .budget = 16 * (uint64_t)map->facts.node_count + 1024,
                     .here = (uint32_t)end.y << map->place_shift | (uint32_t)end.x};
    work->links[0].next = NO_PIECE;
    work->link_count = 1;
    while (work->count) {
        piece next = work->stack[--work->count];
        if (!put_step(&job, next))
            return false;
    }
    if (!split_waiting(&job))
        return false;
    for (uint32_t at = links[0].next; at != NO_PIECE;) {
        const piece *next = &links[at].entry;
        point to = point_at(&job, next->to_place);
        uint32_t last = at;
        if (next->region == NO_REGION && next->from != NO_SLOT) {
            if (!route_add_arc(path, terrain, to, next->from, next->cost))
                return false;
        } else if ((last = add_several(&job, at, path)) == NO_PIECE &&
                   !route_add_line(path, terrain, to, next->cost)) {
            if (next->region == NO_REGION)
                return false;
            wait_for_split(&job, at);
            if (!split_waiting(&job))
                return false;
            continue;
        }
        at = links[last == NO_PIECE ? at : last].next;
    }
    return true;
}

#endif
