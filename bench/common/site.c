#include "site.h"

#include "measure.h"
#include "run.h"

#include <stdlib.h>

typedef struct asker {
    pathshm *cache;
    pathshm_options options;
    pathshm_node *path;
    size_t capacity;
    bool owns_handle;
} asker;

void must(pathshm *cache, pathshm_status status) {
    if (status < 0)
        fail("%s", pathshm_last_error(cache));
}

pathshm *attach(const char *name, unsigned access) {
    pathshm *cache;
    pathshm_error error;
    if (pathshm_attach(name, access, &cache, &error) != PATHSHM_OK)
        fail("%s", error.message);
    return cache;
}

pathshm_stats stats_of(pathshm *cache) {
    pathshm_stats stats;
    must(cache, pathshm_get_stats(cache, &stats));
    return stats;
}

static answer no_answer(pathshm *cache, pathshm_status status) {
    must(cache, status);
    if (status != PATHSHM_UNREACHABLE && status != PATHSHM_START_BLOCKED &&
        status != PATHSHM_GOAL_BLOCKED)
        note_wrong("a query without limits ended as %s", pathshm_status_name(status));
    return (answer){.cost = NO_PATH};
}

static answer ask_path(void *state, pathshm_node from, pathshm_node to) {
    asker *ask = state;
    pathshm_result result;
    pathshm_status status =
        pathshm_path(ask->cache, from, to, &ask->options, ask->path, ask->capacity, &result);
    if (status != PATHSHM_OK)
        return no_answer(ask->cache, status);
    return (answer){result.cost, ask->path, result.length, result.source};
}

static answer ask_distance(void *cache, pathshm_node from, pathshm_node to) {
    double cost;
    pathshm_status status = pathshm_distance(cache, from, to, NULL, &cost);
    return status == PATHSHM_OK ? (answer){.cost = cost} : no_answer(cache, status);
}

void renew_handle(pathshm **cache, bool detach) {
    pathshm *used = *cache;
    must(used, pathshm_clone(used, cache));
    if (detach)
        pathshm_detach(used);
}

static void asker_forget(void *state) {
    asker *ask = state;
    renew_handle(&ask->cache, ask->owns_handle);
    ask->owns_handle = true;
}

static void asker_destroy(void *state) {
    asker *ask = state;
    if (ask->owns_handle)
        pathshm_detach(ask->cache);
    free(ask->path);
    free(ask);
}

finder path_finder(pathshm *cache, const pathshm_options *options) {
    pathshm_info info;
    must(cache, pathshm_get_info(cache, &info));
    asker *ask = allocate(1, sizeof *ask);
    *ask = (asker){cache, PATHSHM_OPTIONS_INIT, allocate(info.nodes, sizeof *ask->path), info.nodes,
                   false};
    if (options)
        ask->options = *options;
    return ask->options.mode == PATHSHM_BSTAR
               ? (finder){"B*", ask_path, asker_destroy, ask, true, NULL}
               : (finder){"pathshm_path", ask_path, asker_destroy, ask, false, asker_forget};
}

static void keep(void *state) {
    (void)state;
}

finder distance_finder(pathshm *cache) {
    return (finder){"pathshm_distance", ask_distance, keep, cache, false, NULL};
}

static site *site_build(pathshm_map *source, const pathshm_build_options *options) {
    site *place = allocate(1, sizeof *place);
    pathshm_error error;
    double start = now_s();
    if (pathshm_build(run_cache_name(), source, options, &error) != PATHSHM_OK)
        fail("%s", error.message);
    place->build_s = now_s() - start;
    pathshm_map_destroy(source);
    place->cache = attach(run_cache_name(), PATHSHM_WRITE);
    must(place->cache, pathshm_get_info(place->cache, &place->info));
    return place;
}

