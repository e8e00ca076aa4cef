/* Agents never edit the cache: only doors and buildings do. An agent holds a path, and plans again
 * only if the change feed says that an edit touched it. It waits a little for whoever is in the
 * way, and then goes round. */
#include "agents.h"

#include "touched.h"

#include <stdlib.h>

#define PATIENCE 3 /* turns that an agent waits for another */
#define OPEN_NODE_TRIES 1000

typedef struct agent {
    pathshm_node at;
    size_t place;       /* where it is going, or the first of its choices */
    pathshm_node *path; /* path[step] is `at` */
    size_t step, length, capacity;
    unsigned waited;
} agent;

struct world {
    pathshm *cache;
    rules rules;
    uint64_t random;
    agent *agents;
    pathshm_node *avoid; /* room for every agent */
    /* Nodes mean nothing on another map, so the rest is made again when it is replaced. */
    pathshm_info map;
    pathshm_view *view;
    pathshm_node places[PLACES];
    uint32_t *crowd; /* the number of agents on each node */
    touched edits;
};

static uint32_t random_below(world *game, uint32_t bound) {
    game->random = game->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((game->random >> 32) * bound >> 32);
}

/* May be a closed node on a map that has next to no open ones. */
static pathshm_node random_open_node(world *game) {
    pathshm_node node = 0;
    pathshm_node_state state = {0};
    for (int tries = 0; tries < OPEN_NODE_TRIES && !state.open; tries++) {
        node = random_below(game, game->map.node_limit);
        pathshm_get_node(game->cache, game->view, node, &state);
    }
    return node;
}

static bool map_was_replaced(world *game) {
    pathshm_info now;
    return pathshm_get_info(game->cache, &now) == PATHSHM_OK &&
           now.generation != game->map.generation;
}

static void move_to(world *game, agent *walker, pathshm_node node) {
    game->crowd[walker->at]--;
    game->crowd[node]++;
    walker->at = node;
    walker->waited = 0;
}

/* A view is how one dungeon run gets doors of its own. */
static pathshm_status shut_private_doors(world *game) {
    pathshm_status status = PATHSHM_OK;
    if (game->view)
        pathshm_view_clear(game->view);
    else if (game->rules.private_doors > 0)
        status = pathshm_view_create(game->cache, &game->view);
    game->rules.options.view = game->view;
    for (size_t i = 0; i < game->rules.private_doors && status == PATHSHM_OK; i++) {
        pathshm_edit door = {.action = PATHSHM_BLOCK, .node = random_open_node(game)};
        status = pathshm_view_apply(game->cache, game->view, &door, 1);
    }
    return status;
}

static pathshm_status enter_map(world *game) {
    pathshm_status status = pathshm_get_info(game->cache, &game->map);
    if (status < 0)
        return status;
    free(game->crowd);
    game->crowd = calloc(game->map.node_limit, sizeof *game->crowd);
    if (!game->crowd)
        return PATHSHM_NO_MEMORY;
    status = touched_start(&game->edits, game->cache, &game->map);
    if (status == PATHSHM_OK)
        status = shut_private_doors(game);
    for (size_t i = 0; i < PLACES; i++)
        game->places[i] = random_open_node(game);
    for (agent *walker = game->agents; walker < game->agents + game->rules.agents; walker++) {
        walker->at = random_open_node(game);
        walker->length = walker->waited = 0;
        game->crowd[walker->at]++;
    }
    return status;
}

/* Asks for a path, with a larger buffer if it needs one. */
static pathshm_status find_path(world *game, agent *walker, const pathshm_options *options,
                                pathshm_result *result) {
    const pathshm_node *goals = &game->places[walker->place];
    for (;;) {
        pathshm_status status =
            game->rules.choices > 0
                ? pathshm_nearest(game->cache, walker->at, goals, game->rules.choices, options,
                                  walker->path, walker->capacity, result)
                : pathshm_path(game->cache, walker->at, *goals, options, walker->path,
                               walker->capacity, result);
        if (status != PATHSHM_SHORT_BUFFER)
            return status;
        pathshm_node *larger = realloc(walker->path, 2 * result->length * sizeof *larger);
        if (!larger)
            return PATHSHM_NO_MEMORY;
        walker->path = larger;
        walker->capacity = 2 * result->length;
    }
}

