/* A worked example: two teams of infantry, tanks and boats, on one cache.
 *
 *   kinds of unit    a profile each, so that one edit reaches all three
 *   a team's gates   shut in the shared map, and open in that team's named view
 *   other units      given to a private view once a tick, and never edits of the cache
 *   choosing goals   one call for the costs of many pairs
 *   buildings        counted covers, placed only where they wall nobody in */
#ifndef PATHSHM_STRATEGY_GAME_H
#define PATHSHM_STRATEGY_GAME_H

#include <pathshm.h>
#include <stdbool.h>

enum {
    SIDE = 256, /* of the map, in cells */
    TEAMS = 2,
    GOALS = 8, /* for each kind of unit */
    MOST_BUILDINGS = 16,
    LONGEST_PATH = 8 * SIDE
};

enum { /* a cell's value */
    ROCK = 0,
    GRASS = 1,
    FOREST = 3,
    FORD = 4,
    WATER = 5
};

typedef enum kind {
    INFANTRY,
    TANK,
    BOAT,
    KINDS
} kind;

extern const char *const KIND_NAMES[KINDS], *const TEAM_NAMES[TEAMS];

typedef struct unit {
    pathshm_node at;
    pathshm_node path[LONGEST_PATH]; /* path[step] is `at` */
    size_t step, length;
    uint64_t stamp;
    unsigned goal, waited;
} unit;

typedef struct score {
    uint64_t orders, detours, replans, buildings;
    uint64_t arrivals[KINDS];
    uint64_t own_gates,
        trespasses; /* steps through a team's own gates, and on to forbidden ground */
} score;

typedef struct game {
    pathshm *cache;
    pathshm_view *traffic;
    uint8_t terrain[SIDE * SIDE];
    uint8_t gate_of[SIDE * SIDE]; /* 1 plus the team, or 0 */
    uint16_t crowd[SIDE * SIDE];  /* the units on each cell */
    pathshm_node bases[TEAMS], goals[KINDS][GOALS];
    pathshm_edit buildings[MOST_BUILDINGS];
    size_t squad;          /* units of one kind in one team */
    unit *units;           /* by team, then by kind */
    pathshm_node *waiting; /* room for every unit */
    uint64_t random, ticks;
    score score;
} game;

static inline uint32_t random_below(game *world, uint32_t bound) {
    world->random = (world->random + 1) * 0x5851f42d4c957f2du;
    return (uint32_t)((world->random >> 32) * bound >> 32);
}

static inline pathshm_options options_for(kind type, unsigned team) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.profile = KIND_NAMES[type];
    options.named_view = TEAM_NAMES[team];
    return options;
}

/* Prints the message and exits. */
_Noreturn void fail(const char *message);

/* Returns `status` unless it is an error. */
pathshm_status must(const game *world, pathshm_status status);

/* Builds the cache `name`, attaches to it, and places the gates, the goals and the units. */
void game_start(game *world, const char *name);
void game_tick(game *world);

#endif