static site *site_equip(site *place, grid map) {
    place->map = map;
    place->open = grid_open_cells(&place->map, &place->open_count);
    if (place->open_count == 0)
        fail("the map has no open cell");
    place->paths = path_finder(place->cache, NULL);
    place->oracle = tuned_astar(&place->map);
    return place;
}

static grid read_back(const site *place, const char *file) {
    if (!(place->info.flags & PATHSHM_MAP_GRID) || place->info.arcs > 0)
        fail("%s: only a grid without links can be measured", file);
    grid map = grid_create((int)place->info.width, (int)place->info.height, CELL_WALL);
    for (pathshm_node node = 0; node < grid_size(&map); node++) {
        pathshm_node_state state;
        must(place->cache, pathshm_get_node(place->cache, NULL, node, &state));
        if (state.cost > 1 || state.blocked)
            fail("%s: cell %d,%d is a door or has a cost, and only plain grids can be measured",
                 file, grid_x(&map, node), grid_y(&map, node));
        map.cells[node] = state.open ? CELL_OPEN : CELL_WALL;
    }
    grid_refresh(&map, (box){0, 0, map.width, map.height});
    return map;
}

site *site_from_file(const char *file, const pathshm_build_options *options) {
    pathshm_map *source;
    pathshm_error error;
    if (pathshm_map_read(file, NULL, &source, &error) != PATHSHM_OK)
        fail("%s", error.message);
    site *place = site_build(source, options);
    return site_equip(place, read_back(place, file));
}

site *site_from_grid(grid map, const pathshm_build_options *options) {
    _Static_assert(CELL_WALL == 0 && CELL_OPEN == 1, "the cells serve as costs");
    pathshm_map *source;
    pathshm_error error;
    if (pathshm_map_grid((uint32_t)map.width, (uint32_t)map.height, map.cells, &source, &error))
        fail("%s", error.message);
    return site_equip(site_build(source, options), map);
}

void site_destroy(site *place) {
    finder_destroy(&place->paths);
    finder_destroy(&place->oracle);
    pathshm_detach(place->cache);
    pathshm_destroy(run_cache_name(), NULL);
    grid_destroy(&place->map);
    free(place->open);
    free(place);
}

trip site_trip(const site *place, pathshm_node from, pathshm_node to) {
    trip journey = {from, to, NO_PATH};
    journey.cost = finder_find(&place->oracle, &journey).cost;
    return journey;
}

pathshm_node site_random_cell(const site *place, twister *random) {
    return place->open[random_below(random, (uint32_t)place->open_count)];
}

void mirror_edits(grid *map, const pathshm_edit *edits, size_t count) {
    for (const pathshm_edit *edit = edits; edit < edits + count; edit++) {
        box area = {grid_x(map, edit->node), grid_y(map, edit->node),
                    edit->width ? (int)edit->width : 1, edit->height ? (int)edit->height : 1};
        for (int y = area.y; y < area.y + area.height; y++)
            for (int x = area.x; x < area.x + area.width; x++) {
                uint8_t *cell = &map->cells[grid_node(map, x, y)];
                if (*cell != CELL_WALL)
                    *cell = edit->action == PATHSHM_BLOCK ? CELL_BLOCKED : CELL_OPEN;
            }
        grid_refresh(map, area);
    }
}

double site_edit(site *place, const pathshm_edit *edits, size_t count) {
    mirror_edits(&place->map, edits, count);
    double start = now_s();
    must(place->cache, pathshm_apply(place->cache, edits, count, NULL));
    return us_since(start);
}

double site_repair(site *place) {
    double start = now_s();
    must(place->cache, pathshm_repair(place->cache));
    return us_since(start);
}

void site_check(site *place) {
    pathshm_check_report found;
    pathshm_status status = pathshm_check(place->cache, 0, &found);
    if (status == PATHSHM_DAMAGED) {
        note_wrong("%s", pathshm_last_error(place->cache));
        return;
    }
    must(place->cache, status);
    if (found.regions_skipped > 0)
        note_wrong("%u regions are stale after repair", found.regions_skipped);
}
