/* The level: a walled base for each team, a river with fords between them, and woods and rocks. */
#include "game.h"

#include <pathshm_build.h>
#include <string.h>

const char *const KIND_NAMES[KINDS] = {"infantry", "tank", "boat"};
const char *const TEAM_NAMES[TEAMS] = {"red", "blue"};

static const char *const PROFILES[KINDS] = {"infantry:5=wall", "tank:size=2,3=wall,5=wall",
                                            "boat:4=2,5=1,*=wall"};

enum {
    BASE_RADIUS = 20,
    GATE_WIDTH = 6,
    RIVER_WIDTH = 20
};

static void fill(uint8_t *cells, unsigned left, unsigned top, unsigned width, unsigned height,
                 uint8_t value) {
    for (unsigned y = top; y < top + height; y++)
        memset(cells + y * SIDE + left, value, width);
}

static void draw_base(game *world, unsigned team) {
    unsigned x = team ? SIDE - 2 * BASE_RADIUS : 2 * BASE_RADIUS, y = SIDE / 2;
    unsigned left = x - BASE_RADIUS, top = y - BASE_RADIUS, side = 2 * BASE_RADIUS + 1;
    world->bases[team] = y * SIDE + x;
    fill(world->terrain, left - 4, top - 4, side + 8, side + 8, GRASS);
    fill(world->terrain, left, top, side, side, ROCK);
    fill(world->terrain, left + 1, top + 1, side - 2, side - 2, GRASS);
    for (unsigned far = 0; far < side; far += side - 1) {
        fill(world->gate_of, left + far, y - GATE_WIDTH / 2, 1, GATE_WIDTH, 1 + team);
        fill(world->gate_of, x - GATE_WIDTH / 2, top + far, GATE_WIDTH, 1, 1 + team);
    }
}

static void draw_terrain(game *world) {
    fill(world->terrain, 0, 0, SIDE, SIDE, GRASS);
    for (int i = 0; i < 160; i++) {
        unsigned width = 3 + random_below(world, 12), height = 3 + random_below(world, 12);
        unsigned left = random_below(world, SIDE - width), top = random_below(world, SIDE - height);
        fill(world->terrain, left, top, width, height, i % 3 ? FOREST : ROCK);
    }
    for (unsigned y = 0; y < SIDE; y++) {
        unsigned bend = y % 80 < 40 ? y % 80 : 80 - y % 80;
        fill(world->terrain, SIDE / 2 - 30 + bend, y, RIVER_WIDTH, 1,
             y % 64 / 8 == 3 ? FORD : WATER);
    }
    for (unsigned team = 0; team < TEAMS; team++)
        draw_base(world, team);
    for (pathshm_node cell = 0; cell < SIDE * SIDE; cell++)
        if (world->gate_of[cell])
            world->terrain[cell] = GRASS;
}

static void build_cache(game *world, const char *name) {
    pathshm_error error;
    pathshm_map *map;
    pathshm_profile profiles[KINDS];
    for (kind type = 0; type < KINDS; type++)
        if (pathshm_profile_parse(PROFILES[type], &profiles[type], &error) != PATHSHM_OK)
            fail(error.message);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.profiles = profiles;
    options.profile_count = KINDS;
    if (pathshm_map_grid(SIDE, SIDE, world->terrain, &map, &error) != PATHSHM_OK)
        fail(error.message);
    for (pathshm_node cell = 0; cell < SIDE * SIDE; cell++)
        if (world->gate_of[cell] && pathshm_map_set_door(map, cell, &error) != PATHSHM_OK)
            fail(error.message);
    if (pathshm_build(name, map, &options, &error) != PATHSHM_OK ||
        pathshm_attach(name, PATHSHM_WRITE, &world->cache, &error) != PATHSHM_OK)
        fail(error.message);
    pathshm_map_destroy(map);
}

static void open_gates(game *world, unsigned team) {
    pathshm_edit gates[4 * GATE_WIDTH];
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.edits = gates;
    batch.named_view = TEAM_NAMES[team];
    for (pathshm_node cell = 0; cell < SIDE * SIDE; cell++)
        if (world->gate_of[cell] == 1 + team)
            gates[batch.edit_count++] = (pathshm_edit){.action = PATHSHM_UNBLOCK, .node = cell};
    must(world, pathshm_named_view_create(world->cache, TEAM_NAMES[team]));
    must(world, pathshm_apply_batch(world->cache, &batch, NULL));
}

static pathshm_node somewhere_near(game *world, pathshm_node from, pathshm_options options,
                                   double cost) {
    pathshm_node found;
    options.max_cost = cost;
    if (must(world, pathshm_random_reachable(world->cache, from, &options,
                                             random_below(world, UINT32_MAX), &found, NULL)) !=
        PATHSHM_OK)
        fail("the level has no room there");
    return found;
}

void game_start(game *world, const char *name) {
    const pathshm_node harbour = SIDE / 2 * SIDE + SIDE / 2 + 12;
    draw_terrain(world);
    build_cache(world, name);
    must(world, pathshm_view_create(world->cache, &world->traffic));
    unit *next = world->units;
    for (unsigned team = 0; team < TEAMS; team++) {
        open_gates(world, team);
        for (kind type = 0; type < KINDS; type++) {
            pathshm_node home = type == BOAT ? harbour : world->bases[team];
            for (size_t i = 0; i < world->squad; i++, next++) {
                next->at = somewhere_near(world, home, options_for(type, team), 30);
                world->crowd[next->at]++;
            }
            /* One goal is at home, which the other team can't reach. */
            for (unsigned goal = team; goal < GOALS; goal += TEAMS)
                world->goals[type][goal] = somewhere_near(world, home, options_for(type, team),
                                                          goal == team ? 12 : SIDE / 2);
        }
    }
}
