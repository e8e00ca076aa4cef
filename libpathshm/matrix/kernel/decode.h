/* Reading vectors of entries out of a packed matrix. What they read depends only on the region and
 * the form, never on the bytes, so garbage there gives wrong costs and nothing worse. */
#ifndef PATHSHM_MATRIX_KERNEL_DECODE_H
#define PATHSHM_MATRIX_KERNEL_DECODE_H

#include "matrix/form.h"
#include "matrix/kernel/vector.h"

/* Runs `function` with a coding that the compiler knows as its first argument. */
#define WITH_CODING(code, function, ...)                                \
    ((code) == CODING_HALVED    ? function(CODING_HALVED, __VA_ARGS__)  \
     : (code) == CODING_FORMULA ? function(CODING_FORMULA, __VA_ARGS__) \
     : (code) == CODING_DETOUR  ? function(CODING_DETOUR, __VA_ARGS__)  \
     : (code) == CODING_SHORT   ? function(CODING_SHORT, __VA_ARGS__)   \
                                : function(CODING_WIDE, __VA_ARGS__))

/* `codes` are entries between the places `from` and `to`, a lane each. */
ALWAYS_INLINE vector decode_codes(coding code, vector codes, metric ground, vector from,
                                  vector to) {
    if (code >= CODING_WIDE)
        return codes;
    if (code == CODING_FORMULA)
        return metric_costs(ground, from, to);
    vector entries = code == CODING_SHORT ? codes : plus(codes, codes);
    if (code == CODING_DETOUR)
        entries = plus(entries, metric_costs(ground, from, to));
    return where_equal(codes, UNREACHED_CODE, UNREACHED, entries);
}

ALWAYS_INLINE vector load_as(coding code, const void *codes, size_t at) {
    return code == CODING_FORMULA ? splat(0)
           : code < CODING_WIDE   ? load_codes((const short_code *)codes + at)
                                  : load((const uint32_t *)codes + at);
}

ALWAYS_INLINE uint32_t load_one_as(coding code, const void *codes, size_t at) {
    return code < CODING_WIDE ? code_load(codes, at) : entry_load((const uint32_t *)codes + at);
}

/* Decodes `count` adjacent entries from index `at`. */
ALWAYS_INLINE void decode_run(const coding code, const void *codes, size_t at, metric ground,
                              uint32_t from, const uint32_t *to, size_t count, uint32_t *out) {
    for (size_t j = 0; j < count; j += VECTOR)
        store(out + j,
              decode_codes(code, load_as(code, codes, at + j), ground, splat(from), load(to + j)));
}

/* Turns the codes in `line` into entries. */
ALWAYS_INLINE void decode_in_place(coding code, metric ground, uint32_t from, const uint32_t *to,
                                   size_t count, uint32_t *line) {
    for (size_t j = 0; j < count && code < CODING_WIDE; j += VECTOR)
        store(line + j, decode_codes(code, load(line + j), ground, splat(from), load(to + j)));
}

ALWAYS_INLINE void read_row_as(const coding code, const cost_matrix *costs, direction way,
                               size_t own, size_t first, size_t count, uint32_t *out) {
    decode_run(code, costs->start + costs->rows_at[way], row_index(costs, own, first),
               coding_metric(costs, code), costs->places[own], costs->places + first, count, out);
}

static inline void read_row(const cost_matrix *costs, direction way, size_t own, size_t first,
                            size_t count, uint32_t *out) {
    WITH_CODING(rows_coding(costs->form), read_row_as, costs, way, own, first, count, out);
}

ALWAYS_INLINE void read_column_as(const coding code, const cost_matrix *costs, direction way,
                                  size_t slot, uint32_t *out) {
    const char *codes = costs->start + costs->rows_at[way];
    size_t own = costs->region->own, stride = costs->boundary_stride;
    for (size_t i = 0; i < own && code != CODING_FORMULA; i++)
        out[i] = load_one_as(code, codes, i * stride + slot - own);
    decode_in_place(code, coding_metric(costs, code), costs->places[slot], costs->places, own, out);
}

static inline void read_to_own(const cost_matrix *costs, direction way, size_t slot,
                               uint32_t *out) {
    if (slot < costs->region->own)
        read_row(costs, way, slot, 0, costs->region->own, out);
    else
        WITH_CODING(rows_coding(costs->form), read_column_as, costs, reversed(way), slot, out);
}

ALWAYS_INLINE void read_block_as(const coding code, const cost_matrix *costs, direction way,
                                 size_t position, size_t count, uint32_t *out) {
    const uint32_t *places = costs->places + costs->region->own, from = places[position];
    const char *codes = costs->start;
    const metric ground = coding_metric(costs, code);
    const size_t boundary = costs->region->boundary;
    if (code == CODING_FORMULA) {
        uint32_t aside = steps_in_and_out(costs->region, from);
        for (size_t j = 0; j < count; j += VECTOR) {
            vector to = load(places + j), spans = magnitudes(offsets(splat(from), to));
            vector through = or_else(spans, aside), step = splat((uint16_t)ground.weights);
            through = !ground.skewed ? costs_of_spans(ground, through)
                                     : plus(metric_costs(ground, splat(from), to),
                                            choose(is_equal(spans, through), splat(0), step));
            store(out + j, greater(through, plus(step, step)));
        }
    } else if (matrix_is_directed(costs) ? way == FORWARD : count <= position) {
        size_t at = matrix_is_directed(costs) ? position * boundary : triangle(position);
        decode_run(code, codes, at, ground, from, places, count, out);
    } else {
        if (matrix_is_directed(costs)) {
            for (size_t j = 0; j < count; j++)
                out[j] = load_one_as(code, codes, j * boundary + position);
        } else {
            for (size_t j = 0; j < position; j += VECTOR)
                store(out + j, load_as(code, codes, triangle(position) + j));
            for (size_t j = position + 1, at = triangle(j) + position; j < count; at += j++)
                out[j] = load_one_as(code, codes, at);
        }
        decode_in_place(code, ground, from, places, count, out);
    }
    if (position < count)
        out[position] = 0;
}

static inline void read_block(const cost_matrix *costs, direction way, size_t position,
                              size_t count, uint32_t *out) {
    WITH_CODING(block_coding(costs->form), read_block_as, costs, way, position, count, out);
}

#endif
