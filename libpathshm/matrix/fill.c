/* Floyd-Warshall runs over the own nodes alone. A boundary node is never passed through, so its
 * costs are its first steps spread over the closed rows: a product that skips many rows. */
#include "matrix/fill.h"

#include "matrix/steps.h"

#include <string.h>

typedef struct filling {
    const tree *parts;
    const terrain *land;
    uint32_t id;
    const region *part;
    size_t stride;
    uint32_t *to_own; /* for each slot, a row of its steps and then its costs to the own nodes */
    uint32_t *line;   /* one row */
    uint32_t *ahead, *back; /* as thin() takes them */
    seed *first_steps; /* those that each boundary node's costs come from, one node after another */
    size_t *steps_end; /* for each boundary node, where its first steps end */
} filling;

/* Reads the half block in the order that it is stored, where add_child_steps() would gather. */
static void lay_undirected_child(const filling *job, const region *child) {
    const uint16_t *slots = slots_in_parent(job->parts, child);
    const uint32_t *row = region_matrix(job->parts, child) + block_offset(job->parts, child);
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
    const region *part = job->part;
    uint32_t width = region_width(part);
    fill_unreached(job->to_own, width * job->stride);
    if (is_directed(job->parts->map))
        for (uint32_t slot = 0; part->children && slot < width; slot++)
            add_child_steps(job->parts, part, slot, way, job->to_own + slot * job->stride,
                            job->line);
    else
        for (uint32_t c = 0; c < part->children; c++)
            lay_undirected_child(job, &job->parts->regions[part->first_child + c]);
    /* Arcs are found from their own end, since a boundary node may have any number elsewhere. */
    for (uint32_t own = 0; own < part->own; own++) {
        add_arc_steps(job->parts, job->land, job->id, own, reversed(way), job->to_own + own,
                      job->stride, width);
        job->to_own[own * job->stride + own] = 0;
    }
}

/* Copies the closed square's entries beside the diagonal, in both directions. */
static void note_neighbours(const filling *job) {
    for (size_t own = 0, count = job->part->own; own < count; own++) {
        const uint32_t *diagonal = job->to_own + own * (job->stride + 1);
        job->ahead[own] = own + 1 < count ? diagonal[1] : UNREACHED;
        job->back[own] = own + 1 < count ? diagonal[job->stride] : UNREACHED;
    }
}

static void spread_boundary(const filling *job) {
    const region *part = job->part;
    const kernel *math = job->parts->math;
    size_t kept = 0;
    for (size_t i = 0; i < part->boundary; i++) {
        uint32_t *row = job->to_own + (part->own + i) * job->stride;
        seed *seeds = job->first_steps + kept;
        size_t count = math->thin(row, job->ahead, job->back, part->own, seeds);
        math->relax(row, part->own, job->to_own, job->stride, seeds, count);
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
    const tree *parts = job->parts;
    const region *part = job->part;
    for (uint32_t c = 0, own = part->own; c < part->children; c++) {
        size_t position = positions_in_child(parts, part, c)[own + i];
        if (position == NO_SLOT)
            continue;
        const region *child = &parts->regions[part->first_child + c];
        const uint32_t *row =
            region_matrix(parts, child) + block_row_offset(parts, child, position);
        const uint16_t *slots = slots_in_parent(parts, child);
        for (size_t j = child->gates, end = block_row_length(parts, child, position); j < end; j++)
            lower_to_entry(&job->line[slots[j] - own], row + j);
    }
}

static void fill_block(const filling *job, uint32_t *matrix) {
    const tree *parts = job->parts;
    const region *part = job->part;
    const uint32_t *to_boundary = matrix + rows_offset(parts, part, FORWARD) + part->own;
    for (size_t i = 0, first = 0; i < part->boundary; first = job->steps_end[i++]) {
        size_t length = block_row_length(parts, part, i);
        fill_unreached(job->line, length);
        parts->math->relax(job->line, length, to_boundary, region_width(part),
                           job->first_steps + first, job->steps_end[i] - first);
        add_block_steps(job, i);
        job->line[i] = 0;
        memcpy(matrix + block_row_offset(parts, part, i), job->line, length * sizeof *matrix);
    }
}

static void fill_own_rows(const filling *job, direction way, uint32_t *matrix) {
    const region *part = job->part;
    size_t width = region_width(part);
    uint32_t *rows = matrix + rows_offset(job->parts, part, reversed(way));
    lay_steps(job, way);
    if (way == FORWARD && is_directed(job->parts->map)) {
        /* The rows of the other direction are done, and hold the closed square already. */
        const uint32_t *closed = matrix + rows_offset(job->parts, part, FORWARD);
        for (size_t own = 0; own < part->own; own++)
            memcpy(job->to_own + own * job->stride, closed + own * width, part->own * sizeof *rows);
    } else {
        job->parts->math->close(job->to_own, part->own, job->stride);
    }
    note_neighbours(job);
    if (part->children)
        memcpy(matrix + neighbours_offset(job->parts, part, way), job->ahead,
               part->own * sizeof *rows);
    spread_boundary(job);
    transpose(rows, width, job->to_own, job->stride, width, part->own);
}

bool fill_matrix(const tree *parts, const terrain *land, uint32_t id, uint32_t *matrix,
                 arena *scratch) {
    const region *part = &parts->regions[id];
    filling job = {
        .parts = parts, .land = land, .id = id, .part = part, .stride = padded(part->own)};
    do {
        ARENA_TAKE(scratch, job.to_own, region_width(part) * job.stride);
        ARENA_TAKE(scratch, job.line, padded(region_width(part)));
        ARENA_TAKE(scratch, job.ahead, job.stride);
        ARENA_TAKE(scratch, job.back, job.stride);
        ARENA_TAKE(scratch, job.first_steps, (size_t)part->boundary * part->own + 1);
        ARENA_TAKE(scratch, job.steps_end, part->boundary);
    } while (arena_grew(scratch));
    if (scratch->failed)
        return false;
    if (is_directed(parts->map))
        fill_own_rows(&job, BACKWARD, matrix);
    fill_own_rows(&job, FORWARD, matrix);
    fill_block(&job, matrix);
    matrix[LARGE_FLAG] = matrix_is_large(parts, land, id, matrix);
    return true;
}
