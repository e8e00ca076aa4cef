/* The matrix-expanding search with many goals at once, and so with no heuristic.
 *
 * The costs from one source to the own nodes are a shortest-path problem over the region's steps.
 * A costlier step makes suspect each entry that it accounted for exactly. A suspect stands if a
 * cheaper entry plus a step still explains it. Otherwise it is lost, and makes suspects of all that
 * it explains, even those that stood before. So they can be judged in any order. The lost entries,
 * and those that a cheaper step improves, are then searched again from the valid ones. Since that
 * search relaxes every step from each entry that it changes, one pass serves a batch of costlier
 * and cheaper steps together.
 *
 * An entry of the block is a direct step, or the sum of two costs to an own node. It is recomputed
 * only if a cost that accounted for it rose, or one that fell beats it. */
#include "matrix/mend.h"

#include <string.h>

/* About what follows from each marked entry, to give up before the work rather than during it. */
enum {
    EFFORT_PER_MARK = 250
};

/* The costs from (FORWARD) or to (BACKWARD) every source. Rows are made when first needed. */
typedef struct way_costs {
    uint64_t *suspects, *offers; /* for each source, a set of own nodes */
    uint64_t *sources;           /* those that have any */
    uint32_t *steps;             /* for each own node, its steps to the own nodes */
    uint32_t *costs;             /* for each source, its costs to the own nodes, as mended so far */
    uint32_t *rows;              /* the rows' costs to the boundary, with those that fell lowered */
    uint64_t *have_steps, *have_costs, *have_row;
} way_costs;

/* A row of the old matrix, kept since changes come in runs that share one. */
typedef struct held_row {
    uint32_t *costs; /* by slot */
    size_t own;      /* or NO_SLOT */
} held_row;

typedef struct mender {
    const region_steps *steps;
    const cost_matrix *old;
    const kernel_ops *kernel;
    size_t own, boundary, width, stride, own_words, width_words;
    bool directed;
    way_costs sides[2];
    uint64_t *suspects_by_own, *offers_by_own; /* for each own node, a set of sources */
    uint64_t *lost, *pending, *marks, *rechecked;
    uint32_t *old_costs, *first_steps, *line, *old_row;
    held_row held[2];
    int64_t budget, marked;
    mending *result;
} mender;

static way_costs *side_of(mender *job, direction way) {
    return &job->sides[job->directed ? way : FORWARD];
}

static void spend(mender *job, size_t entries) {
    job->budget -= (int64_t)(16 + entries / 6);
}

static void find_steps(mender *job, size_t at, direction way, uint32_t *steps) {
    fill_unreached(steps, job->own);
    add_child_steps(job->steps, (uint32_t)at, way, steps, job->line);
    add_arc_steps(job->steps, (uint32_t)at, way, steps, 1, (uint32_t)job->own);
    job->budget -= (int64_t)(100 + 2 * job->own);
}

static const uint32_t *steps_of(mender *job, size_t own, direction way) {
    way_costs *half = side_of(job, way);
    uint32_t *steps = half->steps + own * job->stride;
    if (bit_claim(half->have_steps, own))
        find_steps(job, own, way, steps);
    return steps;
}

static uint32_t *costs_of(mender *job, size_t source, direction way) {
    way_costs *half = side_of(job, way);
    uint32_t *costs = half->costs + source * job->stride;
    if (!bit_claim(half->have_costs, source))
        return costs;
    job->kernel->read_to_own(job->old, way, source, costs);
    job->budget -= (int64_t)job->own;
    return costs;
}

static uint32_t *mended_row(mender *job, size_t own, direction way) {
    way_costs *half = side_of(job, way);
    uint32_t *row = half->rows + own * padded(job->boundary);
    if (bit_claim(half->have_row, own))
        job->kernel->read_row(job->old, way, own, job->own, job->boundary, row);
    return row;
}

/* Holds it in place of the row that is not `other`. */
static const uint32_t *whole_row(mender *job, direction way, size_t own, size_t other) {
    held_row *held = &job->held[job->held[1].own == own ||
                                (job->held[0].own != own && job->held[0].own == other)];
    if (held->own != own) {
        held->own = own;
        job->kernel->read_row(job->old, way, own, 0, job->own, held->costs);
        job->kernel->read_row(job->old, way, own, job->own, job->boundary, held->costs + job->own);
    }
    return held->costs;
}

/* ---- Costs to own nodes */

