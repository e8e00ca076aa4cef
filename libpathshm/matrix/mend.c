/* The matrix-expanding search with many goals at once, and so with no heuristic.
 *
 * The costs from one source to the own nodes are a shortest-path problem over the region's steps.
 * A costlier step makes suspect each entry that it accounted for exactly. Suspects are judged in
 * order of cost: one that a cheaper valid entry plus a step still explains stands, and the others
 * are lost and make suspects of the entries beyond them. The lost entries, and those that a cheaper
 * step improves, are then searched again from the valid ones. Since that search relaxes every step
 * from each entry that it changes, one pass serves a batch of costlier and cheaper steps together.
 *
 * An entry of the block is a direct step, or the sum of two costs to an own node. It is recomputed
 * only if a cost that accounted for it rose, or one that fell beats it. */
#include "matrix/mend.h"

#include "base/bits.h"
#include "matrix/steps.h"

#include <string.h>

/* About what follows from each marked entry, to give up before the work rather than during it. */
enum {
    EFFORT_PER_MARK = 250
};

/* The costs from (FORWARD) or to (BACKWARD) every source. Rows are made when first needed. */
typedef struct side {
    uint64_t *suspects, *offers; /* for each source, a set of own nodes */
    uint64_t *sources;           /* those that have any */
    uint32_t *steps;             /* for each own node, its steps to the own nodes */
    uint32_t *costs;             /* for each source, its costs to the own nodes, as mended so far */
    uint32_t *rows;              /* the matrix's rows in this direction, as mended so far */
    uint64_t *have_steps, *have_costs, *have_row;
} side;

typedef struct mender {
    const region_tree *tree;
    const map_terrain *terrain;
    const kernel_ops *kernel;
    uint32_t id;
    const tree_region *region;
    size_t own, width, stride, own_words, width_words;
    bool directed;
    side sides[2];
    uint64_t *suspects_by_own, *offers_by_own; /* for each own node, a set of sources */
    uint64_t *judged, *pending, *marks, *rechecked;
    uint32_t *old_costs, *first_steps, *line;
    int64_t budget, marked;
    mending *result;
} mender;

static side *side_of(mender *job, direction way) {
    return &job->sides[job->directed ? way : FORWARD];
}

static void spend(mender *job, size_t entries) {
    job->budget -= (int64_t)(16 + entries / 6);
}

static void find_steps(mender *job, size_t at, direction way, uint32_t *steps) {
    fill_unreached(steps, job->own);
    add_child_steps(job->tree, job->region, (uint32_t)at, way, steps, job->line);
    add_arc_steps(job->tree, job->terrain, job->id, (uint32_t)at, way, steps, 1,
                  (uint32_t)job->own);
    job->budget -= (int64_t)(100 + 2 * job->own);
}

static const uint32_t *steps_of(mender *job, size_t own, direction way) {
    side *half = side_of(job, way);
    uint32_t *steps = half->steps + own * job->stride;
    if (bit_claim(half->have_steps, own))
        find_steps(job, own, way, steps);
    return steps;
}

static uint32_t *costs_of(mender *job, size_t source, direction way) {
    side *half = side_of(job, way);
    uint32_t *costs = half->costs + source * job->stride;
    if (!bit_claim(half->have_costs, source))
        return costs;
    size_t own = job->own, width = job->width;
    if (source < own) {
        memcpy(costs, own_rows(job->tree, job->region, way) + source * width, own * sizeof *costs);
    } else {
        const uint32_t *column = own_rows(job->tree, job->region, reversed(way)) + source;
        for (size_t row = 0; row < own; row++)
            costs[row] = column[row * width];
    }
    job->budget -= (int64_t)own;
    return costs;
}

static uint32_t *mended_row(mender *job, size_t own, direction way) {
    side *half = side_of(job, way);
    uint32_t *row = half->rows + own * job->width;
    if (bit_claim(half->have_row, own))
        memcpy(row, own_rows(job->tree, job->region, way) + own * job->width,
               job->width * sizeof *row);
    return row;
}

/* ---- Costs to own nodes */

