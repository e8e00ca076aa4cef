/* One cache in one state gives the same path in every process, with either kernel, whatever edits
 * led there and whatever was asked before. */
#include "support/child.h"
#include "support/span.h"

#include <stdlib.h>

enum {
    PAIRS = 150,
    DETOURS = 12
};

typedef struct record {
    const char *name;
    pathshm_node from[PAIRS], to[PAIRS];
    uint64_t digests[PAIRS];
} record;

static uint64_t digest_of(pathshm *cache, pathshm_node from, pathshm_node to) {
    answer given;
    ask(cache, from, to, true, &given);
    uint64_t digest = (uint64_t)given.status + 16 * (uint64_t)(given.result.cost * 1000);
    for (size_t i = 0; given.status == PATHSHM_OK && i < given.result.length; i++)
        digest = digest * 0x100000001b3 + given.path[i] + 1;
    return digest;
}

/* Each pair on a handle that has never been used, with the portable kernel. */
static pathshm_status take_record(void *context) {
    record *paths = context;
    pathshm *first, *unused;
    setenv("PATHSHM_KERNEL", "portable", 1);
    pathshm_status status = pathshm_attach(paths->name, PATHSHM_READ, &first, NULL);
    for (size_t i = 0; i < PAIRS && status == PATHSHM_OK; i++) {
        status = pathshm_clone(first, &unused);
        paths->digests[i] = digest_of(unused, paths->from[i], paths->to[i]);
        pathshm_detach(unused);
    }
    return status;
}

/* Other trips come between, to the same goal too, since a handle keeps its last goal's climb. */
static void assert_repeats(const record *paths, const world *model, pathshm *cache, rng *random) {
    for (size_t round = 0; round < PAIRS; round++) {
        size_t i = rng_below(random, PAIRS);
        pathshm_node goal = round % 2 ? paths->to[i] : world_random_node(model, random);
        digest_of(cache, world_random_node(model, random), goal);
        ck_assert_msg(digest_of(cache, paths->from[i], paths->to[i]) == paths->digests[i],
                      "the path from %u to %u differs", paths->from[i], paths->to[i]);
    }
}

static void restore_node(world *model, pathshm *cache, pathshm_node node, spot wanted) {
    while (model->spots[node].covers)
        world_edit_node(model, cache, PATHSHM_UNCOVER, 0, node);
    world_edit_node(model, cache, wanted.blocked ? PATHSHM_BLOCK : PATHSHM_UNBLOCK, 0, node);
    world_edit_node(model, cache, PATHSHM_SET_COST, wanted.cost, node);
}

/* Away and back by another way, with queries and with repair at odd moments. */
static void wander(world *model, pathshm *cache, rng *random, pathshm_node goal) {
    world home = world_copy(model);
    pathshm_node edited[DETOURS];
    for (size_t i = 0; i < (size_t)2 * DETOURS; i++) {
        if (i < DETOURS) {
            pathshm_edit edit = world_random_edit(model, random, PATHSHM_NO_NODE);
            world_edit(model, cache, &edit, 1);
            edited[i] = edit.node;
        } else {
            restore_node(model, cache, edited[i - DETOURS], home.spots[edited[i - DETOURS]]);
        }
        digest_of(cache, world_random_node(model, random), goal);
        if (rng_below(random, 3) == 0)
            ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
        if (rng_below(random, 9) == 0)
            pathshm_repair_resign(cache);
    }
    repair_and_check(cache);
    world_free(&home);
}

START_TEST(one_state_has_one_path) {
    rng random = rng_seeded(_i);
    world model = world_random(&random, _i);
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.region_size = _i < WORLD_KINDS ? 0 : 6;
    options.queue_size = 4;
    record *paths = shared_zeroes(sizeof *paths);
    paths->name = world_build(&model, &options);
    for (size_t i = 0; i < PAIRS; i++) {
        paths->from[i] = world_random_node(&model, &random);
        paths->to[i] = i % 3 ? paths->to[i - 1] : world_random_node(&model, &random);
    }
    assert_child_succeeds(child_start(take_record, paths));
    pathshm *cache = test_attach(paths->name, PATHSHM_WRITE);
    for (size_t round = 0; round < 3; round++) {
        assert_repeats(paths, &model, cache, &random);
        wander(&model, cache, &random, paths->to[round]);
        ck_assert(digest_of(cache, paths->from[round], paths->to[round]) == paths->digests[round]);
    }
    assert_repeats(paths, &model, cache, &random);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, one_state_has_one_path, 0, 2 * WORLD_KINDS);
}
