#include "world.h"

#include "../common/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TRIPS_PER_FLOOD = 50
};

ground ground_of(const grid *map) {
    ground land = {(uint32_t)map->width, (uint32_t)map->height, allocate(grid_size(map), 1)};
    for (size_t cell = 0; cell < grid_size(map); cell++)
        land.costs[cell] = map->cells[cell] == CELL_OPEN;
    return land;
}

ground ground_copy(const ground *land) {
    size_t cells = (size_t)land->width * land->height;
    return (ground){land->width, land->height, memcpy(allocate(cells, 1), land->costs, cells)};
}

void add_patches(ground *land, const char *values, int cells_per_patch, twister *random) {
    int width = (int)land->width, height = (int)land->height;
    for (int patch = 0; patch < width * height / cells_per_patch; patch++) {
        int left = random_between(random, 0, width - 1),
            top = random_between(random, 0, height - 1);
        int radius = random_between(random, 4, 18);
        uint8_t value = (uint8_t)(values[random_below(random, (uint32_t)strlen(values))] - '0');
        for (int y = top - radius; y <= top + radius; y++)
            for (int x = left - radius; x <= left + radius; x++)
                if (x >= 0 && y >= 0 && x < width && y < height && land->costs[y * width + x] &&
                    hypot(x - left, y - top) <= radius)
                    land->costs[y * width + x] = value;
    }
}

world world_build(const ground *land, const pathshm_arc *links, size_t link_count,
                  const pathshm_build_options *options) {
    static unsigned made;
    world built;
    pathshm_map *map;
    pathshm_error error;
    snprintf(built.name, sizeof built.name, "%s-%u", run_cache_name(), made++);
    double start = now_s();
    if (pathshm_map_grid(land->width, land->height, land->costs, &map, &error) != PATHSHM_OK ||
        pathshm_map_add_arcs(map, links, link_count, &error) != PATHSHM_OK ||
        pathshm_build(built.name, map, options, &error) != PATHSHM_OK)
        fail("%s", error.message);
    built.build_s = now_s() - start;
    pathshm_map_destroy(map);
    built.cache = attach(built.name, PATHSHM_WRITE);
    must(built.cache, pathshm_repair(built.cache));
    return built;
}

void world_destroy(world *built) {
    pathshm_detach(built->cache);
    pathshm_destroy(built->name, NULL);
}

static pathshm_info info_of(const world *built) {
    pathshm_info info;
    must(built->cache, pathshm_get_info(built->cache, &info));
    return info;
}

double world_bytes(const world *built) {
    return (double)info_of(built).bytes;
}

/* Each flood gives trips to one goal. They are spread out, so that no climb serves the next. */
trip *world_trips(const world *built, const pathshm_options *options, size_t count,
                  twister *random) {
    pathshm_info info = info_of(built);
    pathshm_options toward = options ? *options : (pathshm_options)PATHSHM_OPTIONS_INIT;
    pathshm_reached *reached = allocate(info.nodes, sizeof *reached);
    trip *trips = allocate(count, sizeof *trips);
    size_t floods = count / TRIPS_PER_FLOOD + 2;
    toward.flags |= PATHSHM_TOWARD_SOURCE;
    for (size_t flood = 0, tries = 0, found; flood < floods; tries++) {
        pathshm_node goal = random_below(random, info.node_limit);
        must(built->cache, pathshm_flood(built->cache, goal, &toward, reached, info.nodes, &found));
        if (tries > 1000 * floods)
            fail("the map has no room for trips");
        /* Not within a pocket. */
        if (found <= info.nodes / 20)
            continue;
        for (size_t i = flood++; i < count; i += floods) {
            pathshm_reached start = reached[random_below(random, (uint32_t)found)];
            trips[i] = (trip){start.node, goal, start.cost};
        }
    }
    free(reached);
    return trips;
}

summary time_world_paths(const world *built, const pathshm_options *options, const trip *trips,
                         size_t count, unsigned passes) {
    finder paths = path_finder(built->cache, options);
    double *each_us = allocate(count, sizeof *each_us);
    summary best = {.mean = INFINITY};
    for (unsigned pass = 0; pass < passes; pass++) {
        prepare_pass(&paths, trips, count);
        for (size_t i = 0; i < count; i++) {
            double start = now_s(), cost = finder_find(&paths, &trips[i]).cost;
            each_us[i] = us_since(start);
            if (!same_cost(cost, trips[i].cost))
                note_wrong("%u to %u costs %g, and a flood says %g", trips[i].from, trips[i].to,
                           cost, trips[i].cost);
        }
        summary times = summarise(each_us, count);
        best = times.mean < best.mean ? times : best;
    }
    free(each_us);
    finder_destroy(&paths);
    return best;
}

double time_world_edit(const world *built, const char *named_view, pathshm_edit edit) {
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.edits = &edit;
    batch.edit_count = 1;
    batch.named_view = named_view;
    double start = now_s();
    must(built->cache, pathshm_apply_batch(built->cache, &batch, NULL));
    must(built->cache, pathshm_repair(built->cache));
    return us_since(start);
}
