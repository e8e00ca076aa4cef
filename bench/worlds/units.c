/* `units`: profiles beside caches that were built for each alone, and named views. */
#include "../common/run.h"
#include "world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    GATES = 16,
    WIDEST_GATE = 16,
    TRIES_PER_GATE = 200
};

/* Three sizes by two terrains. The first is the map's own. Value 5 is water. */
static const char *const PROFILES[] = {"foot",
                                       "cart:size=2",
                                       "tank:size=3",
                                       "scout:2=1,5=wall",
                                       "wagon:size=2,2=1,5=wall",
                                       "ram:size=3,2=1,5=wall"};

/* The ground as the cache says that a profile finds it. */
static ground ground_seen(const world *built, const pathshm_options *options, const ground *land) {
    ground seen = ground_copy(land);
    for (pathshm_node cell = 0; cell < land->width * land->height; cell++) {
        pathshm_node_state state;
        must(built->cache, pathshm_get_node_as(built->cache, options, cell, &state));
        seen.costs[cell] = state.open ? state.cost : 0;
    }
    return seen;
}

/* The mean of covering the positions whose square holds the cell, and uncovering them. */
static double time_block(const world *built, const ground *land, pathshm_node cell, uint32_t size) {
    uint32_t x = cell % land->width, y = cell / land->width;
    uint32_t wide = x + 1 < size ? x + 1 : size, tall = y + 1 < size ? y + 1 : size;
    pathshm_edit edit = {PATHSHM_COVER, 0, cell - (wide - 1) - (tall - 1) * land->width, wide,
                         tall};
    double covering_us = time_world_edit(built, NULL, edit);
    edit.action = PATHSHM_UNCOVER;
    return (covering_us + time_world_edit(built, NULL, edit)) / 2;
}

typedef struct timed_trips {
    const world *built;
    const pathshm_options *options;
    const trip *trips;
    double path_us;
} timed_trips;

/* Returns the first's time over the second's. The host's speed may change between rounds, so that
 * is the median of each round's own ratio. */
static double time_both(timed_trips both[2], const settings *chosen) {
    double *ratios = allocate(chosen->passes, sizeof *ratios), times_us[2];
    both[0].path_us = both[1].path_us = INFINITY;
    for (unsigned round = 0; round < chosen->passes; round++) {
        for (size_t i = 0; i < 2; i++) {
            timed_trips *one = &both[i];
            times_us[i] =
                time_world_paths(one->built, one->options, one->trips, chosen->rows, 2).mean;
            one->path_us = fmin(one->path_us, times_us[i]);
        }
        ratios[round] = times_us[0] / times_us[1];
    }
    double median = summarise(ratios, chosen->passes).p50;
    free(ratios);
    return median;
}

typedef struct patches {
    const char *name, *values;
    int cells_per_patch;
} patches;

static void report_profiles(workload *work, const settings *chosen, patches kind, json_t *report) {
    ground land = ground_of(&work->place->map);
    add_patches(&land, kind.values, kind.cells_per_patch, &work->random);
    pathshm_profile profiles[COUNT_OF(PROFILES)];
    for (size_t i = 0; i < COUNT_OF(PROFILES); i++)
        pathshm_profile_parse(PROFILES[i], &profiles[i], NULL);
    pathshm_build_options options = chosen->build;
    options.profiles = profiles + 1;
    options.profile_count = COUNT_OF(PROFILES) - 1;
    world together = world_build(&land, NULL, 0, &options);
    world apart[COUNT_OF(PROFILES)];
    double bytes = world_bytes(&together), bytes_apart = 0, edit_us = 0, edit_apart_us = 0;
    for (size_t i = 0; i < COUNT_OF(PROFILES); i++) {
        pathshm_options unit = PATHSHM_OPTIONS_INIT;
        unit.profile = i ? profiles[i].name : NULL;
        ground seen = ground_seen(&together, &unit, &land);
        apart[i] = world_build(&seen, NULL, 0, &chosen->build);
        trip *trips = world_trips(&apart[i], NULL, chosen->rows, &work->random);
        timed_trips both[2] = {{&together, &unit, trips, 0}, {&apart[i], NULL, trips, 0}};
        double over_alone = time_both(both, chosen);
        json_t *row = report_row(report, "profiles");
        report_text(row, "ground", kind.name);
        report_text(row, "profile", PROFILES[i]);
        report_figure(row, "path_us", both[0].path_us);
        report_figure(row, "over_alone", over_alone);
        bytes_apart += world_bytes(&apart[i]);
        free(trips);
        free(seen.costs);
    }
    /* Each edit goes to all seven in turn, as a game's would, so the host's load weighs alike. */
    for (size_t edit = 0; edit < chosen->cells; edit++) {
        pathshm_node cell = site_random_cell(work->place, &work->random);
        edit_us += time_block(&together, &land, cell, 1);
        for (size_t i = 0; i < COUNT_OF(PROFILES); i++)
            edit_apart_us += time_block(&apart[i], &land, cell, profiles[i].unit_size);
    }
    json_t *row = report_row(report, "together");
    report_text(row, "ground", kind.name);
    report_count(row, "bytes", (uint64_t)bytes);
    report_figure(row, "bytes_over_apart", bytes / bytes_apart);
    report_figure(row, "edit_us", edit_us / chosen->cells);
    report_figure(row, "edit_over_apart", edit_us / edit_apart_us);
    world_destroy(&together);
    for (size_t i = 0; i < COUNT_OF(PROFILES); i++)
        world_destroy(&apart[i]);
    free(land.costs);
}

