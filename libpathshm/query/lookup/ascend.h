/* Working out a ladder's levels, by the rule in valleys.h. Part of each variant. */
#ifndef PATHSHM_QUERY_LOOKUP_ASCEND_H
#define PATHSHM_QUERY_LOOKUP_ASCEND_H

#include "matrix/kernel/decode.h"
#include "matrix/valleys.h"
#include "query/lookup/variants.h"

enum {
    MOST_CACHED_ENTRIES = 1 << 14
};

ALWAYS_INLINE vector bounds_toward(const aim *end, const uint32_t *places) {
    return lesser(metric_costs(end->ground, splat(end->place), load(places)), splat(end->most));
}

/* Looks the level's matrix up, gives it room above the level below, and starts fetching what it
 * will need. An open region has no valleys, and is above another level only in the middle of a
 * repair. */
ALWAYS_INLINE void open_level(climbing *job, ladder *rungs, uint32_t depth, uint64_t writes) {
    level *at = &rungs->levels[depth];
    const level *below = at + 1;
    bool first = depth == rungs->first;
    at->id = rungs->ids[depth];
    at->writes = writes;
    at->costs = matrix_of(job->tree, at->id);
    const tree_region *region = at->costs.region;
    at->to_own = first ? rungs->cost_room
                       : below->to_boundary + round_up(below->costs.region->boundary, TILE);
    at->to_boundary = at->to_own + round_up(region->own, TILE);
    at->kept = first ? rungs->set_room : below->steep + bit_words(below->costs.region->own);
    at->steep = at->kept + bit_words(region->own);
    if (first)
        return;
    at->masks = child_masks(job->tree, region, below->id - region->first_child);
    __builtin_prefetch(at->masks);
    if (form_is_open(at->costs.form))
        job->trust = MATRIX_INVALID;
    const char *valleys = (const char *)matrix_valleys(&at->costs, rungs->way, 0),
               *gaps = (const char *)matrix_gaps(&at->costs);
    __builtin_prefetch(valleys);
    __builtin_prefetch(gaps);
    __builtin_prefetch(gaps + CACHE_LINE);
    __builtin_prefetch(gaps + 2 * CACHE_LINE);
}

ALWAYS_INLINE uint64_t note_validity(climbing *job, uint32_t id) {
    uint64_t writes;
    validity trust = query_validity(job->query, id, &writes);
    job->trust = MAX(job->trust, trust);
    return writes;
}

/* Opens the levels up to `depth`, but for those that still stand from the last climb. Afterwards
 * rungs->top is the highest of those, or is one below the first. */
ALWAYS_INLINE void open_levels(climbing *job, ladder *rungs, uint32_t depth,
                               uint32_t highest_reused) {
    uint32_t at = rungs->first + 1;
    if (rungs->is_reusable && rungs->layer == job->query->layer->identity &&
        job->bound == UNREACHED)
        while (at > MAX(rungs->whole, highest_reused) &&
               note_validity(job, rungs->ids[at - 1]) == rungs->levels[at - 1].writes)
            at--;
    rungs->top = at;
    if (at > depth)
        rungs->whole = at;
    rungs->layer = job->query->layer->identity;
    rungs->is_reusable = job->bound == UNREACHED && rungs->only.node != PATHSHM_NO_NODE;
    while (at-- > depth)
        open_level(job, rungs, at, note_validity(job, rungs->ids[at]));
}

/* One word of the set, for the tile with those valleys. */
ALWAYS_INLINE uint64_t rows_to_relax(const level *at, const uint64_t *valleys, size_t word) {
    return at->steep[word] | (at->kept[word] & __atomic_load_n(valleys + word, __ATOMIC_RELAXED));
}

/* Lowers two vectors to the costs to the tile of columns from `slot`. */
ALWAYS_INLINE void relax_tile(const coding code, const level *at, direction way, size_t slot,
                              const uint64_t *valleys, vector *low, vector *high) {
    const cost_matrix *costs = &at->costs;
    const size_t words = bit_words(costs->region->own);
    const size_t stride = slot < costs->region->own ? costs->own_stride : costs->boundary_stride;
    const char *codes =
        costs->start + costs->rows_at[way] + row_index(costs, 0, slot) * coding_bytes(code);
    const metric ground = coding_metric(costs, code);
    const vector low_places = load(costs->places + slot),
                 high_places = load(costs->places + slot + VECTOR);
    for (size_t word = 0; word < words; word++) {
        for (uint64_t rows = rows_to_relax(at, valleys, word); rows; rows &= rows - 1) {
            size_t own = word * 64 + (size_t)__builtin_ctzll(rows);
            vector cost = splat(at->to_own[own]), from = splat(costs->places[own]);
            *low = lesser(*low, plus(cost, decode_codes(code, load_as(code, codes, own * stride),
                                                        ground, from, low_places)));
            *high = lesser(
                *high, plus(cost, decode_codes(code, load_as(code, codes, own * stride + VECTOR),
                                               ground, from, high_places)));
        }
    }
}

