#include "support/scene.h"
#include "cache/handle.h"
#include "repair/repairer.h"
#include "support/victim.h"

#include <stdlib.h>

enum {
    REGION_SIZE = 5,
    PROBES = 24
};

static world small_graph(rng *random) {
    world model = world_graph(30);
    for (pathshm_node node = 0; node < model.count; node++) {
        world_add_arc(&model, node, (node + 1) % model.count, 1 + rng_below(random, 9));
        world_add_arc(&model, (node + 2 + rng_below(random, 3)) % model.count, node,
                      rng_below(random, 4));
        model.spots[node].blocked = node % 13 == 5;
    }
    return model;
}

static world small_grid(rng *random, bool linked) {
    world model = world_drawn("...#....../.2.+..##../...#...#3./##.##.+#../......##.#/..#..4....",
                              linked ? 4 : 8, NULL, NULL);
    for (unsigned i = 0; linked && i < 3; i++) {
        pathshm_node from = world_random_node(&model, random);
        world_add_arc(&model, from, world_random_node(&model, random), 2 * i);
    }
    return model;
}

static spot *random_spot(world *model, rng *random, bool open) {
    for (;;) {
        pathshm_node node = world_random_node(model, random);
        if (world_is_open(model, node) == open)
            return &model->spots[node];
    }
}

scene *scene_create(unsigned kind, uint32_t queue_size) {
    rng random = rng_seeded(kind);
    unsigned map = kind / 2 % 3;
    world before = map == 2 ? small_graph(&random) : small_grid(&random, map == 1);
    world after = world_copy(&before);
    if (kind % 2) {
        spot *door = random_spot(&after, &random, false);
        door->blocked = false;
        random_spot(&before, &random, true)->cost += 20;
    }
    random_spot(&after, &random, true)->cost += 5;
    random_spot(&after, &random, true)->blocked = true;
    random_spot(&after, &random, true)->covers = 1;
    scene *play = scene_between(before, after, queue_size);
    play->random = random;
    return play;
}

scene *scene_of_two_maps(void) {
    return scene_between(world_drawn("..#../..+../.3#../.....", 8, NULL, NULL),
                         world_drawn("..#../...../.3#../..+..", 8, NULL, NULL), 0);
}

static void add_edit(scene *play, scene_state to, unsigned action, unsigned value,
                     pathshm_node node) {
    ck_assert_uint_lt(play->batch_sizes[to], COUNT_OF(play->batches[to]));
    play->batches[to][play->batch_sizes[to]++] =
        (pathshm_edit){(uint16_t)action, (uint16_t)value, node, 0, 0};
}

static void plan_batch(scene *play, scene_state to) {
    for (pathshm_node node = 0; node < play->models[to].count; node++) {
        spot old = play->models[!to].spots[node], new = play->models[to].spots[node];
        if (old.blocked != new.blocked)
            add_edit(play, to, new.blocked ? PATHSHM_BLOCK : PATHSHM_UNBLOCK, 0, node);
        if (old.cost != new.cost)
            add_edit(play, to, PATHSHM_SET_COST, new.cost, node);
        if (old.covers != new.covers)
            add_edit(play, to, new.covers ? PATHSHM_COVER : PATHSHM_UNCOVER, 0, node);
    }
}

static pathshm_map *map_with_doors_for_covers(const world *model) {
    world copy = world_copy(model);
    for (pathshm_node node = 0; node < copy.count; node++)
        copy.spots[node].blocked |= copy.spots[node].covers != 0;
    pathshm_map *map = world_map(&copy);
    world_free(&copy);
    return map;
}

scene *scene_between(world before, world after, uint32_t queue_size) {
    scene *play = malloc(sizeof *play);
    *play = (scene){.random = rng_seeded(0),
                    .options = PATHSHM_BUILD_OPTIONS_INIT,
                    .name = test_cache_name(),
                    .models = {before, after},
                    .spans = {span_of(&before), span_of(&after), span_of(&before)}};
    span_add(&play->spans[EITHER], &after);
    play->options.flags = PATHSHM_BUILD_REPLACE;
    play->options.moves = before.moves;
    play->options.region_size = REGION_SIZE;
    play->options.queue_size = queue_size ? queue_size : 16;
    play->options.threads = 1;
    for (scene_state which = BEFORE; which <= AFTER; which++) {
        plan_batch(play, which);
        play->maps[which] = map_with_doors_for_covers(&play->models[which]);
        ASSERT_STATUS(scene_build(play, which), PATHSHM_OK);
        play->rebuilt[which] = test_attach(play->name, PATHSHM_READ);
        play->name = test_cache_name();
    }
    ASSERT_STATUS(scene_build(play, BEFORE), PATHSHM_OK);
    play->reader = test_attach(play->name, PATHSHM_READ);
    play->writer = test_attach(play->name, PATHSHM_WRITE);
    return play;
}

