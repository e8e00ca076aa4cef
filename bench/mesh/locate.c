#include "locate.h"

#include "../common/measure.h"
#include "../common/random.h"
#include "../common/run.h"

#include <math.h>
#include <pathshm_mesh_build.h>
#include <stdlib.h>

enum {
    SPOTS = 2000,
    SCANNED = 50, /* of those */
    FLOORS = 5,
    FLOOR_HEIGHT = 4,
    STEPS_PER_CELL = 64
};

typedef struct spot {
    double at[3];
} spot;

static spot draw_spot(twister *random, unsigned side, bool has_floors) {
    spot drawn = {{0, 0, has_floors ? FLOOR_HEIGHT * random_below(random, FLOORS) : 0}};
    for (unsigned axis = 0; axis < 2; axis++)
        drawn.at[axis] = (double)random_below(random, side * STEPS_PER_CELL) / STEPS_PER_CELL;
    return drawn;
}

static double squared_distance(const double a[3], const double b[3]) {
    double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z;
}

/* Half of a grid's cells are walls, and their places are left at infinity. */
static pathshm *build_map(twister *random, unsigned side, bool is_grid, spot *places) {
    uint32_t nodes = side * side;
    uint8_t *costs = allocate(nodes, sizeof *costs);
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t row = node / side;
        costs[node] = (uint8_t)random_below(random, 2);
        places[node] = is_grid ? (spot){{node % side, row, costs[node] ? 0 : INFINITY}}
                               : draw_spot(random, side, true);
    }
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE;
    pathshm_error error;
    pathshm_map *map;
    pathshm *cache;
    if ((is_grid ? pathshm_map_grid(side, side, costs, &map, &error)
                 : pathshm_map_graph(nodes, 0, &map, &error)) < 0 ||
        (!is_grid && pathshm_map_set_positions_3d(map, (const double *)places, &error) < 0) ||
        pathshm_build(run_cache_name(), map, &options, &error) < 0 ||
        pathshm_attach(run_cache_name(), PATHSHM_READ, &cache, &error) < 0)
        fail("%s", error.message);
    pathshm_map_destroy(map);
    free(costs);
    return cache;
}

static void measure_map(twister *random, unsigned side, bool is_grid, json_t *row) {
    size_t nodes = (size_t)side * side;
    spot *places = allocate(nodes, sizeof *places), *asked = allocate(SPOTS, sizeof *asked);
    pathshm_place *found = allocate(SPOTS, sizeof *found);
    pathshm *cache = build_map(random, side, is_grid, places);
    for (size_t i = 0; i < SPOTS; i++)
        asked[i] = draw_spot(random, side, !is_grid);
    double start = now_s();
    for (size_t i = 0; i < SPOTS; i++)
        pathshm_locate(cache, asked[i].at, NULL, &found[i]);
    double locate_us = us_since(start) / SPOTS;
    start = now_s();
    for (size_t i = 0; i < SCANNED; i++) {
        double least = INFINITY;
        for (size_t node = 0; node < nodes; node++) {
            double squared = squared_distance(places[node].at, asked[i].at);
            least = squared < least ? squared : least;
        }
        if (least != squared_distance(found[i].at, asked[i].at))
            note_wrong("node %u is not the nearest to %g,%g,%g", found[i].node, asked[i].at[0],
                       asked[i].at[1], asked[i].at[2]);
    }
    double scan_us = us_since(start) / SCANNED;
    report_text(row, "map", is_grid ? "grid" : "graph");
    report_count(row, "nodes", nodes);
    report_figure(row, "locate_us", locate_us);
    report_figure(row, "scan_us", scan_us);
    pathshm_detach(cache);
    free(places);
    free(asked);
    free(found);
}

void measure_locate(unsigned side, unsigned seed, json_t *report) {
    twister random;
    twister_seed(&random, seed);
    measure_map(&random, side, false, report_row(report, "locate"));
    measure_map(&random, side, true, report_row(report, "locate"));
}