/* Every seed of a first level is steep, so any set serves as its valleys. */
ALWAYS_INLINE const uint64_t *level_valleys(const level *at, direction way, size_t tile) {
    return at->carried ? matrix_valleys(&at->costs, way, tile) : at->kept;
}

ALWAYS_INLINE void relax_as(const coding code, const level *stored, direction way,
                            const uint64_t *mask) {
    const level held = *stored, *at = &held; /* which no store can change */
    const size_t own = at->costs.region->own, boundary = at->costs.region->boundary;
    const uint64_t *valleys = matrix_valleys(&at->costs, way, 0);
    const uint32_t *carried = at->carried;
    for (size_t j = 0; j < boundary; j += TILE, valleys += bit_words(own)) {
        vector low = expand(lanes_at(mask, j), &carried);
        vector high = expand(lanes_at(mask, j + VECTOR), &carried);
        relax_tile(code, at, way, own + j, valleys, &low, &high);
        store(at->to_boundary + j, low);
        store(at->to_boundary + j + VECTOR, high);
    }
}

/* Fetches the tiles that relaxing will read in `count` columns from `first`. They lie far
 * apart, so relaxing would wait for each in turn. `wanted` may be NULL. */
static void fetch_valleys(const level *at, direction way, size_t first, size_t count,
                          const uint64_t *wanted) {
    const cost_matrix *costs = &at->costs;
    const size_t own = costs->region->own, words = bit_words(own),
                 size = coding_bytes(rows_coding(costs->form));
    const size_t stride = (first < own ? costs->own_stride : costs->boundary_stride) * size;
    const char *codes = costs->start + costs->rows_at[way] + row_index(costs, 0, first) * size;
    const uint64_t *valleys = matrix_valleys(costs, way, tile_of(costs->region, first));
    for (size_t j = 0; j < count; j += TILE, valleys += words, codes += TILE * size)
        for (size_t word = 0; word < words && (!wanted || (uint32_t)(wanted[j / 64] >> j % 64));
             word++)
            for (uint64_t rows = rows_to_relax(at, valleys, word); rows; rows &= rows - 1)
                __builtin_prefetch(codes + (word * 64 + (size_t)__builtin_ctzll(rows)) * stride);
}

/* Whether so many columns of the level's rows are too large to stay cached, and are read sparsely,
 * as those of ground with one cost are. */
ALWAYS_INLINE bool is_sparse(const level *at, size_t columns) {
    return at->costs.region->own * columns > MOST_CACHED_ENTRIES && at->carried &&
           rows_coding(at->costs.form) == CODING_DETOUR;
}

ALWAYS_INLINE void fetch_level(const level *at, direction way) {
    const tree_region *region = at->costs.region;
    if (is_sparse(at, region->boundary))
        fetch_valleys(at, way, region->own, region->boundary, NULL);
}

/* Works out the costs to the boundary. A first level has them already. */
static void relax_level(const level *at, direction way) {
    if (!at->carried)
        return;
    const uint64_t *mask = at->masks + bit_words(at->costs.region->own);
    WITH_CODING(rows_coding(at->costs.form), relax_as, at, way, mask);
}

/* Spreads the costs below over the own nodes, and finds which are kept and which steep. If `aimed`,
 * it drops those that can't lead to a path under the bound. */
ALWAYS_INLINE void seed_as(const bool aimed, const climbing *job, level *at, direction way) {
    const uint64_t *mask = at->masks;
    const uint32_t *carried = at[1].to_boundary, *gaps = matrix_gaps(&at->costs);
    const uint32_t share = rise_share(at->costs.unit), *places = at->costs.places;
    const size_t own = at->costs.region->own;
    const vector unreached = splat(UNREACHED), longest = splat(UINT16_MAX),
                 bound = splat(job->bound);
    const aim other_end = job->other_end[way];
    uint32_t *const to_own = at->to_own;
    uint64_t seeded = 0;
    vector previous = unreached, here = expand(own ? lanes_at(mask, 0) : 0, &carried);
    for (size_t first = 0; first < own; first += 64) {
        uint64_t kept = 0, steep = 0;
        for (size_t j = first, end = MIN(own, first + 64); j < end; j += VECTOR) {
            vector next =
                expand(lanes_at(mask, j + VECTOR) & -(uint32_t)(j + VECTOR < own), &carried);
            vector before = lanes_before(previous, here), after = lanes_after(here, next);
            vector gap_before = load(gaps + j), gap_after = load(gaps + j + 1);
            store(to_own + j, here);
            uint32_t lanes = is_less(
                here, lesser(lesser(plus(before, gap_before), plus(after, gap_after)), unreached));
            if (aimed)
                lanes &= is_less(plus(here, bounds_toward(&other_end, places + j)), bound);
            vector rim = greater(minus(before, fraction(lesser(gap_before, longest), share)),
                                 minus(after, fraction(lesser(gap_after, longest), share)));
            kept |= (uint64_t)lanes << j % 64;
            steep |= (uint64_t)is_less(here, rim) << j % 64;
            previous = here;
            here = next;
        }
        seeded |= at->kept[first / 64] = kept &= mask[first / 64];
        at->steep[first / 64] = steep & kept;
    }
    at->carried = carried;
    at->is_seeded = seeded;
}