void scene_destroy(scene *play) {
    pathshm_detach(play->reader);
    pathshm_detach(play->writer);
    for (scene_state which = BEFORE; which <= AFTER; which++) {
        pathshm_detach(play->rebuilt[which]);
        pathshm_map_destroy(play->maps[which]);
        world_free(&play->models[which]);
    }
    for (scene_state which = BEFORE; which <= EITHER; which++)
        span_free(&play->spans[which]);
    free(play);
}

static pathshm_status go_to(const scene *play, scene_state to) {
    return pathshm_apply(play->writer, play->batches[to], play->batch_sizes[to], NULL);
}

pathshm_status scene_edit(void *play) {
    return go_to(play, AFTER);
}

pathshm_status scene_undo(void *play) {
    return go_to(play, BEFORE);
}

pathshm_status scene_repair(void *play) {
    return pathshm_repair(((scene *)play)->writer);
}

pathshm_status scene_touch(void *play) {
    return pathshm_apply(((scene *)play)->writer, NULL, 0, NULL);
}

pathshm_status scene_build(scene *play, scene_state which) {
    return pathshm_build(play->name, play->maps[which], &play->options, NULL);
}

pathshm_status scene_replace(void *play) {
    return scene_build(play, AFTER);
}

pathshm_status scene_serve_repair(void *play) {
    for (;;) {
        pathshm_status status = scene_repair(play);
        if (status != PATHSHM_OK && status != PATHSHM_BUSY)
            return status;
        pathshm_repair_wait(((scene *)play)->writer, status == PATHSHM_OK ? 1e6 : 0.001);
    }
}

void scene_repair_by_search(scene *play) {
    play->writer->repairer->state.reviser.method = REPAIR_BY_SEARCH;
}

/* On a busy machine, a repairer may take longer to start than one sync allows. */
void scene_await_repair(scene *play) {
    pathshm_status status = PATHSHM_NO_REPAIRER;
    for (int tries = 0; tries < 10 && status == PATHSHM_NO_REPAIRER; tries++)
        status = pathshm_sync(play->reader, PATHSHM_LATEST, 20);
    ASSERT_STATUS(status, PATHSHM_OK);
}

void scene_kill_editor(scene *play, unsigned further_writes) {
    uint64_t first = stats_of(play->reader).version;
    pid_t editor = victim_start(NULL, scene_edit, play, 0);
    do
        ck_assert(victim_step(editor));
    while (stats_of(play->reader).version == first);
    while (further_writes--)
        ck_assert(victim_step(editor));
    end_child(editor);
}

scene_state scene_side(scene *play) {
    bool fits[] = {true, true};
    for (pathshm_node node = 0; node < play->models[BEFORE].count; node++) {
        spot state = spot_in_cache(play->reader, node);
        for (scene_state which = BEFORE; which <= AFTER; which++)
            fits[which] &= spots_agree(play->models[which].spots[node], state);
    }
    ck_assert_msg(fits[BEFORE] || fits[AFTER], "the batch is neither whole nor absent");
    return fits[AFTER] ? AFTER : BEFORE;
}

void scene_assert_answers(scene *play, scene_state which) {
    ASSERT_NO_FAULT(span_probe(&play->spans[which], play->reader, &play->random, PROBES));
    ck_assert_msg(pathshm_check(play->reader, 0, NULL) == PATHSHM_OK, "%s",
                  pathshm_last_error(play->reader));
}

unsigned scene_odd_counts(const scene *play) {
    const segment *shared = play->reader->shared;
    unsigned odd = 0;
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        odd += shared->layers->stamps[id].writes % 2;
    return odd;
}

void scene_assert_repairs_to(scene *play, scene_state which) {
    repair_and_check(play->writer);
    ASSERT_STATUS(pathshm_sync(play->reader, PATHSHM_LATEST, 0), PATHSHM_OK);
    ck_assert_uint_eq(scene_odd_counts(play), 0);
    ck_assert_int_eq(scene_side(play), which);
    assert_same_derived(play->reader, play->rebuilt[which]);
}
