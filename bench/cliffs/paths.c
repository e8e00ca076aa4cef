/* Single paths while repair lags, in views, and round other units. */
#include "../common/run.h"
#include "../paths/repairs.h"
#include "parts.h"

#include <stdlib.h>

enum {
    NEAR_UNITS = 32,
    UNITS_REACH = 8,
    CELLS_PER_UNIT = 100, /* when they are all over the map */
    SWAMPS = 4,
    SWAMP_REACH = 8,
    SWAMP_COST = 5
};

static void report_laps(survey *run, const char *name, laps *times) {
    summary took = laps_summary(times);
    json_t *row = report_row(run->report, "paths");
    if (run->settled_us == 0)
        run->settled_us = took.mean;
    report_text(row, "name", name);
    report_figure(row, "path_us", took.mean);
    report_figure(row, "path_p99_us", took.p99);
    report_figure(row, "over_settled", took.mean / run->settled_us);
}

static void check_cost(survey *run, const char *name, const trip *wanted, double cost) {
    if (!same_cost(cost, wanted->cost))
        note_wrong_trip(&run->place->map, name, wanted, &(answer){.cost = cost});
}

/* ---- States that stand while many paths are asked */

/* The trips, with their costs on the benchmark's grid as it is now, for the caller to free. */
static trip *trips_now(const survey *run) {
    trip *trips = allocate(run->work.count, sizeof *trips);
    for (size_t i = 0; i < run->work.count; i++)
        trips[i] = site_trip(run->place, run->work.trips[i].from, run->work.trips[i].to);
    return trips;
}

static void time_each(survey *run, const char *name, const trip *trips, size_t count,
                      const pathshm_options *options, laps *times) {
    for (size_t i = 0; i < count; i++) {
        double start = now_s();
        pathshm_result found = find_path(run, trips[i].from, trips[i].to, options);
        laps_add(times, start);
        check_cost(run, name, &trips[i], found.cost);
        if (!options && found.length)
            check_cost(run, name, &trips[i], grid_walk(&run->place->map, run->path, found.length));
    }
}

/* After a pass that warms the handle. */
static void report_standing(survey *run, const char *name, const trip *trips,
                            const pathshm_options *options) {
    laps times = {0};
    time_each(run, name, trips, run->work.count, options, &times);
    laps_summary(&times);
    time_each(run, name, trips, run->work.count, options, &times);
    report_laps(run, name, &times);
}

static void report_in_view(survey *run, const char *name, const trip *trips, pathshm_view *view) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.view = view;
    report_standing(run, name, trips, &options);
    pathshm_view_destroy(view);
}

static void report_opened_gates(survey *run) {
    const char *name = "a gate just opened";
    laps times = {0};
    for (size_t gate = 0; gate < run->gate_count; gate++) {
        size_t first = gate * run->work.count / run->gate_count;
        size_t end = (gate + 1) * run->work.count / run->gate_count;
        edit_as(run, &run->gates[gate], 1, PATHSHM_BLOCK, true);
        edit_as(run, &run->gates[gate], 1, PATHSHM_UNBLOCK, false);
        time_each(run, name, run->work.trips + first, end - first, NULL, &times);
        site_repair(run->place);
    }
    report_laps(run, name, &times);
}

/* Most gates are shut for everyone. The view opens those, and shuts the rest. */
static void report_doors(survey *run) {
    pathshm_edit *gates = run->gates;
    size_t shut = run->gate_count * 3 / 4, rest = run->gate_count - shut;
    set_actions(gates + shut, rest, PATHSHM_BLOCK);
    mirror_edits(&run->place->map, gates + shut, rest);
    trip *trips = trips_now(run);
    edit_as(run, gates, shut, PATHSHM_BLOCK, true);
    set_actions(gates, shut, PATHSHM_UNBLOCK);
    report_in_view(run, "a view with doors", trips, view_of(run, gates, run->gate_count));
    edit_as(run, gates, run->gate_count, PATHSHM_UNBLOCK, true);
    free(trips);
}

