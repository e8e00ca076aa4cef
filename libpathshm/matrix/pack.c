#include "matrix/pack.h"

#include "matrix/valleys.h"

#include <string.h>

static uint32_t widest_form(uint32_t flags) {
    return CODING_WIDE | CODING_WIDE << BLOCK_CODING_SHIFT | flags;
}

size_t least_matrix_bytes(const region_tree *tree, const tree_region *region) {
    uint32_t rows = is_planar(tree->map) ? CODING_FORMULA : CODING_SHORT;
    return region->is_box ? 0
                          : matrix_bytes(tree, region, rows | CODING_SHORT << BLOCK_CODING_SHIFT);
}

size_t most_matrix_bytes(const region_tree *tree, const tree_region *region) {
    return matrix_bytes(tree, region, widest_form(FORM_DIRECTED));
}

static size_t block_row_index(const cost_matrix *costs, size_t from) {
    return matrix_is_directed(costs) ? from * costs->region->boundary : triangle(from);
}

void flat_matrix_take(flat_matrix *flat, const region_tree *tree, uint32_t id, arena *scratch) {
    const tree_region *region = &tree->regions[id];
    cost_matrix widest = matrix_layout(tree, region, widest_form(flat->flags));
    size_t entries = (size_t)region->own * region_width(region) + TILE;
    flat->rows[BACKWARD] = ARENA_TAKE(scratch, flat->rows[FORWARD], entries);
    if (matrix_is_directed(&widest))
        ARENA_TAKE(scratch, flat->rows[BACKWARD], entries);
    ARENA_TAKE(scratch, flat->block, block_row_index(&widest, region->boundary) + TILE);
    ARENA_TAKE(scratch, flat->packed, widest.bytes / sizeof *flat->packed + TILE);
}

/* Each read spills over what the next one fills. */
void flatten_matrix(const kernel_ops *kernel, const cost_matrix *stored, const flat_matrix *flat) {
    const size_t own = stored->region->own, boundary = stored->region->boundary;
    for (unsigned way = FORWARD; way <= matrix_is_directed(stored); way++)
        for (size_t i = 0; i < own; i++) {
            uint32_t *row = flat->rows[way] + i * (own + boundary);
            kernel->read_row(stored, way, i, 0, own, row);
            kernel->read_row(stored, way, i, own, boundary, row + own);
        }
    for (size_t i = 0; i < boundary; i++)
        kernel->read_block(stored, FORWARD, i, block_row_length(stored, i),
                           flat->block + block_row_index(stored, i));
}

uint32_t formula_ground(const graph *map, const cost_matrix *costs, uint32_t second_entry) {
    if (!is_planar(map) || !costs->region->own || region_width(costs->region) < 2)
        return is_planar(map);
    uint32_t ground = second_entry / metric_cost(costs->unit, costs->places[0], costs->places[1]);
    return ground <= most_metric_ground(map) ? ground : 0;
}

static entry_run row_run(const cost_matrix *costs, const uint32_t *rows, size_t own,
                         slot_span slots) {
    return (entry_run){rows + own * region_width(costs->region) + slots.first,
                       costs->places + slots.first, costs->places[own], slots.count};
}

static entry_run block_run(const cost_matrix *costs, const uint32_t *block, size_t from) {
    const uint32_t *places = costs->places + costs->region->own;
    return (entry_run){block + block_row_index(costs, from), places, places[from],
                       block_row_length(costs, from)};
}

static bool holds_large_entry(const uint32_t *entries, size_t count) {
    uint32_t large = 0;
    for (size_t i = 0; i < count; i++)
        large |= entry_is_large(entries[i]);
    return large;
}

