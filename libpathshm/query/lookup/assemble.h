/* Unpacking a whole path. Part of each variant.
 *
 * A split reads a few cache lines that are seldom cached, each found from the last. So entries are
 * split in rounds, several at a time, and each round fetches for all of them before it reads for
 * any. */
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
    job->is_splitting = true;
    while (job->waiting) {
        uint32_t count = MIN(job->waiting, SPLITS_A_ROUND);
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
            job->may_extend = false;
            forget_heading(job);
            if (job->note_count < MOST_SPLIT_NOTES)
                job->work->notes[job->note_count++] =
                    (split_note){task->entry, task->link, links[task->link].next};
            if (!split(job, task))
                return false;
        }
    }
    return true;
}

/* Takes the next piece off the stack, and those after it while they cost no more than the direct
 * route, if that is open. */
ALWAYS_INLINE bool put_next(unpacking *job) {
    unpacker *work = job->work;
    const piece next = work->stack[--work->count];
    piece all = next;
    size_t left = work->count;
    for (; left && job->planar; left--) {
        const piece *further = &work->stack[left - 1];
        if (all.cost + (uint64_t)further->cost !=
            metric_cost(job->unit, job->here, further->to_place))
            break;
        all = line_piece(further->to_place, all.cost + further->cost);
    }
    size_t count = left != work->count ? guess_direct(job, all, all.cost) : 0;
    if (count) {
        work->count = left;
        return put_new_legs(job, all, count);
    }
    if (next.region != NO_REGION || next.from != NO_SLOT)
        return put_step(job, next);
    if (next.to_place == job->here)
        return !next.cost;
    count = find_shape(job->terrain, point_at(job, job->here), point_at(job, next.to_place),
                       next.cost, job->heading, job->new_legs);
    return count && put_new_legs(job, next, count);
}

/* Leaves the legs of every entry that was split in the memo too. */
ALWAYS_INLINE bool add_to_route(const unpacking *job, route *path) {
    linked_piece *links = job->work->links;
    entry_memo *memo = job->note_count ? job->memo : NULL;
    for (uint32_t at = links[0].next; at != NO_PIECE; at = links[at].next) {
        linked_piece *link = &links[at];
        if (!route_add_legs(path, job->terrain, link->legs, link->count))
            return false;
        if (!memo)
            continue;
        link->position = memo->head;
        if (link->is_from_split)
            memo_write(memo, link->legs, link->count);
    }
    for (uint32_t i = memo ? job->note_count : 0; i--;) {
        const split_note *note = &job->work->notes[i];
        memo_keep(memo, note->entry, links[note->first].position,
                  note->following == NO_PIECE ? memo->head : links[note->following].position);
    }
    path->cost += job->cost;
    return true;
}

static bool unpack_pieces(unpacker *work, entry_memo *memo, const region_tree *tree,
                          const map_terrain *terrain, route *path) {
    const graph *map = tree->map;
    /* Each split leads to an arc within the tree's depth, so sound matrices stay under the budget.
     */
    unpacking job = {work,
                     memo,
                     tree,
                     terrain,
                     is_planar(map),
                     has_arcs(map),
                     is_planar(map) && map->facts.moves == 8 &&
                         map->rules.weights[1] == DIAGONAL_WEIGHT,
                     metric_scaled(metric_of(map), is_planar(map)),
                     .link_count = 1,
                     .new_legs = work->legs,
                     .budget = 16 * (uint64_t)map->facts.node_count + 1024,
                     .here = point_place(map, route_end(path)),
                     .heading = path->runs[path->count - 1].heading};
    work->links[0].next = NO_PIECE;
    while (work->count)
        if (!put_next(&job))
            return false;
    return split_waiting(&job) && add_to_route(&job, path);
}

#endif