static void set_costs(survey *run, pathshm_edit *swamps, uint16_t cost) {
    for (size_t i = 0; i < SWAMPS; i++)
        swamps[i].value = cost;
    must(run->cache, pathshm_apply(run->cache, swamps, SWAMPS, NULL));
    site_repair(run->place);
}

/* The benchmark's grid has no costs, so the repaired matrices give the right answers. */
static void report_swamps(survey *run) {
    const grid *map = &run->place->map;
    pathshm_edit swamps[SWAMPS];
    for (size_t i = 0; i < SWAMPS; i++) {
        pathshm_node centre = site_random_cell(run->place, &run->work.random);
        box area = {grid_x(map, centre) - SWAMP_REACH, grid_y(map, centre) - SWAMP_REACH,
                    2 * SWAMP_REACH + 1, 2 * SWAMP_REACH + 1};
        swamps[i] = edit_of_box(map, area, PATHSHM_SET_COST);
    }
    set_costs(run, swamps, SWAMP_COST);
    trip *trips = allocate(run->work.count, sizeof *trips);
    for (size_t i = 0; i < run->work.count; i++) {
        trips[i] = run->work.trips[i];
        trips[i].cost = find_path(run, trips[i].from, trips[i].to, NULL).cost;
    }
    pathshm_view *view = view_of(run, swamps, SWAMPS);
    set_costs(run, swamps, 1);
    report_in_view(run, "a view with costs", trips, view);
    free(trips);
}

static void report_lifted_block(survey *run) {
    pathshm_node cell = site_random_cell(run->place, &run->work.random);
    pathshm_edit block = {.action = PATHSHM_BLOCK, .node = cell};
    pathshm_view *view = view_of(run, &block, 1);
    block.action = PATHSHM_UNBLOCK;
    must(run->cache, pathshm_view_apply(run->cache, view, &block, 1));
    report_in_view(run, "a view's block, lifted", run->work.trips, view);
}

/* No unit stands on a trip's end, so that every trip has them all in its way. */
static size_t scatter_units(survey *run, pathshm_node *units, size_t wanted) {
    grid *map = &run->place->map;
    uint8_t *is_end = allocate(grid_size(map), 1);
    for (size_t i = 0; i < run->work.count; i++)
        is_end[run->work.trips[i].from] = is_end[run->work.trips[i].to] = true;
    size_t count = 0;
    while (wanted--) {
        units[count] = site_random_cell(run->place, &run->work.random);
        count += !is_end[units[count]];
    }
    free(is_end);
    return count;
}

static void mirror_units(survey *run, const pathshm_node *units, size_t count, uint16_t action) {
    for (size_t i = 0; i < count; i++)
        mirror_edits(&run->place->map, &(pathshm_edit){.action = action, .node = units[i]}, 1);
}

/* Between queries, one unit leaves the map and the last to have left comes back. */
static void report_changing_list(survey *run, pathshm_node *units, size_t count) {
    const char *name = "all units, one moving";
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.avoid = units;
    options.avoid_count = count;
    trip *trips = allocate(run->work.count, sizeof *trips);
    laps times = {0};
    for (int is_timed = 0; is_timed <= 1; is_timed++)
        for (size_t i = 0; i < run->work.count; i++) {
            pathshm_node *moving = &units[i % count], left = *moving;
            *moving = units[(i + 1) % count];
            if (is_timed) {
                time_each(run, name, &trips[i], 1, &options, &times);
            } else {
                mirror_units(run, units, count, PATHSHM_BLOCK);
                trips[i] = site_trip(run->place, run->work.trips[i].from, run->work.trips[i].to);
                mirror_units(run, units, count, PATHSHM_UNBLOCK);
            }
            *moving = left;
        }
    report_laps(run, name, &times);
    free(trips);
}