/* `costs` has the widest form. Only 32-bit entries can be large. */
static uint32_t choose_form(const region_tree *tree, const cost_matrix *costs,
                            const flat_matrix *flat) {
    const unsigned only_wide = 1u << CODING_WIDE;
    const size_t own = costs->region->own, width = region_width(costs->region);
    uint32_t ground =
        formula_ground(tree->map, costs, own && width > 1 ? flat->rows[FORWARD][1] : 0);
    unsigned rows = possible_codings(tree->map, ground), block = possible_codings(tree->map, 0);
    bool large = false;
    for (unsigned way = FORWARD; way <= matrix_is_directed(costs); way++) {
        for (size_t i = 0; i < own && rows != only_wide; i++) {
            entry_run run = row_run(costs, flat->rows[way], i, (slot_span){0, width});
            rows = tree->kernel->fit(&run, rows, costs->unit, ground);
        }
        large |= rows == only_wide && holds_large_entry(flat->rows[way], own * width);
    }
    for (size_t i = width - own; i-- && block != only_wide;) {
        entry_run run = block_run(costs, flat->block, i);
        block = tree->kernel->fit(&run, block, costs->unit, 0);
    }
    large |=
        block == only_wide && holds_large_entry(flat->block, block_row_index(costs, width - own));
    uint32_t code = (uint32_t)__builtin_ctz(rows);
    return code | (uint32_t)__builtin_ctz(block) << BLOCK_CODING_SHIFT | flat->flags |
           (large ? FORM_LARGE : 0) | (code == CODING_FORMULA ? ground << FORM_GROUND_SHIFT : 0);
}

static void write_valleys(const kernel_ops *kernel, const cost_matrix *costs,
                          const flat_matrix *flat) {
    const tree_region *region = costs->region;
    const size_t width = region_width(region),
                 tiles = tiles_in(region->own) + tiles_in(region->boundary);
    uint32_t *gaps = (uint32_t *)matrix_gaps(costs);
    for (size_t i = 1; i < region->own; i++) {
        const uint32_t *diagonal = flat->rows[FORWARD] + i * (width + 1);
        gaps[i] = gap_between(*(diagonal - width), diagonal[-1]);
    }
    for (unsigned way = FORWARD; way <= matrix_is_directed(costs); way++)
        for (size_t i = 1; i + 1 < region->own; i++)
            for (size_t tile = 0; tile < tiles; tile++) {
                slot_span columns = tile_slots(region, tile);
                const uint32_t *row = flat->rows[way] + i * width + columns.first;
                const uint32_t *const rows[] = {row - width, row, row + width};
                ((uint64_t *)matrix_valleys(costs, way, tile))[i / 64] |=
                    (uint64_t)has_valley(kernel, costs, i, columns, rows) << i % 64;
            }
}

static void write_block(const kernel_ops *kernel, const cost_matrix *costs,
                        const flat_matrix *flat) {
    coding code = block_coding(costs->form);
    for (size_t i = 0; i < costs->region->boundary; i++) {
        entry_run run = block_run(costs, flat->block, i);
        size_t at = block_row_index(costs, i) * coding_bytes(code);
        kernel->encode(&run, code, costs->unit, (char *)costs->start + at);
    }
}

static void write_rows(const kernel_ops *kernel, const cost_matrix *costs,
                       const flat_matrix *flat) {
    const size_t own = costs->region->own, boundary = costs->region->boundary;
    const slot_span parts[] = {{own, boundary}, {0, own}};
    char *start = (char *)costs->start;
    coding code = rows_coding(costs->form);
    for (unsigned way = FORWARD; way <= matrix_is_directed(costs) && code != CODING_FORMULA; way++)
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            for (size_t i = 0; i < own && parts[part].count; i++) {
                entry_run run = row_run(costs, flat->rows[way], i, parts[part]);
                size_t at = row_index(costs, i, parts[part].first) * coding_bytes(code);
                kernel->encode(&run, code, costs->unit, start + costs->rows_at[way] + at);
            }
}

packed_matrix pack_matrix(const region_tree *tree, uint32_t id, const flat_matrix *flat) {
    cost_matrix costs = matrix_layout(tree, &tree->regions[id], widest_form(flat->flags));
    packed_matrix packed = {.form = choose_form(tree, &costs, flat), .words = flat->packed};
    costs = matrix_in(tree, id, packed);
    packed.bytes = costs.bytes;
    memset(flat->packed, 0, costs.bytes);
    /* In the order of their addresses, since each run of entries spills zeros. */
    write_block(tree->kernel, &costs, flat);
    if (has_valleys(&costs))
        write_valleys(tree->kernel, &costs, flat);
    write_rows(tree->kernel, &costs, flat);
    return packed;
}