/* Gives the agent a path that keeps off the first `avoid_count` of game->avoid, or none. */
static pathshm_status plan(world *game, agent *walker, size_t avoid_count, tally *counts) {
    pathshm_options options = game->rules.options;
    options.avoid = game->avoid;
    options.avoid_count = avoid_count;
    pathshm_result result;
    pathshm_status status = find_path(game, walker, &options, &result);
    counts->queries++;
    walker->step = walker->length = walker->waited = 0;
    if (map_was_replaced(game)) /* The answer may be in the new map's nodes. */
        return PATHSHM_GONE;
    if (status == PATHSHM_OK || status == PATHSHM_PARTIAL)
        walker->length = result.length;
    else if (status > 0)
        counts->no_path++;
    if (status == PATHSHM_START_BLOCKED) /* It was put down in a wall. */
        move_to(game, walker, random_open_node(game));
    return status;
}

/* Avoids whoever is in the way and all who stand still. The others will have moved on. */
static pathshm_status go_round(world *game, agent *walker, pathshm_node taken, tally *counts) {
    size_t count = 0;
    game->avoid[count++] = taken;
    for (const agent *other = game->agents; other < game->agents + game->rules.agents; other++)
        if (other != walker && other->waited > 0)
            game->avoid[count++] = other->at;
    counts->detours++;
    return plan(game, walker, count, counts);
}

/* PATHSHM_CUT if this turn's edits touched what is left of the path. Waypoints don't say which
 * nodes lie between them, so there, and when the feed was lost, the library checks the way. */
static pathshm_status judge_path(world *game, const agent *walker) {
    const pathshm_node *ahead = walker->path + walker->step;
    size_t length = walker->length - walker->step, cut;
    bool waypoints = game->rules.options.shape != PATHSHM_EVERY_NODE;
    if (game->edits.unknown || (waypoints && game->edits.count > 0))
        return pathshm_check_path(game->cache, ahead, length, &game->rules.options, NULL, &cut);
    return touched_path(&game->edits, ahead, length) ? PATHSHM_CUT : PATHSHM_OK;
}

/* Makes sure that the agent's path, if it can have one, is fit to walk now. */
static pathshm_status think(world *game, agent *walker, tally *counts) {
    if (walker->length == 0) {
        size_t choices = game->rules.choices > 0 ? game->rules.choices : 1;
        walker->place = random_below(game, PLACES - choices + 1);
        return plan(game, walker, 0, counts);
    }
    pathshm_status status = judge_path(game, walker);
    if (status != PATHSHM_CUT)
        return status;
    counts->replans++;
    return plan(game, walker, 0, counts);
}

/* One node of the path a turn. With waypoints, a real game would take its time over each leg. */
static pathshm_status walk(world *game, agent *walker, tally *counts) {
    if (walker->step + 1 == walker->length) {
        counts->arrivals++;
        walker->length = 0;
        return PATHSHM_OK;
    }
    pathshm_node next = walker->path[walker->step + 1];
    if (game->crowd[next] == 0) {
        move_to(game, walker, next);
        walker->step++;
    } else if (++walker->waited > PATIENCE + random_below(game, 2)) {
        /* The chance turn keeps two who meet from stepping aside together for ever. */
        return go_round(game, walker, next, counts);
    }
    return PATHSHM_OK;
}

const char *world_tick(world *game, tally *counts) {
    pathshm_status status = PATHSHM_OK;
    if (!game->crowd || map_was_replaced(game)) {
        counts->maps++;
        status = enter_map(game);
    }
    if (status >= 0)
        status = touched_update(&game->edits, game->cache);
    for (size_t i = 0; i < game->rules.agents && status >= 0; i++) {
        agent *walker = &game->agents[i];
        status = think(game, walker, counts);
        if (status >= 0 && walker->length > 0)
            status = walk(game, walker, counts);
    }
    /* An error that a replacement caused is none: the next tick starts on the new map. */
    if (status >= 0 || map_was_replaced(game))
        return NULL;
    return status == PATHSHM_NO_MEMORY ? "out of memory" : pathshm_last_error(game->cache);
}

world *world_create(pathshm *cache, const rules *given) {
    world *game = malloc(sizeof *game);
    if (!game)
        return NULL;
    *game = (world){.cache = cache,
                    .rules = *given,
                    .random = given->seed,
                    .agents = calloc(given->agents, sizeof(agent)),
                    .avoid = calloc(given->agents, sizeof(pathshm_node))};
    /* A door may shut on an agent, which must still be able to walk out of it. */
    game->rules.options.flags |= PATHSHM_LEAVE_BLOCKED_START;
    if (game->agents && game->avoid)
        return game;
    world_destroy(game);
    return NULL;
}

void world_destroy(world *game) {
    for (size_t i = 0; game->agents && i < game->rules.agents; i++)
        free(game->agents[i].path);
    pathshm_view_destroy(game->view);
    touched_free(&game->edits);
    free(game->agents);
    free(game->avoid);
    free(game->crowd);
    free(game);
}
