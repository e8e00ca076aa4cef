/* A pass that starts while editors are ahead of the version that it will stamp.
 *
 * If it worked from what it saw live, the next pass would take the nodes back to older states. A
 * child's matrix would then be lower than its parent's allows, though only rises were ever made,
 * and a search that is guided by both would settle nodes too early. */
#include "cache/handle.h"
#include "repair/repairer.h"
#include "support/rounds.h"
#include "support/victim.h"

#include <stdlib.h>

enum {
    NODES = 60,
    RISES = 8,
    LAPPING_BATCHES = 4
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
    world_edit_node(&play->model, play->editor, PATHSHM_SET_COST, 40,
                    play->rises[rng_below(&play->random, RISES)].node);
    for (pathshm_node from = 0; from < NODES; from += 11) {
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

/* Each batch changes every one of the nodes. */
static void assert_works_from_one_version(const schedule *play, uint64_t first_version) {
    const terrains *own = &play->repairer->repairer->state.terrains;
    if (own->version == NO_VERSION || own->version < first_version)
        return;
    uint64_t batches = (own->version - first_version) / RISES;
    for (size_t i = 0; i < RISES; i++)
        ck_assert_uint_eq(own->layers->ground[NEW][play->rises[i].node],
                          batches ? batches > 1 ? 30 : 2 : 1);
}

/* Returns the calls that the first pass made. */
static unsigned run_schedule(schedule *play, bool lapped, unsigned early_call) {
    pathshm_repair_resign(play->repairer);
    ASSERT_STATUS(lapped ? repair(play) : PATHSHM_OK, PATHSHM_OK);
    for (uint16_t cost = 1 + (lapped ? LAPPING_BATCHES : 0); cost; cost--)
        ASSERT_STATUS(raise_costs(play, cost), PATHSHM_OK);
    uint64_t first_version = stats_of(play->reader).version;
    unsigned calls = interrupt(repair, early_call, get_ahead, play);
    if (calls <= early_call)
        return calls;
    assert_works_from_one_version(play, first_version);
    interrupt(repair, rng_below(&play->random, 3000), finish_and_ask, play);
    if (play->stopped_editor)
        finish_and_ask(play);
    repair_and_check(play->repairer);
    return calls;
}

/* The pass is a new repairer's first, or one that finds itself lapped. It reads the versions and
 * the edits early, so later calls are only sampled. */
START_TEST(a_pass_that_editors_overtake_works_from_one_version) {
    schedule play = {.random = rng_seeded(_i)};
    play.model = roads(&play.random);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.region_size = 6;
    options.queue_size = (LAPPING_BATCHES - 1) * RISES;
    const char *name = world_build(&play.model, &options);
    play.repairer = test_attach(name, PATHSHM_WRITE);
    play.editor = test_attach(name, PATHSHM_WRITE);
    play.reader = test_attach(name, PATHSHM_READ);
    for (pathshm_node i = 0; i < RISES; i++)
        play.rises[i] =
            (pathshm_edit){PATHSHM_SET_COST, 0, 7 * i + rng_below(&play.random, 7), 0, 0};
    for (unsigned call = 0; call < run_schedule(&play, _i, call);)
        call += 1 + call / 8;
    pathshm_detach(play.repairer);
    pathshm_detach(play.editor);
    pathshm_detach(play.reader);
    world_free(&play.model);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_pass_that_editors_overtake_works_from_one_version, 2);
}