static void mark_step(mender *job, direction way, size_t from, size_t to,
                      const step_change *change) {
    if (to >= job->own)
        return;
    const uint32_t *rows = own_rows(job->tree, job->region, reversed(way));
    const uint32_t *to_costs = rows + to * job->width;
    bool costlier = change->after > change->before;
    if (costlier ? change->before != to_costs[from] : change->after >= to_costs[from])
        return;
    uint64_t *sources =
        (costlier ? job->suspects_by_own : job->offers_by_own) + to * job->width_words;
    if (from >= job->own) {
        bit_set(sources, from);
        return;
    }
    spend(job, job->width);
    if (costlier)
        job->kernel->mark_equal(sources, rows + from * job->width, change->before, to_costs,
                                job->width);
    else
        job->kernel->mark_less(sources, rows + from * job->width, change->after, to_costs,
                               job->width);
}

static void regroup_by_source(mender *job, uint64_t *by_own, uint64_t *by_source,
                              uint64_t *sources) {
    for (size_t own = 0; own < job->own; own++) {
        uint64_t *marked = by_own + own * job->width_words;
        FOR_EACH_BIT(source, marked, job->width_words) {
            bit_set(by_source + source * job->own_words, own);
            job->marked++;
        }
        for (size_t word = 0; word < job->width_words; word++) {
            sources[word] |= marked[word];
            marked[word] = 0;
        }
    }
}

static void mark_changes(mender *job, direction way, const change_list *changes) {
    for (size_t i = 0; i < changes->count && job->budget > 0; i++) {
        const step_change *change = &changes->items[i];
        if (way == FORWARD)
            mark_step(job, way, change->from, change->to, change);
        if (way == BACKWARD || !job->directed)
            mark_step(job, way, change->to, change->from, change);
    }
    side *half = side_of(job, way);
    regroup_by_source(job, job->suspects_by_own, half->suspects, half->sources);
    regroup_by_source(job, job->offers_by_own, half->offers, half->sources);
}

/* Removes and returns the cheapest member, or returns NO_SLOT. */
static size_t take_cheapest(mender *job, uint64_t *set, const uint32_t *costs) {
    uint64_t least = UINT64_MAX;
    int64_t members = 0;
    FOR_EACH_BIT(own, set, job->own_words) {
        least = MIN(least, (uint64_t)costs[own] << 16 | own);
        members++;
    }
    job->budget -= 2 * members;
    if (members)
        bit_clear(set, (uint16_t)least);
    return (uint16_t)least;
}

typedef struct search {
    size_t source;
    direction way;
    uint32_t *costs;
    const uint32_t *first_steps; /* NULL until needed */
} search;

static uint32_t first_step(mender *job, search *from, size_t own) {
    if (from->source < job->own)
        return steps_of(job, from->source, from->way)[own];
    if (!from->first_steps) {
        find_steps(job, from->source, from->way, job->first_steps);
        from->first_steps = job->first_steps;
    }
    return from->first_steps[own];
}

/* Adds the lost entries to job->pending. Only a step of positive cost can explain an entry, or two
 * nodes joined at no cost would vouch for each other. */
static void judge_suspects(mender *job, search *from, uint64_t *suspects) {
    const uint32_t *closed = own_rows(job->tree, job->region, from->way), *old = job->old_costs;
    memset(job->judged, 0, job->own_words * sizeof *job->judged);
    for (size_t own; (own = take_cheapest(job, suspects, old)) != NO_SLOT;) {
        bit_set(job->judged, own);
        spend(job, job->own);
        const uint32_t *steps_in = steps_of(job, own, reversed(from->way));
        if (own == from->source ||
            job->kernel->explains(from->costs, steps_in, job->own, old[own]) ||
            first_step(job, from, own) <= old[own])
            continue;
        from->costs[own] = UNREACHED;
        bit_set(job->pending, own);
        job->kernel->mark_equal(suspects, closed + own * job->width, old[own], old, job->own);
        for (size_t word = 0; word < job->own_words; word++)
            suspects[word] &= ~job->judged[word];
    }
}

static bool record_entry(mender *job, const search *from, size_t own) {
    uint32_t before = job->old_costs[own], after = from->costs[own];
    direction rows = reversed(from->way);
    mended_row(job, own, rows)[from->source] = after;
    size_t at = rows_offset(job->tree, job->region, rows) + own * job->width + from->source;
    size_t copy = neighbours_offset(job->tree, job->region, rows) + own;
    if (job->region->children && from->source == own + 1 && from->source < job->own &&
        !ARRAY_PUSH(job->result->writes, (entry_write){copy, after}))
        return false;
    moved_entry moved = {(uint16_t)(from->source - job->own), (uint16_t)own, before, after,
                         from->way};
    return ARRAY_PUSH(job->result->writes, (entry_write){at, after}) &&
           (from->source < job->own || ARRAY_PUSH(job->result->moved, moved));
}