static void mark_step(mender *job, direction way, size_t from, size_t to,
                      const step_change *change) {
    if (to >= job->own)
        return;
    uint32_t entry = row_entry(job->old, reversed(way), to, from);
    bool costlier = change->after > change->before;
    if (costlier ? change->before != entry : change->after >= entry)
        return;
    uint64_t *sources =
        (costlier ? job->suspects_by_own : job->offers_by_own) + to * job->width_words;
    if (from >= job->own) {
        bit_set(sources, from);
        return;
    }
    spend(job, job->width);
    const uint32_t *from_costs = whole_row(job, reversed(way), from, to);
    const uint32_t *to_costs = whole_row(job, reversed(way), to, from);
    if (costlier)
        job->kernel->mark_at_most(sources, from_costs, change->before, to_costs, job->width);
    else
        job->kernel->mark_less(sources, from_costs, change->after, to_costs, job->width);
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
    job->held[0].own = job->held[1].own = NO_SLOT;
    for (size_t i = 0; i < changes->count && job->budget > 0; i++) {
        const step_change *change = &changes->items[i];
        if (way == FORWARD)
            mark_step(job, way, change->from, change->to, change);
        if (way == BACKWARD || !job->directed)
            mark_step(job, way, change->to, change->from, change);
    }
    way_costs *half = side_of(job, way);
    regroup_by_source(job, job->suspects_by_own, half->suspects, half->sources);
    regroup_by_source(job, job->offers_by_own, half->offers, half->sources);
}

/* Removes and returns the cheapest member, or returns NO_SLOT. */
static size_t take_cheapest(mender *job, uint64_t *set, const uint32_t *costs) {
    size_t members = 0, own = 0;
    for (size_t word = 0; word < job->own_words; word++) {
        members += count_members(set[word]);
        own = set[word] ? word * 64 + (size_t)__builtin_ctzll(set[word]) : own;
    }
    if (!members)
        return NO_SLOT;
    if (members > 1)
        own = job->kernel->cheapest(set, job->own_words, costs);
    job->budget -= (int64_t)(8 + members / 2);
    bit_clear(set, own);
    return own;
}

/* Removes and returns the first member from `start` on, going round. Or NO_SLOT. */
static size_t take_next(const mender *job, uint64_t *set, size_t start) {
    size_t word = start / 64;
    uint64_t members = set[word] & UINT64_MAX << start % 64;
    for (size_t left = job->own_words; !members; left--) {
        if (!left)
            return NO_SLOT;
        word = word + 1 == job->own_words ? 0 : word + 1;
        members = set[word];
    }
    size_t own = word * 64 + (size_t)__builtin_ctzll(members);
    bit_clear(set, own);
    return own;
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
    const uint32_t *old = job->old_costs;
    memset(job->lost, 0, job->own_words * sizeof *job->lost);
    for (size_t own = 0; (own = take_next(job, suspects, own)) != NO_SLOT;) {
        spend(job, job->own);
        const uint32_t *steps_in = steps_of(job, own, reversed(from->way));
        if (own == from->source ||
            job->kernel->explains(from->costs, steps_in, job->own, old[own]) ||
            first_step(job, from, own) <= old[own])
            continue;
        from->costs[own] = UNREACHED;
        bit_set(job->lost, own);
        bit_set(job->pending, own);
        job->kernel->mark_at_most(suspects, steps_of(job, own, from->way), old[own], old, job->own);
        for (size_t word = 0; word < job->own_words; word++)
            suspects[word] &= ~job->lost[word];
    }
}

static bool record_entry(mender *job, const search *from, size_t own) {
    uint32_t before = job->old_costs[own], after = from->costs[own];
    direction rows = reversed(from->way);
    step_change change = {(uint16_t)own, (uint16_t)from->source, before, after};
    if (!ARRAY_PUSH(job->result->rows[job->directed ? rows : FORWARD], change))
        return false;
    if (from->source < job->own)
        return true;
    moved_entry moved = {(uint16_t)(from->source - job->own), (uint16_t)own, before, after,
                         from->way};
    if (after < before)
        mended_row(job, own, rows)[moved.position] = after;
    return ARRAY_PUSH(job->result->moved, moved);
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
    way_costs *half = side_of(job, way);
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
    if (from == to || !bit_claim(job->rechecked, from * job->boundary + to))
        return true;
    job->result->searched++;
    job->budget -= (int64_t)(40 + own / 6);
    uint32_t through = job->kernel->least_sum(costs_of(job, own + from, FORWARD),
                                              costs_of(job, own + to, BACKWARD), own);
    step_change change = {(uint16_t)(own + from), (uint16_t)(own + to),
                          block_cost(job->old, from, to), 0};
    uint32_t direct = child_step(job->steps, change.from, change.to);
    change.after = MIN(through, direct);
    return change.after == change.before || ARRAY_PUSH(job->result->block, change);
}

