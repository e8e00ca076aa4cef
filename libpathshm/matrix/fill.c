/* Floyd-Warshall runs over the own nodes alone. A boundary node is never passed through, so its
 * costs are its first steps spread over the closed rows: a product that skips many rows. */
#include "matrix/fill.h"

#include "matrix/pack.h"
#include "matrix/steps.h"
#include "matrix/valleys.h"

#include <string.h>

typedef struct filling {
    region_steps steps;
    const kernel_ops *kernel;
    size_t own, width, stride;
    bool directed;
    flat_matrix flat;
    uint32_t *to_own; /* for each slot, a row of its steps and then its costs to the own nodes */
    uint32_t *line, *child_line; /* one row each */
    uint32_t *gaps;
    seed *first_steps; /* those that each boundary node's costs come from, one node after another */
    size_t *steps_end; /* for each boundary node, where its first steps end */
} filling;

/* Reads the half blocks in the order that they are stored, where add_child_steps() would gather. */
static void lay_gates_both_ways(const filling *job) {
    const region_tree *tree = job->steps.tree;
    for (size_t c = 0; c < job->steps.region->children; c++) {
        const cost_matrix *child = &job->steps.children[c];
        const uint64_t *gates = child_masks(tree, job->steps.region, c);
        size_t position = 0;
        FOR_EACH_BIT(own, gates, bit_words(job->own)) {
            job->kernel->read_block(child, FORWARD, position, position, job->line);
            job->kernel->lower_expanded(job->to_own + own * job->stride, gates, own, job->line);
            position++;
        }
    }
    for (size_t i = 1; i < job->own; i++)
        for (size_t j = 0; j < i; j++)
            job->to_own[j * job->stride + i] = job->to_own[i * job->stride + j];
}

static void lay_steps(const filling *job, direction way) {
    fill_unreached(job->to_own, job->width * job->stride);
    if (job->steps.region->children) {
        if (!job->directed)
            lay_gates_both_ways(job);
        for (size_t slot = job->directed ? 0 : job->own; slot < job->width; slot++)
            add_child_steps(&job->steps, (uint32_t)slot, way, job->to_own + slot * job->stride,
                            job->line);
    }
    /* Arcs are found from their own end, since a boundary node may have any number elsewhere. */
    for (uint32_t own = 0; own < job->own; own++) {
        add_arc_steps(&job->steps, own, reversed(way), job->to_own + own, job->stride,
                      (uint32_t)job->width);
        job->to_own[own * job->stride + own] = 0;
    }
}

static void spread_boundary(const filling *job) {
    memset(job->gaps, 0, (job->stride + 1) * sizeof *job->gaps);
    for (size_t own = 1; own < job->own; own++) {
        const uint32_t *diagonal = job->to_own + own * (job->stride + 1);
        job->gaps[own] = gap_between(*(diagonal - job->stride), diagonal[-1]);
    }
    for (size_t slot = job->own, kept = 0; slot < job->width; slot++) {
        uint32_t *row = job->to_own + slot * job->stride;
        seed *seeds = job->first_steps + kept;
        size_t count = job->kernel->thin(row, job->gaps, job->own, seeds);
        job->kernel->relax(row, job->own, job->to_own, job->stride, seeds, count);
        job->steps_end[slot - job->own] = kept += count;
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

static void fill_rows(const filling *job, direction way) {
    lay_steps(job, way);
    if (way == FORWARD && job->directed) {
        /* The rows of the other direction are done, and hold the closed square already. */
        for (size_t own = 0; own < job->own; own++)
            memcpy(job->to_own + own * job->stride, job->flat.rows[FORWARD] + own * job->width,
                   job->own * sizeof *job->to_own);
    } else {
        job->kernel->close(job->to_own, job->own, job->stride);
    }
    spread_boundary(job);
    transpose(job->flat.rows[reversed(way)], job->width, job->to_own, job->stride, job->width,
              job->own);
}

/* Lowers the first `length` of `row` to the children's entries from boundary position `i`. */
static void add_block_steps(const filling *job, size_t i, size_t length, uint32_t *row) {
    const region_tree *tree = job->steps.tree;
    uint32_t bit = mask_bit(job->steps.region, (uint32_t)(job->own + i));
    for (size_t c = 0; c < job->steps.region->children; c++) {
        const tree_region *child = job->steps.children[c].region;
        size_t position = position_by_mask(child_masks(tree, job->steps.region, c), bit);
        if (position == NO_SLOT)
            continue;
        job->kernel->read_block(&job->steps.children[c], FORWARD, position,
                                job->directed ? child->boundary : position, job->child_line);
        job->kernel->lower_expanded(row,
                                    child_masks(tree, job->steps.region, c) + bit_words(job->own),
                                    length, job->child_line + child->gates);
    }
}

/* Each row spills over the next, which is then filled. */
static void fill_block(const filling *job) {
    uint32_t *row = job->flat.block;
    for (size_t i = 0, first = 0, boundary = job->width - job->own; i < boundary;
         first = job->steps_end[i++]) {
        size_t length = job->directed ? boundary : i;
        fill_unreached(row, length);
        job->kernel->relax(row, length, job->flat.rows[FORWARD] + job->own, job->width,
                           job->first_steps + first, job->steps_end[i] - first);
        add_block_steps(job, i, length, row);
        row[i] = 0;
        row += length;
    }
}

static bool take_room(filling *job, arena *scratch) {
    do {
        ARENA_TAKE(scratch, job->line, 2 * padded(job->width) + VECTOR);
        ARENA_TAKE(scratch, job->child_line, padded(job->width) + VECTOR);
        ARENA_TAKE(scratch, job->to_own, job->width * job->stride);
        ARENA_TAKE(scratch, job->gaps, job->stride + 1);
        ARENA_TAKE(scratch, job->first_steps, (job->width - job->own) * job->own + 1);
        ARENA_TAKE(scratch, job->steps_end, job->width - job->own);
        flat_matrix_take(&job->flat, job->steps.tree, job->steps.id, scratch);
    } while (arena_grew(scratch));
    return !scratch->failed;
}

bool fill_matrix(const region_tree *tree, const map_terrain *terrain, uint32_t id, arena *scratch,
                 packed_matrix *filled) {
    filling job;
    steps_begin(&job.steps, tree, terrain, id);
    *filled = (packed_matrix){.words = store_bytes(&tree->store, 0, 0)};
    if (find_empty_form(&job.steps, &filled->form))
        return true;
    job.kernel = tree->kernel;
    job.own = job.steps.region->own;
    job.width = region_width(job.steps.region);
    job.stride = padded(job.own);
    job.flat.flags = 0;
    if (!take_room(&job, scratch))
        return false;
    job.flat.flags = flags_of_steps(&job.steps, FORM_DIRECTED | FORM_LARGE, job.line);
    job.directed = job.flat.flags & FORM_DIRECTED;
    if (job.directed && !take_room(&job, scratch))
        return false;
    if (job.directed)
        fill_rows(&job, BACKWARD);
    fill_rows(&job, FORWARD);
    fill_block(&job);
    *filled = pack_matrix(tree, id, &job.flat);
    return true;
}