static bool search_pending(mender *job, search *from) {
    uint32_t *costs = from->costs;
    FOR_EACH_BIT(own, job->pending, job->own_words) {
        const uint32_t *steps_in = steps_of(job, own, reversed(from->way));
        uint32_t through = job->kernel->least_sum(costs, steps_in, job->own);
        uint32_t direct = first_step(job, from, own);
        costs[own] = MIN(costs[own], MIN(through, direct));
    }
    for (size_t own; (own = take_cheapest(job, job->pending, costs)) != NO_SLOT;) {
        job->result->searched++;
        if (costs[own] != job->old_costs[own] && !record_entry(job, from, own))
            return false;
        seed here = {0, costs[own]};
        const uint32_t *steps = steps_of(job, own, from->way);
        job->kernel->mark_less(job->pending, steps, here.cost, costs, job->own);
        job->kernel->relax(costs, job->own, steps, 0, &here, 1);
        job->budget -= (int64_t)(60 + job->own / 2);
    }
    return true;
}

static bool mend_side(mender *job, direction way, const change_list *changes) {
    mark_changes(job, way, changes);
    if (job->marked * EFFORT_PER_MARK > job->budget)
        return false;
    side *half = side_of(job, way);
    FOR_EACH_BIT(source, half->sources, job->width_words) {
        if (job->budget <= 0)
            return false;
        search from = {source, way, costs_of(job, source, way), NULL};
        memcpy(job->old_costs, from.costs, job->own * sizeof *from.costs);
        memcpy(job->pending, half->offers + source * job->own_words,
               job->own_words * sizeof *job->pending);
        judge_suspects(job, &from, half->suspects + source * job->own_words);
        if (!search_pending(job, &from))
            return false;
    }
    return job->budget > 0;
}

/* ---- The block */

static bool recheck_pair(mender *job, size_t a, size_t b) {
    size_t from = job->directed ? a : MAX(a, b), to = job->directed ? b : MIN(a, b), own = job->own;
    if (from == to || !bit_claim(job->rechecked, from * job->region->boundary + to))
        return true;
    job->result->searched++;
    job->budget -= (int64_t)(40 + own / 6);
    uint32_t through = job->kernel->least_sum(costs_of(job, own + from, FORWARD),
                                              costs_of(job, own + to, BACKWARD), own);
    size_t at = block_entry_offset(job->tree, job->region, from, to);
    uint32_t before = region_matrix(job->tree, job->region)[at];
    uint32_t direct =
        boundary_step(job->tree, job->region, (uint32_t)(own + from), (uint32_t)(own + to));
    uint32_t after = MIN(through, direct);
    const uint16_t *slots = slots_in_parent(job->tree, job->region);
    return after == before ||
           (ARRAY_PUSH(job->result->writes, (entry_write){at, after}) &&
            ARRAY_PUSH(job->result->upward, (step_change){slots[from], slots[to], before, after}));
}

/* Marks the boundary positions whose entry with moved->position may have changed. */
static void mark_moved(mender *job, const moved_entry *moved, const uint32_t *line) {
    size_t boundary = job->region->boundary;
    spend(job, boundary);
    if (moved->after > moved->before) {
        const uint32_t *old =
            own_rows(job->tree, job->region, moved->way) + moved->own * job->width;
        job->kernel->mark_equal(job->marks, old + job->own, moved->before, line, boundary);
    } else {
        const uint32_t *mended = mended_row(job, moved->own, moved->way);
        job->kernel->mark_less(job->marks, mended + job->own, moved->after, line, boundary);
    }
}

static bool mend_block_by_moves(mender *job) {
    size_t boundary = job->region->boundary, words = bit_words(boundary);
    const moved_entry *moved = job->result->moved.items;
    for (size_t next = 0, count = job->result->moved.count; next < count;) {
        size_t position = moved[next].position;
        direction way = moved[next].way;
        const uint32_t *line =
            block_line(job->tree, job->region, position, way, boundary, job->line);
        job->budget -= (int64_t)boundary;
        memset(job->marks, 0, words * sizeof *job->marks);
        for (; next < count && moved[next].position == position && moved[next].way == way; next++)
            mark_moved(job, &moved[next], line);
        FOR_EACH_BIT(other, job->marks, words) {
            if (!(way == FORWARD ? recheck_pair(job, position, other)
                                 : recheck_pair(job, other, position)))
                return false;
        }
        if (job->budget <= 0)
            return false;
    }
    return true;
}

