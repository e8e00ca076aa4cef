/* Floyd-Warshall runs over the own nodes alone. A boundary node is never passed through, so its
 * costs are its first steps spread over the closed rows: a product that skips many rows. */
#include "matrix/fill.h"

#include "matrix/steps.h"

#include <string.h>

typedef struct filling {
    const region_tree *tree;
    const map_terrain *terrain;
    uint32_t id;
    const tree_region *region;
    size_t stride;
    uint32_t *to_own; /* for each slot, a row of its steps and then its costs to the own nodes */
    uint32_t *line;   /* one row */
    uint32_t *ahead, *back; /* as thin() takes them */
    seed *first_steps; /* those that each boundary node's costs come from, one node after another */
    size_t *steps_end; /* for each boundary node, where its first steps end */
} filling;

/* Reads the half block in the order that it is stored, where add_child_steps() would gather. */
static void lay_undirected_child(const filling *job, const tree_region *child) {
    const uint16_t *slots = slots_in_parent(job->tree, child);
    const uint32_t *row = region_matrix(job->tree, child) + block_offset(job->tree, child);
    const size_t stride = job->stride, gates = child->gates, boundary = child->boundary;
    for (size_t i = 1; i < boundary; row += i++) {
        uint32_t *costs = job->to_own + slots[i] * stride, *mirror = job->to_own + slots[i];
        if (i < gates)
            for (size_t j = 0; j < i; j++)
                mirror[slots[j] * stride] = lower_to_entry(&costs[slots[j]], row + j);
        else
            for (size_t j = 0; j < gates; j++)
                lower_to_entry(&costs[slots[j]], row + j);
    }
}

static void lay_steps(const filling *job, direction way) {
    const tree_region *region = job->region;
    uint32_t width = region_width(region);
    fill_unreached(job->to_own, width * job->stride);
    if (is_directed(job->tree->map))
        for (uint32_t slot = 0; region->children && slot < width; slot++)
            add_child_steps(job->tree, region, slot, way, job->to_own + slot * job->stride,
                            job->line);
    else
        for (uint32_t c = 0; c < region->children; c++)
            lay_undirected_child(job, &job->tree->regions[region->first_child + c]);
    /* Arcs are found from their own end, since a boundary node may have any number elsewhere. */
    for (uint32_t own = 0; own < region->own; own++) {
        add_arc_steps(job->tree, job->terrain, job->id, own, reversed(way), job->to_own + own,
                      job->stride, width);
        job->to_own[own * job->stride + own] = 0;
    }
}

/* Copies the closed square's entries beside the diagonal, in both directions. */
static void note_neighbours(const filling *job) {
    for (size_t own = 0, count = job->region->own; own < count; own++) {
        const uint32_t *diagonal = job->to_own + own * (job->stride + 1);
        job->ahead[own] = own + 1 < count ? diagonal[1] : UNREACHED;
        job->back[own] = own + 1 < count ? diagonal[job->stride] : UNREACHED;
    }
}

static void spread_boundary(const filling *job) {
    const tree_region *region = job->region;
    const kernel_ops *kernel = job->tree->kernel;
    size_t kept = 0;
    for (size_t i = 0; i < region->boundary; i++) {
        uint32_t *row = job->to_own + (region->own + i) * job->stride;
        seed *seeds = job->first_steps + kept;
        size_t count = kernel->thin(row, job->ahead, job->back, region->own, seeds);
        kernel->relax(row, region->own, job->to_own, job->stride, seeds, count);
        job->steps_end[i] = kept += count;
    }
}

/* `from` has `rows` rows of `columns`. Works in bands, to stay in the cache. */
static void transpose(uint32_t *restrict to, size_t to_stride, const uint32_t *restrict from,
                      size_t from_stride, size_t rows, size_t columns) {
    for (size_t first = 0; first < rows; first += 32)
        for (size_t column = 0; column < columns; column++)
            for (size_t row = first, end = MIN(rows, first + 32); row < end; row++)
                to[column * to_stride + row] = from[row * from_stride + column];
}

