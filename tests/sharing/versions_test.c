/* A pass that starts while editors are ahead of the version that it will stamp.
 *
 * If it worked from what it saw live, the next pass would take the nodes back to older states. A
 * child's matrix would then be lower than its parent's allows, though only rises were ever made,
 * and a search that is guided by both would settle nodes too early. */
#include "support/rounds.h"
#include "support/victim.h"

#include <stdlib.h>

enum {
    NODES = 60,
    RISES = 8
};

typedef struct schedule {
    rng random;
    world model;
    pathshm *repairer, *editor, *reader;
    pathshm_edit rises[RISES];
    pid_t stopped_editor;
} schedule;

static world roads(rng *random) {
    world model = world_graph(NODES);
    for (pathshm_node node = 0; node < NODES; node++)
        for (pathshm_node step = 1; step < 8; step += 5) {
            double weight = 1 + rng_below(random, 5);
            if (node + step < NODES) {
                world_add_arc(&model, node, node + step, weight);
                world_add_arc(&model, node + step, node, weight);
            }
        }
    return model;
}

static pathshm_status raise_costs(schedule *play, uint16_t cost) {
    for (size_t i = 0; i < RISES; i++)
        play->rises[i].value = cost;
    world_apply(&play->model, play->rises, RISES);
    return pathshm_apply(play->editor, play->rises, RISES, NULL);
}

static pathshm_status raise_again(void *play) {
    return raise_costs(play, 30);
}

static bool second_rise_is_live(const schedule *play) {
    for (size_t i = 0; i < RISES; i++) {
        pathshm_node_state state;
        pathshm_get_node(play->reader, NULL, play->rises[i].node, &state);
        if (state.cost != 30)
            return false;
    }
    return true;
}

/* One batch is applied, and the next is live but not yet applied. */
static pathshm_status get_ahead(void *context) {
    schedule *play = context;
    ASSERT_STATUS(raise_costs(play, 2), PATHSHM_OK);
    play->stopped_editor = victim_start(NULL, raise_again, play, 0);
    while (!second_rise_is_live(play))
        ck_assert(victim_step(play->stopped_editor));
    for (size_t i = 0; i < RISES; i++)
        play->model.spots[play->rises[i].node].cost = 30;
    return PATHSHM_OK;
}

/* A third rise keeps the stale matrices from answering by themselves. */
static pathshm_status finish_and_ask(void *context) {
    schedule *play = context;
    victim_finish(play->stopped_editor);
    play->stopped_editor = 0;
    for (int i = 0; i < 3; i++)
        world_edit_node(&play->model, play->editor, PATHSHM_SET_COST, 40,
                        rng_below(&play->random, NODES));
    for (pathshm_node from = 0; from < NODES; from += 3) {
        double *costs = world_costs(&play->model, from), cost;
        for (pathshm_node to = 0; to < NODES; to++)
            if (pathshm_distance(play->reader, from, to, NULL, &cost) != PATHSHM_OK ||
                !costs_agree(cost, costs[to]))
                ck_abort_msg("%u to %u costs %g, and should cost %g", from, to, cost, costs[to]);
        free(costs);
    }
    return PATHSHM_OK;
}

static pathshm_status repair(void *play) {
    return pathshm_repair(((schedule *)play)->repairer);
}

static void run_schedule(uint64_t seed, unsigned early_call, unsigned late_call) {
    schedule play = {.random = rng_seeded(seed)};
    play.model = roads(&play.random);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.region_size = 6;
    const char *name = world_build(&play.model, &options);
    play.repairer = test_attach(name, PATHSHM_WRITE);
    play.editor = test_attach(name, PATHSHM_WRITE);
    play.reader = test_attach(name, PATHSHM_READ);
    for (size_t i = 0; i < RISES; i++)
        play.rises[i] = (pathshm_edit){PATHSHM_SET_COST, 0, rng_below(&play.random, NODES), 0, 0};
    ck_assert_uint_gt(interrupt(repair, early_call, get_ahead, &play), early_call);
    interrupt(repair, late_call, finish_and_ask, &play);
    if (play.stopped_editor)
        finish_and_ask(&play);
    repair_and_check(play.repairer);
    pathshm_detach(play.repairer);
    pathshm_detach(play.editor);
    pathshm_detach(play.reader);
    pathshm_destroy(name, NULL);
    world_free(&play.model);
}

START_TEST(a_guided_search_is_exact_between_two_passes_that_editors_overtook) {
    for (unsigned round = 0; round < 8; round++)
        run_schedule(8 * (unsigned)_i + round, 20 + 9 * (unsigned)_i, 300 + 400 * round);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_guided_search_is_exact_between_two_passes_that_editors_overtook, 8);
}