static bool mend_block_by_steps(mender *job, const change_list *changes) {
    for (size_t i = 0; i < changes->count; i++) {
        const step_change *change = &changes->items[i];
        if (change->from < job->own || change->to < job->own)
            continue;
        size_t from = change->from - job->own, to = change->to - job->own;
        uint32_t entry = block_entry(job->tree, job->region, from, to, FORWARD);
        if ((change->before == entry || change->after < entry) && !recheck_pair(job, from, to))
            return false;
    }
    return true;
}

/* ---- Set-up */

/* The sets come first, so that one memset clears them. Returns their size. */
static size_t carve(mender *job, arena *scratch) {
    size_t own = job->own, width = job->width, sides = job->directed ? 2 : 1;
    ARENA_TAKE(scratch, job->suspects_by_own, own * job->width_words);
    ARENA_TAKE(scratch, job->offers_by_own, own * job->width_words);
    ARENA_TAKE(scratch, job->rechecked, bit_words((width - own) * (width - own)));
    for (side *half = job->sides; half < job->sides + sides; half++) {
        ARENA_TAKE(scratch, half->suspects, width * job->own_words);
        ARENA_TAKE(scratch, half->offers, width * job->own_words);
        ARENA_TAKE(scratch, half->sources, job->width_words);
        ARENA_TAKE(scratch, half->have_steps, job->own_words);
        ARENA_TAKE(scratch, half->have_costs, job->width_words);
        ARENA_TAKE(scratch, half->have_row, job->own_words);
    }
    size_t set_bytes = scratch->used;
    ARENA_TAKE(scratch, job->judged, job->own_words);
    ARENA_TAKE(scratch, job->pending, job->own_words);
    ARENA_TAKE(scratch, job->marks, job->width_words);
    ARENA_TAKE(scratch, job->old_costs, job->stride);
    ARENA_TAKE(scratch, job->first_steps, job->stride);
    ARENA_TAKE(scratch, job->line, width);
    for (side *half = job->sides; half < job->sides + sides; half++) {
        ARENA_TAKE(scratch, half->steps, own * job->stride);
        ARENA_TAKE(scratch, half->costs, width * job->stride);
        ARENA_TAKE(scratch, half->rows, own * width);
    }
    return set_bytes;
}

uint64_t fill_effort(const region_tree *tree, const tree_region *region) {
    uint64_t own = region->own, boundary = region->boundary, sides = is_directed(tree->map) ? 2 : 1;
    uint64_t products = own * own * own + sides * own * boundary * (2 * own + boundary) / 6;
    return products / 16 + 2 * matrix_entries(tree, region) + 150 * own * sides + 50 * boundary;
}

bool mend_matrix(const region_tree *tree, const map_terrain *terrain, uint32_t id,
                 const change_list *changes, uint64_t budget, mending *result) {
    const tree_region *region = &tree->regions[id];
    mender job = {.tree = tree,
                  .terrain = terrain,
                  .kernel = tree->kernel,
                  .id = id,
                  .region = region,
                  .own = region->own,
                  .width = region_width(region),
                  .stride = padded(region->own),
                  .own_words = bit_words(region->own),
                  .width_words = bit_words(region_width(region)),
                  .directed = is_directed(tree->map),
                  .budget = (int64_t)MIN(budget, INT64_MAX),
                  .result = result};
    result->writes.count = result->upward.count = result->moved.count = result->searched = 0;
    size_t set_bytes;
    do
        set_bytes = carve(&job, &result->scratch);
    while (arena_grew(&result->scratch));
    if (result->scratch.failed)
        return false;
    memset(result->scratch.block, 0, set_bytes);
    return mend_side(&job, FORWARD, changes) &&
           (!job.directed || mend_side(&job, BACKWARD, changes)) && mend_block_by_moves(&job) &&
           mend_block_by_steps(&job, changes);
}

void mending_free(mending *result) {
    free(result->writes.items);
    free(result->upward.items);
    free(result->moved.items);
    arena_free(&result->scratch);
    *result = (mending){0};
}
