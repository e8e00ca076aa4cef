#include "build/partition/cut.h"

#include <math.h>
#include <string.h>

/* On a grid, METIS wins where walls wind, and that matters most in large pieces. Seams win on open
 * ground, and take a tenth of the time. */
enum {
    METIS_GRID_PIECE = 2000,
    SPARSEST_BOX = 40 /* a box with so many more cells than the piece is not worth sweeping */
};

#define SOLID_SHARE 0.9

/* A bit for each side that has a neighbour of the node. */
static unsigned sides_beside(const cutter *job, const uint8_t *sides, uint32_t at) {
    unsigned seen = 0;
    for (neighbours walk = neighbours_of(job->plan, job->nodes[at]);
         next_neighbour(job->plan, &walk);)
        if (job->local[walk.node])
            seen |= 1u << sides[job->local[walk.node] - 1];
    return seen;
}

static void cut_remaining_arcs(const cutter *job, uint8_t *sides) {
    for (uint32_t at = 0; at < job->count; at++)
        if (sides[at] == LEFT && sides_beside(job, sides, at) & 1u << RIGHT)
            sides[at] = SEPARATOR;
}

static void trim_separator(const cutter *job, uint8_t *sides) {
    for (uint32_t at = 0; at < job->count; at++) {
        if (sides[at] != SEPARATOR)
            continue;
        unsigned beside = sides_beside(job, sides, at);
        sides[at] = !(beside & 1u << RIGHT) ? LEFT : !(beside & 1u << LEFT) ? RIGHT : SEPARATOR;
    }
}

static void count_sides(const cutter *job, const uint8_t *sides, uint32_t sizes[SIDES]) {
    uint32_t right = 0, separator = 0;
    for (uint32_t at = 0; at < job->count; at++) {
        right += sides[at] == RIGHT;
        separator += sides[at] == SEPARATOR;
    }
    sizes[LEFT] = job->count - right - separator;
    sizes[RIGHT] = right;
    sizes[SEPARATOR] = separator;
}

/* Lower is better. A very lopsided cut would make the tree too deep, however small it is. */
static double cut_score(const uint32_t sizes[SIDES]) {
    double left = sizes[LEFT], right = sizes[RIGHT];
    if (fmin(left, right) * 20 <= left + right)
        return INFINITY;
    return (sizes[SEPARATOR] + 1.0) * (left + right) * (left + right) / (left * right);
}

typedef struct contest {
    uint8_t *best, *proposal;
    uint32_t *sizes;
    double score;
} contest;

static void judge(const cutter *job, contest *cuts, bool may_leave_arcs) {
    if (may_leave_arcs)
        cut_remaining_arcs(job, cuts->proposal);
    trim_separator(job, cuts->proposal);
    uint32_t sizes[SIDES];
    count_sides(job, cuts->proposal, sizes);
    if (cut_score(sizes) < cuts->score) {
        cuts->score = cut_score(sizes);
        memcpy(cuts->sizes, sizes, sizeof sizes);
        memcpy(cuts->best, cuts->proposal, job->count);
    }
}

static uint64_t box_cells(const cutter *job) {
    return (uint64_t)job->size.x * (uint64_t)job->size.y;
}

/* A box of hexagons is a parallelogram, which may overhang the map. */
static uint64_t box_cells_on_map(const cutter *job) {
    const graph *map = &job->plan->map;
    if (!map->rules.hex)
        return box_cells(job);
    uint64_t count = 0;
    for (int32_t y = 0; y < job->size.y; y++)
        for (int32_t x = 0; x < job->size.x; x++)
            count += grid_holds(map, (point){job->corner.x + x, job->corner.y + y});
    return count;
}

/* Walls must be few for a piece to fill its box, and then no cut winds much shorter than a seam.
 * Many links would show as a separator that is longer than the box is wide. */
static bool seam_is_enough(const cutter *job, const contest *cuts) {
    return isfinite(cuts->score) &&
           (job->count < METIS_GRID_PIECE ||
            (job->count >= SOLID_SHARE * (double)box_cells_on_map(job) &&
             cuts->sizes[SEPARATOR] * SOLID_SHARE <= MIN(job->size.x, job->size.y)));
}

static bool hold_contest(cutter *job, contest *cuts) {
    const graph *map = &job->plan->map;
    bool has_seams = is_grid(map) && box_cells(job) <= (uint64_t)SPARSEST_BOX * job->count;
    for (unsigned vertical = 0; has_seams && vertical < 2; vertical++) {
        cut_result result = cut_by_seam(job, vertical, cuts->proposal);
        if (result == CUT_NO_MEMORY)
            return false;
        if (result == CUT_MADE)
            judge(job, cuts, map->facts.arc_count != 0);
    }
    if (seam_is_enough(job, cuts))
        return true;
    cut_result result = cut_by_metis(job, cuts->proposal);
    if (result == CUT_MADE)
        judge(job, cuts, true);
    return result != CUT_NO_MEMORY;
}

/* The nodes ascend, so a division is needed only where a row ends. */
static void locate_cells(cutter *job) {
    const graph *map = &job->plan->map;
    point low = {INT32_MAX, INT32_MAX}, high = {0, 0}, cell = {0, 0};
    for (uint32_t at = 0, last = 0; at < job->count; last = job->nodes[at++]) {
        cell.x += (int32_t)(job->nodes[at] - last);
        if ((uint32_t)cell.x >= map->facts.width)
            cell = grid_cell(map, job->nodes[at]);
        point place = job->cells[at] = sheared(map, cell, 1);
        low = (point){MIN(low.x, place.x), MIN(low.y, place.y)};
        high = (point){MAX(high.x, place.x), MAX(high.y, place.y)};
    }
    job->corner = low;
    job->size = (point){high.x - low.x + 1, high.y - low.y + 1};
}

bool cut_piece(cutter *job, uint8_t *sides, uint8_t *spare, uint32_t sizes[SIDES]) {
    if (is_grid(&job->plan->map))
        locate_cells(job);
    for (uint32_t at = 0; at < job->count; at++)
        job->local[job->nodes[at]] = at + 1;
    /* Unless some cut is found, the piece stays whole. */
    memset(sides, SEPARATOR, job->count);
    count_sides(job, sides, sizes);
    contest cuts = {sides, spare, sizes, INFINITY};
    bool done = hold_contest(job, &cuts);
    for (uint32_t at = 0; at < job->count; at++)
        job->local[job->nodes[at]] = 0;
    return done;
}