/* Lowers job->line to the children's entries from boundary position `i`. */
static void add_block_steps(const filling *job, size_t i) {
    const region_tree *tree = job->tree;
    const tree_region *region = job->region;
    for (uint32_t c = 0, own = region->own; c < region->children; c++) {
        size_t position = positions_in_child(tree, region, c)[own + i];
        if (position == NO_SLOT)
            continue;
        const tree_region *child = &tree->regions[region->first_child + c];
        const uint32_t *row = region_matrix(tree, child) + block_row_offset(tree, child, position);
        const uint16_t *slots = slots_in_parent(tree, child);
        for (size_t j = child->gates, end = block_row_length(tree, child, position); j < end; j++)
            lower_to_entry(&job->line[slots[j] - own], row + j);
    }
}

static void fill_block(const filling *job, uint32_t *matrix) {
    const region_tree *tree = job->tree;
    const tree_region *region = job->region;
    const uint32_t *to_boundary = matrix + rows_offset(tree, region, FORWARD) + region->own;
    for (size_t i = 0, first = 0; i < region->boundary; first = job->steps_end[i++]) {
        size_t length = block_row_length(tree, region, i);
        fill_unreached(job->line, length);
        tree->kernel->relax(job->line, length, to_boundary, region_width(region),
                            job->first_steps + first, job->steps_end[i] - first);
        add_block_steps(job, i);
        job->line[i] = 0;
        memcpy(matrix + block_row_offset(tree, region, i), job->line, length * sizeof *matrix);
    }
}

static void fill_own_rows(const filling *job, direction way, uint32_t *matrix) {
    const tree_region *region = job->region;
    size_t width = region_width(region);
    uint32_t *rows = matrix + rows_offset(job->tree, region, reversed(way));
    lay_steps(job, way);
    if (way == FORWARD && is_directed(job->tree->map)) {
        /* The rows of the other direction are done, and hold the closed square already. */
        const uint32_t *closed = matrix + rows_offset(job->tree, region, FORWARD);
        for (size_t own = 0; own < region->own; own++)
            memcpy(job->to_own + own * job->stride, closed + own * width,
                   region->own * sizeof *rows);
    } else {
        job->tree->kernel->close(job->to_own, region->own, job->stride);
    }
    note_neighbours(job);
    if (region->children)
        memcpy(matrix + neighbours_offset(job->tree, region, way), job->ahead,
               region->own * sizeof *rows);
    spread_boundary(job);
    transpose(rows, width, job->to_own, job->stride, width, region->own);
}

bool fill_matrix(const region_tree *tree, const map_terrain *terrain, uint32_t id, arena *scratch,
                 packed_matrix *filled) {
    uint32_t *matrix;
    const tree_region *region = &tree->regions[id];
    filling job = {.tree = tree,
                   .terrain = terrain,
                   .id = id,
                   .region = region,
                   .stride = padded(region->own)};
    do {
        ARENA_TAKE(scratch, matrix, matrix_entries(tree, region));
        ARENA_TAKE(scratch, job.to_own, region_width(region) * job.stride);
        ARENA_TAKE(scratch, job.line, padded(region_width(region)));
        ARENA_TAKE(scratch, job.ahead, job.stride);
        ARENA_TAKE(scratch, job.back, job.stride);
        ARENA_TAKE(scratch, job.first_steps, (size_t)region->boundary * region->own + 1);
        ARENA_TAKE(scratch, job.steps_end, region->boundary);
    } while (arena_grew(scratch));
    if (scratch->failed)
        return false;
    if (is_directed(tree->map))
        fill_own_rows(&job, BACKWARD, matrix);
    fill_own_rows(&job, FORWARD, matrix);
    fill_block(&job, matrix);
    matrix[LARGE_FLAG] = matrix_is_large(tree, terrain, id, matrix);
    *filled = (packed_matrix){0, matrix_bytes(tree, region, 0), matrix};
    return true;
}
