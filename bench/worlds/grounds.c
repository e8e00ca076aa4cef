/* `grounds`: one map with costs, hexagons or one-way links, and wide open ground. */
#include "../common/run.h"
#include "world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINKS = 10,
    CELLS_PER_OBSTACLE = 5243 /* 200 on 1024x1024 */
};

static void report_ground(workload *work, const settings *chosen, const char *name, world built,
                          json_t *report) {
    trip *trips = world_trips(&built, NULL, chosen->rows, &work->random);
    summary path = time_world_paths(&built, NULL, trips, chosen->rows, chosen->passes);
    json_t *row = report_row(report, "grounds");
    report_text(row, "ground", name);
    report_count(row, "bytes", (uint64_t)world_bytes(&built));
    report_figure(row, "build_s", built.build_s);
    report_figure(row, "path_us", path.mean);
    report_figure(row, "path_p99_us", path.p99);
    double block_us = 0;
    for (size_t i = 0; i < chosen->cells; i++) {
        pathshm_edit edit = {PATHSHM_BLOCK, 0, trips[i % chosen->rows].from, 0, 0};
        block_us += time_world_edit(&built, NULL, edit);
        edit.action = PATHSHM_UNBLOCK;
        time_world_edit(&built, NULL, edit);
    }
    report_figure(row, "block_us", block_us / chosen->cells);
    free(trips);
    world_destroy(&built);
}

/* With scattered rectangles of wall, 2 to 20 cells a side. */
static ground open_ground(int side, twister *random) {
    grid map = grid_create(side, side, CELL_OPEN);
    for (int i = 0; i < side * side / CELLS_PER_OBSTACLE; i++) {
        box wall = {random_between(random, 0, side - 1), random_between(random, 0, side - 1), 0, 0};
        wall.width = random_between(random, 2, 20);
        wall.height = random_between(random, 2, 20);
        grid_fill(&map, wall, CELL_WALL);
    }
    ground land = ground_of(&map);
    grid_destroy(&map);
    return land;
}

void grounds_command(const settings *chosen, json_t *report) {
    workload work = workload_open(chosen, report);
    const pathshm_build_options *plain = &chosen->build;
    pathshm_build_options hexagons = *plain;
    hexagons.hex = PATHSHM_HEX_ODD_R;
    ground land = ground_of(&work.place->map);
    pathshm_arc links[LINKS];
    for (size_t i = 0; i < LINKS; i++) {
        links[i] = (pathshm_arc){site_random_cell(work.place, &work.random), 0, 10};
        links[i].to = site_random_cell(work.place, &work.random);
    }
    report_ground(&work, chosen, "one cost", world_build(&land, NULL, 0, plain), report);
    report_ground(&work, chosen, "hexagons", world_build(&land, NULL, 0, &hexagons), report);
    report_ground(&work, chosen, "one-way links", world_build(&land, links, LINKS, plain), report);
    add_patches(&land, "2235", MANY_PATCHES, &work.random);
    report_ground(&work, chosen, "patches of cost", world_build(&land, NULL, 0, plain), report);
    for (size_t cell = 0; cell < grid_size(&work.place->map); cell++)
        land.costs[cell] = land.costs[cell] ? (uint8_t)random_between(&work.random, 1, 9) : 0;
    report_ground(&work, chosen, "random costs", world_build(&land, NULL, 0, plain), report);
    free(land.costs);
    land = open_ground((int)chosen->side, &work.random);
    report_ground(&work, chosen, "open", world_build(&land, NULL, 0, plain), report);
    free(land.costs);
    workload_close(&work);
}
