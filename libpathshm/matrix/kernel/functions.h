/* The functions of a kernel, which kernel.h describes. */
#ifndef PATHSHM_MATRIX_KERNEL_FUNCTIONS_H
#define PATHSHM_MATRIX_KERNEL_FUNCTIONS_H

#include "matrix/kernel/decode.h"

enum {
    PIVOTS_A_PASS = 8
};

/* Relaxes `group` rows in one pass. If there are fewer seeds than that, the last is repeated. */
ALWAYS_INLINE void relax_group(const size_t group, uint32_t *out, size_t count,
                               const uint32_t *rows, size_t stride, const seed *seeds,
                               size_t seed_count) {
    typedef vector_part __attribute__((aligned(4))) unaligned;
    const uint32_t *row[PIVOTS_A_PASS];
    vector_part cost[PIVOTS_A_PASS];
#pragma GCC unroll 8
    for (size_t k = 0; k < group; k++) {
        const seed *via = &seeds[MIN(k, seed_count - 1)];
        row[k] = rows + via->row * stride;
        cost[k] = (vector_part){0} + via->cost;
    }
    for (size_t j = 0; j < count; j += PART_LANES) {
        vector_part least = part_load(out + j);
#pragma GCC unroll 8
        for (size_t k = 0; k < group; k++)
            least = part_min(least, cost[k] + part_load(row[k] + j));
        *(unaligned *)(out + j) = least;
    }
}

ALWAYS_INLINE void relax(uint32_t *out, size_t count, const uint32_t *rows, size_t stride,
                         const seed *seeds, size_t seed_count) {
    for (; seed_count >= 8; seed_count -= 8, seeds += 8)
        relax_group(8, out, count, rows, stride, seeds, 8);
    if (seed_count > 4)
        relax_group(8, out, count, rows, stride, seeds, seed_count);
    else if (seed_count > 1)
        relax_group(4, out, count, rows, stride, seeds, seed_count);
    else if (seed_count)
        relax_group(1, out, count, rows, stride, seeds, 1);
}

static void lower_expanded(uint32_t *out, const uint64_t *mask, size_t count,
                           const uint32_t *line) {
    for (size_t j = 0; j < count; j += VECTOR) {
        uint32_t lanes = lanes_at(mask, j) & first_lanes(count - j);
        store(out + j, lesser(load(out + j), expand(lanes, &line)));
    }
}

static size_t thin(const uint32_t *costs, const uint32_t *gaps, size_t count, seed *seeds) {
    seed *next_seed = seeds;
    vector previous = splat(UNREACHED), here = count ? clipped(load(costs), count) : previous;
    for (size_t j = 0; j < count; j += VECTOR) {
        vector next = j + VECTOR < count ? clipped(load(costs + j + VECTOR), count - j - VECTOR)
                                         : splat(UNREACHED);
        vector led = lesser(plus(lanes_before(previous, here), load(gaps + j)),
                            plus(lanes_after(here, next), load(gaps + j + 1)));
        for (uint32_t kept = is_less(here, lesser(led, splat(UNREACHED))); kept; kept &= kept - 1) {
            uint32_t row = (uint32_t)j + (uint32_t)__builtin_ctz(kept);
            if (row < count)
                *next_seed++ = (seed){row, costs[row]};
        }
        previous = here;
        here = next;
    }
    return (size_t)(next_seed - seeds);
}

/* Closes a few pivots' rows over each other, then relaxes every other row by all of them in one
 * pass, so that the square is read once for each group rather than once for each pivot. */
static void close_square(uint32_t *square, size_t count, size_t stride) {
    for (size_t first = 0; first < count; first += PIVOTS_A_PASS) {
        size_t end = MIN(count, first + PIVOTS_A_PASS);
        for (size_t pivot = first; pivot < end; pivot++)
            for (size_t i = first; i < end; i++) {
                seed via = {(uint32_t)pivot, square[i * stride + pivot]};
                if (i != pivot && via.cost < UNREACHED)
                    relax(square + i * stride, count, square, stride, &via, 1);
            }
        for (size_t i = 0; i < count; i++) {
            if (i >= first && i < end)
                continue;
            seed vias[PIVOTS_A_PASS];
            size_t reached = 0;
            for (size_t pivot = first; pivot < end; pivot++) {
                vias[reached] = (seed){(uint32_t)pivot, square[i * stride + pivot]};
                reached += vias[reached].cost < UNREACHED;
            }
            relax(square + i * stride, count, square, stride, vias, reached);
        }
    }
}

static uint32_t least_sum(const uint32_t *a, const uint32_t *b, size_t count) {
    vector least = splat(UNREACHED);
    size_t j = 0;
    for (; j + VECTOR <= count; j += VECTOR)
        least = lesser(least, plus(load(a + j), load(b + j)));
    if (j < count)
        least = lesser(least, clipped(plus(load(a + j), load(b + j)), count - j));
    return least_lane(least);
}

