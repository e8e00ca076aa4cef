#include "situations.h"

#include "../common/run.h"
#include "repairs.h"

#include <math.h>
#include <stdlib.h>

#define TARGETS 10
#define AGENTS 100 /* for each target */
#define YARD 4     /* from a sealed target to its wall */
#define STALE_STRIDE 4

static double median_cost(const workload *work) {
    double *costs = allocate(work->count, sizeof *costs);
    for (size_t i = 0; i < work->count; i++)
        costs[i] = work->trips[i].cost;
    double median = summarise(costs, work->count).p50;
    free(costs);
    return median;
}

/* Fills `chases` with AGENTS trips to the goal of `far`, from random cells at least `least` away.
 */
static void draw_chasers(workload *work, const trip *far, double least, trip *chases) {
    const site *place = work->place;
    double *costs = allocate(grid_size(&place->map), sizeof *costs);
    pathshm_node *distant = allocate(place->open_count + 1, sizeof *distant);
    tuned_flood(&place->oracle, far->to, costs);
    uint32_t count = 0;
    distant[count++] = far->from;
    for (size_t i = 0; i < place->open_count; i++)
        if (costs[place->open[i]] >= least)
            distant[count++] = place->open[i];
    for (size_t agent = 0; agent < AGENTS; agent++) {
        pathshm_node from = distant[random_below(&work->random, count)];
        chases[agent] = (trip){from, far->to, costs[from]};
    }
    free(costs);
    free(distant);
}

/* Appends a block for each open cell of the square wall round `centre`. */
static size_t add_wall(const grid *map, pathshm_node centre, pathshm_edit *edits, size_t count) {
    for (int dy = -YARD; dy <= YARD; dy++)
        for (int dx = -YARD; dx <= YARD; dx++) {
            int x = grid_x(map, centre) + dx, y = grid_y(map, centre) + dy;
            if ((abs(dx) == YARD || abs(dy) == YARD) && grid_open(map, x, y))
                edits[count++] = edit_of_box(map, (box){x, y, 1, 1}, PATHSHM_BLOCK);
        }
    return count;
}

static bool is_sealed_off(const grid *map, const trip *chase) {
    return map->cells[chase->from] == CELL_OPEN && map->cells[chase->to] == CELL_OPEN &&
           (abs(grid_x(map, chase->from) - grid_x(map, chase->to)) > YARD ||
            abs(grid_y(map, chase->from) - grid_y(map, chase->to)) > YARD);
}

/* The targets take turns, so that nothing is gained from asking for one goal twice running. */
static double time_sealed(site *place, const trip *chases, unsigned passes) {
    pathshm_edit walls[TARGETS * 8 * YARD];
    trip sealed[TARGETS * AGENTS];
    size_t edits = 0, count = 0;
    for (size_t target = 0; target < TARGETS; target++)
        edits = add_wall(&place->map, chases[target * AGENTS].to, walls, edits);
    site_edit(place, walls, edits);
    site_repair(place);
    for (size_t i = 0; i < COUNT_OF(sealed); i++) {
        const trip *chase = &chases[i % TARGETS * AGENTS + i / TARGETS];
        if (is_sealed_off(&place->map, chase))
            sealed[count++] = (trip){chase->from, chase->to, NO_PATH};
    }
    double mean_us = time_trips(&place->map, &place->paths, sealed, count, passes, NULL).mean;
    set_actions(walls, edits, PATHSHM_UNBLOCK);
    site_edit(place, walls, edits);
    site_repair(place);
    return mean_us;
}

void report_pursuits(workload *work, const double *each_us, unsigned passes, json_t *report) {
    site *place = work->place;
    double least = median_cost(work), far_us = 0;
    trip *far = allocate(work->count, sizeof *far), chases[TARGETS * AGENTS];
    size_t count = 0;
    for (size_t i = 0; i < work->count; i++)
        if (work->trips[i].cost >= least) {
            far[count++] = work->trips[i];
            far_us += each_us[i];
        }
    far_us /= (double)count;
    for (size_t target = 0; target < TARGETS; target++)
        draw_chasers(work, &far[target * count / TARGETS], least, &chases[target * AGENTS]);
    free(far);
    double chase_us =
        time_trips(&place->map, &place->paths, chases, COUNT_OF(chases), passes, NULL).mean;
    double unreachable_us = time_sealed(place, chases, passes);
    report_figure(report, "far_us", far_us);
    report_figure(report, "chase_us", chase_us);
    report_figure(report, "chase_over_far", chase_us / far_us);
    report_figure(report, "unreachable_us", unreachable_us);
    report_figure(report, "unreachable_over_far", unreachable_us / far_us);
}

/* Blocks make no trip cheaper, so a legal path at the old cost spares the oracle its search. */
static trip after_blocks(const site *place, const trip *before) {
    answer given = finder_find(&place->paths, before);
    if (given.path && same_cost(given.cost, before->cost) &&
        path_holds(&place->map, before, &given))
        return *before;
    return site_trip(place, before->from, before->to);
}

/* NAN if the trip's path has no cell between its ends. */
static double time_cut(site *place, const trip *row) {
    answer held = finder_find(&place->paths, row);
    if (held.length < 3)
        return NAN;
    pathshm_edit edit = {.action = PATHSHM_BLOCK, .node = held.path[held.length / 2]};
    site_edit(place, &edit, 1);
    trip detour = site_trip(place, row->from, row->to);
    double cut_us = time_trips(&place->map, &place->paths, &detour, 1, 1, NULL).mean;
    edit.action = PATHSHM_UNBLOCK;
    site_edit(place, &edit, 1);
    site_repair(place);
    return cut_us;
}

static void report_cuts(workload *work, json_t *report) {
    double total_us = 0, count = 0;
    for (size_t i = 0; i < work->count; i += STALE_STRIDE) {
        double cut_us = time_cut(work->place, &work->trips[i]);
        total_us += isnan(cut_us) ? 0 : cut_us;
        count += !isnan(cut_us);
    }
    report_figure(report, "stale_cut_us", total_us / count);
}

void report_stale(workload *work, json_t *report) {
    site *place = work->place;
    size_t count = (work->count + STALE_STRIDE - 1) / STALE_STRIDE;
    trip *trips = allocate(count, sizeof *trips);
    pathshm_edit edit = {.node = site_random_cell(place, &work->random)};
    for (edit.action = PATHSHM_BLOCK; edit.action <= PATHSHM_UNBLOCK; edit.action++) {
        bool blocked = edit.action == PATHSHM_BLOCK;
        site_edit(place, &edit, 1);
        for (size_t i = 0; i < count; i++) {
            const trip *row = &work->trips[i * STALE_STRIDE];
            trips[i] = blocked ? after_blocks(place, row) : *row;
        }
        report_figure(report, blocked ? "stale_block_us" : "stale_unblock_us",
                      time_trips(&place->map, &place->paths, trips, count, 1, NULL).mean);
        site_repair(place);
    }
    free(trips);
    report_cuts(work, report);
}