static void seed_level(const climbing *job, level *at, direction way) {
    if (job->bound < UNREACHED)
        seed_as(true, job, at, way);
    else
        seed_as(false, job, at, way);
}

static void seed_terminals(const climbing *job, const ladder *rungs, level *at) {
    const size_t own = at->costs.region->own, boundary = at->costs.region->boundary;
    fill_unreached(at->to_boundary, round_up(boundary, TILE));
    for (const terminal *end = rungs->ends.items; end < rungs->ends.items + rungs->ends.count;
         end++) {
        uint32_t slot = region_slot(job->tree, at->id, end->node);
        if (slot == NO_SLOT)
            continue;
        uint32_t *cost = slot < own ? &at->to_own[slot] : &at->to_boundary[slot - own];
        *cost = MIN(*cost, end->cost);
        if (slot < own) {
            bit_set(at->kept, slot);
            bit_set(at->steep, slot);
        }
    }
    for (size_t j = 0; j < boundary; j += TILE) {
        vector low = load(at->to_boundary + j), high = load(at->to_boundary + j + VECTOR);
        WITH_CODING(rows_coding(at->costs.form), relax_tile, at, rungs->way, own + j, at->kept,
                    &low, &high);
        store(at->to_boundary + j, low);
        store(at->to_boundary + j + VECTOR, high);
    }
}

static void first_level(climbing *job, ladder *rungs) {
    level *at = &rungs->levels[rungs->first];
    const cost_matrix *costs = &at->costs;
    const size_t own = costs->region->own, boundary = costs->region->boundary;
    at->carried = NULL;
    at->is_seeded = !form_is_open(costs->form);
    rungs->top = rungs->whole = rungs->first;
    if (!at->is_seeded) {
        decode_run(CODING_FORMULA, NULL, 0, coding_metric(costs, CODING_FORMULA), rungs->place,
                   costs->places + own, boundary, at->to_boundary);
        return;
    }
    for (size_t j = 0; j < own; j += VECTOR) {
        store(at->to_own + j, splat(UNREACHED));
        at->kept[j / 64] = at->steep[j / 64] = 0;
    }
    if (rungs->only.node == PATHSHM_NO_NODE) {
        seed_terminals(job, rungs, at);
        return;
    }
    /* The region was open a moment ago, if the node is not its own. */
    uint32_t slot = own_slot(job->tree, at->id, rungs->only.node);
    if (slot == NO_SLOT) {
        job->trust = MATRIX_INVALID;
        return;
    }
    at->to_own[slot] = 0;
    at->kept[slot / 64] = at->steep[slot / 64] = UINT64_C(1) << slot % 64;
    read_row(costs, rungs->way, slot, own, boundary, at->to_boundary);
}

/* The least that a path costs if it leaves the level's region. */
ALWAYS_INLINE uint32_t cost_of_leaving(const level *at, const aim *other_end) {
    const size_t boundary = at->costs.region->boundary;
    const uint32_t *places = at->costs.places + at->costs.region->own;
    vector least = splat(UNREACHED);
    for (size_t j = 0; j < boundary; j += VECTOR) {
        vector costs = load(at->to_boundary + j);
        if (other_end)
            costs = plus(costs, bounds_toward(other_end, places + j));
        least = lesser(least, clipped(costs, boundary - j));
    }
    return least_lane(least);
}

static void ascend(climbing *job, ladder *rungs, uint32_t depth) {
    open_levels(job, rungs, depth, depth);
    if (rungs->top > rungs->first && job->trust == MATRIX_EXACT)
        first_level(job, rungs);
    while (rungs->top > depth && job->trust == MATRIX_EXACT) {
        level *at = &rungs->levels[rungs->whole = --rungs->top];
        seed_level(job, at, rungs->way);
        relax_level(at, rungs->way);
    }
    rungs->is_reusable &= job->trust == MATRIX_EXACT;
}

static uint32_t rise(climbing *job, ladder *rungs, uint32_t depth, uint64_t writes) {
    level *at = &rungs->levels[rungs->top = depth];
    open_level(job, rungs, depth, writes);
    if (depth == rungs->first) {
        first_level(job, rungs);
    } else if (job->trust != MATRIX_INVALID) {
        seed_level(job, at, rungs->way);
        relax_level(at, rungs->way);
    }
    return job->trust == MATRIX_INVALID ? UNREACHED : cost_of_leaving(at, NULL);
}

#endif