/* A start is exempt from being avoided, which the oracle does not know, so none is a unit's. */
static void report_short_trips(survey *run, const pathshm_options *options) {
    const grid *map = &run->place->map;
    trip *trips = workload_near_trips(&run->work, run->work.count);
    report_standing(run, "short trips", trips, NULL);
    mirror_units(run, options->avoid, options->avoid_count, PATHSHM_BLOCK);
    for (size_t i = 0; i < run->work.count; i++) {
        bool is_free = map->cells[trips[i].from] == CELL_OPEN;
        trips[i] = site_trip(run->place, is_free ? trips[i].from : run->work.trips[i].from,
                             is_free ? trips[i].to : run->work.trips[i].from);
    }
    mirror_units(run, options->avoid, options->avoid_count, PATHSHM_UNBLOCK);
    report_standing(run, "the same, all units", trips, options);
    free(trips);
}

static void report_all_units(survey *run) {
    size_t count = run->place->open_count / CELLS_PER_UNIT;
    pathshm_node *units = allocate(count + 1, sizeof *units);
    count = scatter_units(run, units, count);
    report_count(run->report, "units", count);
    mirror_units(run, units, count, PATHSHM_BLOCK);
    trip *trips = trips_now(run);
    mirror_units(run, units, count, PATHSHM_UNBLOCK);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.avoid = units;
    options.avoid_count = count;
    report_standing(run, "all units, listed", trips, &options);
    if (count)
        report_changing_list(run, units, count);
    if (!run->is_first_release) {
        pathshm_view *view = view_of(run, NULL, 0);
        must(run->cache, pathshm_view_avoid(run->cache, view, units, count));
        report_in_view(run, "all units, set once", trips, view);
    }
    report_short_trips(run, &options);
    free(trips);
    free(units);
}

/* ---- Obstacles that are there for one path */

typedef enum holder {
    UNREPAIRED,
    REPAIRED,
    AVOIDED,
    BRIEF_VIEW /* its making is timed too */
} holder;

typedef struct obstacle {
    trip journey;
    pathshm_edit blocks[NEAR_UNITS];
    size_t count;
} obstacle;

/* The trip's settled path of `length` nodes is in `run->path`. */
typedef void obstacle_maker(survey *run, size_t length, obstacle *made);

static void block_the_middle(survey *run, size_t length, obstacle *made) {
    const grid *map = &run->place->map;
    box area = {grid_x(map, run->path[length / 2]) - 1, grid_y(map, run->path[length / 2]) - 1, 3,
                3};
    made->blocks[made->count++] = edit_of_box(map, area, PATHSHM_BLOCK);
}

static void add_unit(obstacle *made, pathshm_node cell) {
    if (cell != PATHSHM_NO_NODE && cell != made->journey.from)
        made->blocks[made->count++] = (pathshm_edit){.action = PATHSHM_BLOCK, .node = cell};
}

/* Two of them stand on the way out. */
static void crowd_the_start(survey *run, size_t length, obstacle *made) {
    for (size_t step = 3; step <= UNITS_REACH && step < length; step += 5)
        add_unit(made, run->path[step]);
    for (int draw = 0; draw < 4 * NEAR_UNITS && made->count < NEAR_UNITS; draw++)
        add_unit(made, grid_draw_near(&run->place->map, made->journey.from, UNITS_REACH,
                                      &run->work.random));
}

static void seal_the_goal(survey *run, size_t length, obstacle *made) {
    (void)length;
    made->count = box_round(&run->place->map, made->journey.to, made->blocks);
}

static void block_the_start(survey *run, size_t length, obstacle *made) {
    (void)run, (void)length;
    made->blocks[made->count++] = (pathshm_edit){PATHSHM_BLOCK, 0, made->journey.from, 1, 1};
}