static size_t cheapest(const uint64_t *set, size_t words, const uint32_t *costs) {
    const vector none = splat(UNREACHED + 1);
    vector least = none, firsts = none;
    for (size_t word = 0; word < words; word++)
        for (uint64_t left = set[word]; left;) {
            uint32_t lane = (uint32_t)__builtin_ctzll(left) / VECTOR * VECTOR;
            uint32_t at = (uint32_t)word * 64 + lane;
            vector here = load(costs + at);
            uint32_t lower = is_less(here, least) & (uint16_t)(left >> lane);
            least = choose(lower, here, least);
            firsts = choose(lower, splat(at), firsts);
            left &= ~((uint64_t)EVERY_LANE << lane);
        }
    uint32_t ties = is_equal(least, splat(least_lane(least)));
    return least_lane(choose(ties, plus(firsts, lane_numbers()), none));
}

ALWAYS_INLINE void mark(const bool or_equal, uint64_t *bits, const uint32_t *a, uint32_t add,
                        const uint32_t *b, size_t count) {
    for (size_t first = 0; first < count; first += 64) {
        size_t length = MIN(count - first, 64);
        uint64_t word = 0;
        for (size_t j = 0; j < length; j += VECTOR) {
            vector sum = plus(load(a + first + j), splat(add)), entry = load(b + first + j);
            uint64_t passed = or_equal ? is_less(entry, splat(UNREACHED)) & ~is_less(entry, sum)
                                       : is_less(sum, entry);
            word |= passed << j;
        }
        bits[first / 64] |= word & UINT64_MAX >> (64 - length);
    }
}

static void mark_at_most(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                         size_t count) {
    mark(true, bits, a, add, b, count);
}

static void mark_less(uint64_t *bits, const uint32_t *a, uint32_t add, const uint32_t *b,
                      size_t count) {
    mark(false, bits, a, add, b, count);
}

static bool explains(const uint32_t *a, const uint32_t *b, size_t count, uint32_t cost) {
    for (size_t j = 0; j < count; j += VECTOR) {
        vector through = plus(load(a + j), greater(load(b + j), splat(1)));
        if (is_less(through, splat(cost + 1)) & first_lanes(count - j))
            return true;
    }
    return false;
}

static uint64_t find_near(const uint32_t *places, size_t count, uint32_t place) {
    uint64_t near = 0;
    for (size_t j = 0; j < count; j += VECTOR)
        near |= (uint64_t)is_near(load(places + j), place) << j;
    return near & UINT64_MAX >> (64 - count);
}

static size_t find(const uint32_t *values, size_t count, uint32_t value) {
    for (size_t j = 0; j < count; j += VECTOR) {
        uint32_t found = is_equal(load(values + j), splat(value));
        if (found)
            return MIN(count, j + (size_t)__builtin_ctz(found));
    }
    return count;
}

/* The least addends[j] plus the entry at index `at` + j. */
ALWAYS_INLINE uint32_t least_coded_sum(const coding code, const void *codes, size_t at,
                                       metric ground, uint32_t from, const uint32_t *to,
                                       size_t count, const uint32_t *addends) {
    vector least = splat(UNREACHED);
    for (size_t j = 0; j < count; j += VECTOR) {
        vector sums = plus(load(addends + j), decode_codes(code, load_as(code, codes, at + j),
                                                           ground, splat(from), load(to + j)));
        least = lesser(least, j + VECTOR <= count ? sums : clipped(sums, count - j));
    }
    return least_lane(least);
}

static uint32_t least_row_sum(const cost_matrix *costs, direction way, size_t own, size_t first,
                              size_t count, const uint32_t *addends) {
    coding code = rows_coding(costs->form);
    return WITH_CODING(code, least_coded_sum, costs->start + costs->rows_at[way],
                       row_index(costs, own, first), coding_metric(costs, code), costs->places[own],
                       costs->places + first, count, addends);
}