/* Marks the boundary positions whose entry with moved->position may have changed. */
static void mark_moved(mender *job, const moved_entry *moved, const uint32_t *line) {
    size_t boundary = job->boundary;
    spend(job, boundary);
    if (moved->after > moved->before) {
        job->kernel->read_row(job->old, moved->way, moved->own, job->own, boundary, job->old_row);
        job->kernel->mark_at_most(job->marks, job->old_row, moved->before, line, boundary);
    } else {
        const uint32_t *mended = mended_row(job, moved->own, moved->way);
        job->kernel->mark_less(job->marks, mended, moved->after, line, boundary);
    }
}

static bool mend_block_by_moves(mender *job) {
    size_t boundary = job->boundary, words = bit_words(boundary);
    const moved_entry *moved = job->result->moved.items;
    for (size_t next = 0, count = job->result->moved.count; next < count;) {
        size_t position = moved[next].position;
        direction way = moved[next].way;
        job->kernel->read_block(job->old, way, position, boundary, job->line);
        job->budget -= (int64_t)boundary;
        memset(job->marks, 0, words * sizeof *job->marks);
        for (; next < count && moved[next].position == position && moved[next].way == way; next++)
            mark_moved(job, &moved[next], job->line);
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
        uint32_t entry = block_cost(job->old, from, to);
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
    for (way_costs *half = job->sides; half < job->sides + sides; half++) {
        ARENA_TAKE(scratch, half->suspects, width * job->own_words);
        ARENA_TAKE(scratch, half->offers, width * job->own_words);
        ARENA_TAKE(scratch, half->sources, job->width_words);
        ARENA_TAKE(scratch, half->have_steps, job->own_words);
        ARENA_TAKE(scratch, half->have_costs, job->width_words);
        ARENA_TAKE(scratch, half->have_row, job->own_words);
    }
    size_t set_bytes = scratch->used;
    ARENA_TAKE(scratch, job->lost, job->own_words);
    ARENA_TAKE(scratch, job->pending, job->own_words);
    ARENA_TAKE(scratch, job->marks, job->width_words);
    ARENA_TAKE(scratch, job->old_costs, job->stride);
    ARENA_TAKE(scratch, job->first_steps, job->stride);
    ARENA_TAKE(scratch, job->line, width + TILE);
    ARENA_TAKE(scratch, job->old_row, width + TILE);
    ARENA_TAKE(scratch, job->held[0].costs, width + TILE);
    ARENA_TAKE(scratch, job->held[1].costs, width + TILE);
    for (way_costs *half = job->sides; half < job->sides + sides; half++) {
        ARENA_TAKE(scratch, half->steps, own * job->stride);
        ARENA_TAKE(scratch, half->costs, width * job->stride);
        ARENA_TAKE(scratch, half->rows, own * padded(job->boundary));
    }
    return set_bytes;
}

uint64_t fill_effort(const cost_matrix *stored) {
    uint64_t own = stored->region->own, boundary = stored->region->boundary;
    uint64_t sides = matrix_is_directed(stored) ? 2 : 1;
    uint64_t products = own * own * own + sides * own * boundary * (2 * own + boundary) / 6;
    uint64_t entries = sides * (own * (own + boundary) + triangle(boundary));
    return products / 16 + 2 * entries + 150 * own * sides + 50 * boundary;
}

bool mend_matrix(const region_steps *steps, const cost_matrix *old, const change_list *changes,
                 uint64_t budget, mending *result) {
    const tree_region *region = old->region;
    result->rows[FORWARD].count = result->rows[BACKWARD].count = result->block.count = 0;
    result->moved.count = result->searched = 0;
    if (!changes->count)
        return true;
    mender job = {.steps = steps,
                  .old = old,
                  .kernel = steps->tree->kernel,
                  .own = region->own,
                  .boundary = region->boundary,
                  .width = region_width(region),
                  .stride = padded(region->own),
                  .own_words = bit_words(region->own),
                  .width_words = bit_words(region_width(region)),
                  .directed = matrix_is_directed(old),
                  .budget = (int64_t)MIN(budget, INT64_MAX),
                  .result = result};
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
    free(result->rows[FORWARD].items);
    free(result->rows[BACKWARD].items);
    free(result->block.items);
    free(result->moved.items);
    arena_free(&result->scratch);
    *result = (mending){0};
}