/* The cost of the cheapest of the reachable cells that are nearest to the goal. */
static double partial_cost(const site *place, const trip *journey) {
    const grid *map = &place->map;
    double *costs = allocate(grid_size(map), sizeof *costs), best = NO_PATH;
    int64_t nearest = INT64_MAX;
    if (map->cells[journey->from] == CELL_OPEN)
        tuned_flood(&place->oracle, journey->from, costs);
    for (size_t i = 0; i < place->open_count && map->cells[journey->from] == CELL_OPEN; i++) {
        pathshm_node cell = place->open[i];
        int64_t dx = grid_x(map, cell) - grid_x(map, journey->to);
        int64_t dy = grid_y(map, cell) - grid_y(map, journey->to), apart = dx * dx + dy * dy;
        if (costs[cell] != NO_PATH &&
            (apart < nearest || (apart == nearest && costs[cell] < best))) {
            nearest = apart;
            best = costs[cell];
        }
    }
    free(costs);
    return best;
}

static void work_out_cost(survey *run, obstacle *made, unsigned flags) {
    trip *journey = &made->journey;
    if (flags & PATHSHM_LEAVE_BLOCKED_START)
        return;
    mirror_edits(&run->place->map, made->blocks, made->count);
    journey->cost = flags & PATHSHM_ALLOW_PARTIAL
                        ? partial_cost(run->place, journey)
                        : site_trip(run->place, journey->from, journey->to).cost;
    set_actions(made->blocks, made->count, PATHSHM_UNBLOCK);
    mirror_edits(&run->place->map, made->blocks, made->count);
    set_actions(made->blocks, made->count, PATHSHM_BLOCK);
}

static double time_obstacle(survey *run, obstacle *met, holder held, unsigned flags, laps *times) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_node units[NEAR_UNITS];
    options.flags = flags;
    options.avoid = units;
    for (size_t i = 0; held == AVOIDED && i < met->count; i++)
        units[options.avoid_count++] = met->blocks[i].node;
    bool is_shared = held == UNREPAIRED || held == REPAIRED;
    if (is_shared)
        edit_as(run, met->blocks, met->count, PATHSHM_BLOCK, held == REPAIRED);
    double start = now_s();
    pathshm_view *view = held == BRIEF_VIEW ? view_of(run, met->blocks, met->count) : NULL;
    options.view = view;
    double cost = find_path(run, met->journey.from, met->journey.to, &options).cost;
    laps_add(times, start);
    pathshm_view_destroy(view);
    if (is_shared)
        edit_as(run, met->blocks, met->count, PATHSHM_UNBLOCK, true);
    return cost;
}

/* The oracle has its say beforehand, or it would empty the processor's caches between queries. */
static void report_obstacles(survey *run, const char *name, obstacle_maker *make, holder held,
                             unsigned flags) {
    obstacle *all = allocate(run->work.count, sizeof *all);
    for (size_t i = 0; i < run->work.count; i++) {
        all[i].journey = run->work.trips[i];
        size_t length = find_path(run, all[i].journey.from, all[i].journey.to, NULL).length;
        if (length)
            make(run, length, &all[i]);
        work_out_cost(run, &all[i], flags);
    }
    laps times = {0};
    for (size_t i = 0; i < run->work.count; i++)
        check_cost(run, name, &all[i].journey, time_obstacle(run, &all[i], held, flags, &times));
    report_laps(run, name, &times);
    free(all);
}

void report_paths(survey *run) {
    report_standing(run, "settled", run->work.trips, NULL);
    report_obstacles(run, "a block on the way", block_the_middle, UNREPAIRED, 0);
    report_opened_gates(run);
    report_obstacles(run, "32 units near the start", crowd_the_start, AVOIDED, 0);
    report_all_units(run);
    report_doors(run);
    report_swamps(run);
    report_lifted_block(run);
    report_obstacles(run, "a goal sealed in a view", seal_the_goal, BRIEF_VIEW, 0);
    report_obstacles(run, "the same, partial", seal_the_goal, BRIEF_VIEW, PATHSHM_ALLOW_PARTIAL);
    report_obstacles(run, "leaving a blocked start", block_the_start, REPAIRED,
                     PATHSHM_LEAVE_BLOCKED_START);
    pathshm_options repeatable = PATHSHM_OPTIONS_INIT;
    repeatable.flags = PATHSHM_REPEATABLE;
    if (!run->is_first_release)
        report_standing(run, "repeatable", run->work.trips, &repeatable);
}