/* Where the seeds' entries lie down columns, it is quicker to take each row across them all. */
static void relax_block(const cost_matrix *costs, direction way, const seed *seeds,
                        size_t seed_count, uint32_t *out, uint32_t *scratch) {
    const size_t boundary = costs->region->boundary;
    const coding code = block_coding(costs->form);
    const bool directed = matrix_is_directed(costs);
    const size_t first = seed_count ? seeds[0].row : 0,
                 end = seed_count ? seeds[seed_count - 1].row + 1 : 0;
    const bool across = code != CODING_FORMULA && (!directed || way == BACKWARD) &&
                        seed_count > 3 + (end - first) / VECTOR;
    for (const seed *via = seeds; via < seeds + seed_count; via++) {
        size_t count = !across ? boundary : directed ? 0 : via->row;
        read_block(costs, way, via->row, count, scratch);
        fill_unreached(scratch + count, 1);
        relax(out, count, scratch, 0, &(seed){0, via->cost}, 1);
        out[via->row] = MIN(out[via->row], via->cost);
    }
    if (!across)
        return;
    fill_unreached(scratch, end - first);
    for (const seed *via = seeds; via < seeds + seed_count; via++)
        scratch[via->row - first] = via->cost;
    const uint32_t *places = costs->places + costs->region->own;
    for (size_t j = directed ? 0 : first + 1; j < boundary; j++) {
        uint32_t least = WITH_CODING(
            code, least_coded_sum, costs->start, block_index(costs, j, first), costs->unit,
            places[j], places + first, (directed ? end : MIN(j, end)) - first, scratch);
        out[j] = MIN(out[j], least);
    }
}

/* Whether values with just these bits among them can be halved into 16 bits. `raised` are the bits
 * of the values plus 2, which shows those that would take the code for UNREACHED. */
ALWAYS_INLINE bool can_halve(vector bits, vector raised) {
    return is_equal(common_bits(either_bits(bits, raised), ~0x1fffeu), splat(0)) == EVERY_LANE;
}

static unsigned fit(const entry_run *run, unsigned codings, metric unit, uint32_t ground) {
    vector bits = splat(0), most = bits, detour_bits = bits, most_detour = bits;
    uint32_t off_formula = 0;
    for (size_t j = 0; j < run->count; j += VECTOR) {
        vector entries = load(run->entries + j);
        uint32_t held = first_lanes(run->count - j);
        uint32_t finite = held & is_less(entries, splat(UNREACHED));
        vector costs = choose(finite, entries, splat(0));
        bits = either_bits(bits, costs);
        most = greater(most, costs);
        if (!(codings & METRIC_CODINGS))
            continue;
        vector from = splat(run->from), to = load(run->to + j);
        vector detours = choose(finite, minus(entries, metric_costs(unit, from, to)), splat(0));
        detour_bits = either_bits(detour_bits, detours);
        most_detour = greater(most_detour, detours);
        if (codings & 1u << CODING_FORMULA)
            off_formula |=
                held & ~is_equal(entries, metric_costs(metric_scaled(unit, ground), from, to));
    }
    return codings &
           ((unsigned)!off_formula << CODING_FORMULA |
            (unsigned)can_halve(bits, plus(most, splat(2))) << CODING_HALVED |
            (unsigned)(is_less(most, splat(UNREACHED_CODE)) == EVERY_LANE) << CODING_SHORT |
            (unsigned)can_halve(detour_bits, plus(most_detour, splat(2))) << CODING_DETOUR |
            1u << CODING_WIDE);
}

static void encode(const entry_run *run, coding code, metric unit, void *codes) {
    for (size_t j = 0; j < run->count && coding_bytes(code) == sizeof(short_code); j += VECTOR) {
        vector entries = load(run->entries + j), excess = entries;
        if (code == CODING_DETOUR)
            excess = minus(entries, metric_costs(unit, splat(run->from), load(run->to + j)));
        store_codes((short_code *)codes + j,
                    where_equal(entries, UNREACHED, UNREACHED_CODE,
                                code == CODING_SHORT ? excess : halved(excess)));
    }
    if (code == CODING_WIDE)
        memcpy(codes, run->entries, run->count * sizeof *run->entries);
    else if (code != CODING_FORMULA)
        store_codes((short_code *)codes + run->count, splat(0));
}

static uint32_t find_valleys(const uint32_t *before, const uint32_t *row, const uint32_t *after,
                             size_t count, uint32_t rise_before, uint32_t rise_after) {
    uint32_t valleys = 0;
    for (size_t j = 0; j < count; j += VECTOR) {
        vector rim = lesser(plus(load(before + j), splat(rise_before)),
                            plus(load(after + j), splat(rise_after)));
        valleys |= is_less(load(row + j), lesser(rim, splat(UNREACHED))) << j;
    }
    return valleys & UINT32_MAX >> (TILE - count);
}

#define KERNEL_OF(its_name, its_set)                                                            \
    {                                                                                           \
        .name = (its_name), .set = (its_set), .relax = relax, .lower_expanded = lower_expanded, \
        .thin = thin, .close = close_square, .least_sum = least_sum, .cheapest = cheapest,      \
        .mark_at_most = mark_at_most, .mark_less = mark_less, .explains = explains,             \
        .find_near = find_near, .find = find, .read_row = read_row, .read_to_own = read_to_own, \
        .read_block = read_block, .least_row_sum = least_row_sum, .relax_block = relax_block,   \
        .fit = fit, .encode = encode, .find_valleys = find_valleys                              \
    }

#endif
