/* One tick: perhaps a building, then orders for idle units, then a step for each. */
#include "game.h"

#include <pathshm_pairs.h>

#define BUILDING_TICKS 10 /* between buildings */
#define BUILDING_SIDE 3
#define PATIENCE 2   /* ticks that a unit waits for another */
#define MOST_IDLE 16 /* in a squad, that get orders in one tick */

static bool is_vacant(const game *world, const pathshm_edit *site) {
    for (unsigned y = 0; y < site->height; y++)
        for (unsigned x = 0; x < site->width; x++) {
            pathshm_node cell = site->node + y * SIDE + x;
            if (world->terrain[cell] != GRASS || world->crowd[cell])
                return false;
        }
    return true;
}

/* The oldest building falls as the next is placed, in one batch. Tanks need the most room, so what
 * leaves them a way from home to their goals leaves the infantry one too. */
static void build(game *world) {
    unsigned team = world->ticks / BUILDING_TICKS % TEAMS;
    pathshm_edit *oldest = &world->buildings[world->score.buildings % MOST_BUILDINGS];
    pathshm_node x = random_below(world, SIDE - BUILDING_SIDE);
    pathshm_node y = SIDE / 4 + random_below(world, SIDE / 2);
    pathshm_edit edits[] = {{PATHSHM_COVER, 0, y * SIDE + x, BUILDING_SIDE, BUILDING_SIDE},
                            *oldest};
    edits[1].action = PATHSHM_UNCOVER;
    pathshm_node places[1 + GOALS] = {world->bases[team]};
    for (unsigned goal = 0; goal < GOALS; goal++)
        places[1 + goal] = world->goals[TANK][goal];
    pathshm_options options = options_for(TANK, team);
    if (!is_vacant(world, edits) ||
        must(world, pathshm_would_cut(world->cache, edits, 1, places, 1 + GOALS, &options, NULL)))
        return;
    must(world, pathshm_apply(world->cache, edits, oldest->action ? 2 : 1, NULL));
    *oldest = edits[0];
    world->score.buildings++;
}

/* Units that are on the move will be elsewhere by the time that anyone gets there. */
static void note_traffic(game *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->squad * KINDS * TEAMS; i++)
        if (world->units[i].waited > 0)
            world->waiting[count++] = world->units[i].at;
    must(world, pathshm_view_avoid(world->cache, world->traffic, world->waiting, count));
}

static void plan(game *world, unit *one, kind type, const pathshm_options *options) {
    pathshm_result result;
    pathshm_status status =
        must(world, pathshm_path(world->cache, one->at, world->goals[type][one->goal], options,
                                 one->path, LONGEST_PATH, &result));
    one->step = 0;
    one->length = status == PATHSHM_OK ? result.length : 0;
    one->stamp = status == PATHSHM_OK ? result.stamp : 0;
}

/* Each idle unit takes the goal that is cheapest after a roll of the dice, but not its last. */
static void give_orders(game *world, unit *squad, kind type, const pathshm_options *options) {
    unit *idle[MOST_IDLE];
    pathshm_pair pairs[MOST_IDLE * GOALS];
    double costs[MOST_IDLE * GOALS];
    size_t count = 0;
    for (unit *one = squad; one < squad + world->squad && count < MOST_IDLE; one++)
        if (one->length == 0)
            idle[count++] = one;
    if (count == 0)
        return;
    for (size_t i = 0; i < count * GOALS; i++)
        pairs[i] = (pathshm_pair){idle[i / GOALS]->at, world->goals[type][i % GOALS]};
    must(world, pathshm_pair_distances(world->cache, pairs, count * GOALS, options, costs, NULL));
    for (size_t i = 0; i < count; i++) {
        double best = PATHSHM_NO_LIMIT;
        for (unsigned goal = 0, last = idle[i]->goal; goal < GOALS; goal++) {
            double cost = costs[i * GOALS + goal] + random_below(world, 2 * SIDE);
            if (goal != last && costs[i * GOALS + goal] != PATHSHM_NO_COST && cost < best) {
                best = cost;
                idle[i]->goal = goal;
            }
        }
        plan(world, idle[i], type, options);
        world->score.orders++;
    }
}

/* The game's own rules, which the cache has never seen as code. */
static void judge_place(game *world, pathshm_node at, kind type, unsigned team) {
    for (unsigned corner = 0; corner < (type == TANK ? 4 : 1); corner++) {
        pathshm_node cell = at + corner / 2 * SIDE + corner % 2;
        uint8_t ground = world->terrain[cell];
        bool fit = ground == FORD ||
                   (type == BOAT ? ground == WATER
                                 : ground == GRASS || (ground == FOREST && type == INFANTRY));
        world->score.trespasses += !fit || world->gate_of[cell] == 1 + !team;
    }
    world->score.own_gates += world->gate_of[at] == 1 + team;
}

/* A unit waits for another, then tries a way round those who wait, and at last pushes past. */
static void advance(game *world, unit *one, kind type, unsigned team, pathshm_options options) {
    size_t cut;
    if (must(world, pathshm_check_path(world->cache, one->path + one->step, one->length - one->step,
                                       &options, &one->stamp, &cut)) == PATHSHM_CUT) {
        world->score.replans++;
        plan(world, one, type, &options);
    }
    if (one->step + 1 >= one->length) {
        world->score.arrivals[type] += one->length > 0;
        one->length = one->waited = 0;
        return;
    }
    pathshm_node next = one->path[one->step + 1];
    if (world->crowd[next] > 0 && ++one->waited <= 2 * PATIENCE) {
        options.view = world->traffic;
        if (one->waited == PATIENCE) {
            world->score.detours++;
            plan(world, one, type, &options);
        }
        return;
    }
    world->crowd[one->at]--;
    world->crowd[next]++;
    one->at = next;
    one->step++;
    one->waited = 0;
    judge_place(world, next, type, team);
}

void game_tick(game *world) {
    if (world->ticks % BUILDING_TICKS == 0)
        build(world);
    note_traffic(world);
    unit *squad = world->units;
    for (unsigned team = 0; team < TEAMS; team++)
        for (kind type = 0; type < KINDS; type++, squad += world->squad) {
            pathshm_options options = options_for(type, team);
            options.flags = PATHSHM_LEAVE_BLOCKED_START; /* A building may touch a tank. */
            give_orders(world, squad, type, &options);
            for (unit *one = squad; one < squad + world->squad; one++)
                if (one->length > 0)
                    advance(world, one, type, team, options);
        }
}