/* From wall to wall across one of the workload's ways, or one cell of it where no way is narrow. */
static pathshm_edit draw_gate(workload *work) {
    const grid *map = &work->place->map;
    for (int tries = 1;; tries++) {
        const trip *journey = &work->trips[random_below(&work->random, (uint32_t)work->count)];
        answer way = finder_find(&work->place->paths, journey);
        pathshm_node cell = way.length ? way.path[random_below(&work->random, (uint32_t)way.length)]
                                       : journey->from;
        box gate = grid_run(map, cell, tries % 2);
        if (gate.width * gate.height <= WIDEST_GATE)
            return (pathshm_edit){PATHSHM_BLOCK, 0, grid_node(map, gate.x, gate.y),
                                  (uint32_t)gate.width, (uint32_t)gate.height};
        if (tries == TRIES_PER_GATE)
            return (pathshm_edit){PATHSHM_BLOCK, 0, cell, 0, 0};
    }
}

static void add_view(workload *work, const world *built, const char *name) {
    pathshm_edit gates[GATES];
    for (size_t i = 0; i < GATES; i++)
        gates[i] = draw_gate(work);
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.edits = gates;
    batch.edit_count = GATES;
    batch.named_view = name;
    must(built->cache, pathshm_named_view_create(built->cache, name));
    must(built->cache, pathshm_apply_batch(built->cache, &batch, NULL));
}

/* The trips are joined in the view, and so without its gates too. */
static double view_over_plain(workload *work, const settings *chosen, const world *built,
                              const char *name) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.named_view = name;
    trip *trips = world_trips(built, &options, chosen->rows, &work->random);
    trip *plain = allocate(chosen->rows, sizeof *plain);
    for (size_t i = 0; i < chosen->rows; i++) {
        plain[i] = trips[i];
        must(built->cache,
             pathshm_distance(built->cache, plain[i].from, plain[i].to, NULL, &plain[i].cost));
    }
    timed_trips both[2] = {{built, &options, trips, 0}, {built, NULL, plain, 0}};
    double over_plain = time_both(both, chosen);
    free(plain);
    free(trips);
    return over_plain;
}

static void report_views(workload *work, const settings *chosen, uint32_t views, json_t *report) {
    ground land = ground_of(&work->place->map);
    world built = world_build(&land, NULL, 0, &chosen->build);
    char name[PATHSHM_LABEL_MAX];
    for (uint32_t i = 0; i < views; i++) {
        snprintf(name, sizeof name, "team%u", i);
        add_view(work, &built, name);
    }
    double start = now_s();
    must(built.cache, pathshm_repair(built.cache));
    json_t *row = report_row(report, "views");
    report_count(row, "views", views);
    report_figure(row, "repair_s", now_s() - start);
    report_count(row, "with_matrices", stats_of(built.cache).view_layers);
    report_count(row, "bytes", (uint64_t)world_bytes(&built));
    report_figure(row, "first_over_plain", view_over_plain(work, chosen, &built, "team0"));
    report_figure(row, "last_over_plain", view_over_plain(work, chosen, &built, name));
    double blocks_us = 0;
    for (size_t i = 0; i < chosen->cells; i++) {
        pathshm_edit edit = {PATHSHM_COVER, 0, site_random_cell(work->place, &work->random), 0, 0};
        blocks_us += time_world_edit(&built, NULL, edit);
        edit.action = PATHSHM_UNCOVER;
        time_world_edit(&built, NULL, edit);
    }
    report_figure(row, "block_in_all_ms", blocks_us / 1000 / chosen->cells);
    world_destroy(&built);
    free(land.costs);
}

void units_command(const settings *chosen, json_t *report) {
    workload work = workload_open(chosen, report);
    report_profiles(&work, chosen, (patches){"a few lakes", "5", FEW_PATCHES}, report);
    report_profiles(&work, chosen, (patches){"patches of cost", "2235", MANY_PATCHES}, report);
    for (size_t i = 0; i < chosen->views.count; i++)
        report_views(&work, chosen, chosen->views.values[i], report);
    workload_close(&work);
}
