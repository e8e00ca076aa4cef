/* Readers, editors, a repairer and its standby as threads on one mapping. `make test-tsan` runs
 * this under ThreadSanitizer, which sees races only where they have the same addresses. */
#include "support/board.h"
#include "support/scene.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    ROUNDS = 400
};

typedef struct worker {
    pathshm_status (*turn)(struct worker *);
    const scene *play;
    board *layers; /* in place of the scene; a copy with the worker's handle */
    const pathshm_view *view;
    pathshm *cache;
    span maps;
    rng random;
    pthread_t thread;
    const char *fault;
    atomic_uint turns;
    atomic_bool ending, ended;
} worker;

static pathshm_status read_turn(worker *self) {
    self->fault = span_probe(&self->maps, self->cache, &self->random, 16);
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.view = self->view;
    pathshm_node from = world_random_node(&self->maps.open, &self->random);
    pathshm_status status = pathshm_reachable(self->cache, from, 0, &options);
    if (status != PATHSHM_GOAL_BLOCKED && status != PATHSHM_START_BLOCKED)
        self->fault = "a view that threads share lost its block";
    return PATHSHM_OK;
}

static pathshm_status check_turn(worker *self) {
    pathshm *passing;
    pathshm_status status = pathshm_clone(self->cache, &passing);
    if (status != PATHSHM_OK)
        return status;
    pathshm_stats stats;
    status = pathshm_get_stats(passing, &stats);
    pathshm_detach(passing);
    return status == PATHSHM_OK ? pathshm_check(self->cache, 0, NULL) : status;
}

/* The batches have no covers, so they are valid in any order. */
static pathshm_status edit_turn(worker *self) {
    scene_state to = rng_below(&self->random, 2);
    uint64_t version;
    pathshm_status status =
        pathshm_apply(self->cache, self->play->batches[to], self->play->batch_sizes[to], &version);
    if (status != PATHSHM_OK || rng_below(&self->random, 2))
        return status;
    status = pathshm_sync(self->cache, version, 100);
    return status == PATHSHM_NO_REPAIRER ? PATHSHM_OK : status;
}

/* The role changes hands now and then. */
static pathshm_status repair_turn(worker *self) {
    pathshm_status status = pathshm_repair(self->cache);
    if (rng_below(&self->random, 16) == 0)
        pathshm_repair_resign(self->cache);
    pathshm_repair_wait(self->cache, 0.0005);
    return status == PATHSHM_BUSY ? PATHSHM_OK : status;
}

static pathshm_status restate_turn(worker *self) {
    pathshm_status status = board_edit(self->layers);
    if (status == PATHSHM_OK && rng_below(&self->random, 2))
        status = pathshm_sync(self->cache, PATHSHM_LATEST, 100);
    return status == PATHSHM_NO_REPAIRER ? PATHSHM_OK : status;
}

static pathshm_status probe_turn(worker *self) {
    pathshm_change changes[MOST_CHANGES];
    size_t count;
    board_probe(self->layers, (1 << STATES) - 1, LENSES);
    return pathshm_list_edits(self->cache, changes, MOST_CHANGES, &count, NULL);
}

static void *work(void *context) {
    worker *self = context;
    for (; !self->fault && !atomic_load_explicit(&self->ending, memory_order_relaxed);
         atomic_fetch_add_explicit(&self->turns, 1, memory_order_relaxed)) {
        if (self->turn(self) != PATHSHM_OK)
            self->fault = pathshm_last_error(self->cache);
        if (self->turn == read_turn || self->turn == check_turn || self->turn == probe_turn)
            usleep(20);
    }
    self->ended = true;
    return NULL;
}

static scene *scene_of_many_regions(unsigned kind) {
    rng random = rng_seeded(kind);
    world before = world_random(&random, kind), after = world_copy(&before);
    for (int i = 0; i < 6; i++) {
        pathshm_edit edit = world_random_edit(&after, &random, PATHSHM_NO_NODE);
        edit.action = edit.action == PATHSHM_COVER ? PATHSHM_BLOCK : edit.action;
        world_apply(&after, &edit, 1);
    }
    after.spots[0].cost = after.spots[0].cost % 255 + 1;
    return scene_between(before, after, 0);
}

static void worker_start(worker *self, scene *play, const pathshm_view *view) {
    self->play = play;
    self->view = view;
    self->maps = span_of(&play->models[BEFORE]);
    span_add(&self->maps, &play->models[AFTER]);
    self->random = rng_seeded(rng_below(&play->random, UINT32_MAX));
    ASSERT_STATUS(pathshm_clone(play->writer, &self->cache), PATHSHM_OK);
    ck_assert_int_eq(pthread_create(&self->thread, NULL, work, self), 0);
}

static void worker_end(worker *self) {
    self->ending = true;
    ck_assert_int_eq(pthread_join(self->thread, NULL), 0);
    ASSERT_NO_FAULT(self->fault);
    pathshm_detach(self->cache);
    span_free(&self->maps);
}

START_TEST(threads_share_one_mapping) {
    scene *play = scene_of_many_regions((unsigned[]){1, 4, GRID_KINDS + 2}[_i]);
    pathshm_set_patience(play->writer, 100);
    pathshm_view *view;
    ASSERT_STATUS(pathshm_view_create(play->reader, &view), PATHSHM_OK);
    ASSERT_STATUS(
        pathshm_view_apply(play->reader, view, &(pathshm_edit){.action = PATHSHM_BLOCK}, 1),
        PATHSHM_OK);
    /* The repairers end last, since editors wait for them. */
    worker crew[] = {{.turn = edit_turn},  {.turn = edit_turn},  {.turn = read_turn},
                     {.turn = read_turn},  {.turn = check_turn}, {.turn = repair_turn},
                     {.turn = repair_turn}};
    const size_t count = sizeof crew / sizeof *crew;
    for (size_t i = 0; i < count; i++)
        worker_start(&crew[i], play, view);
    for (size_t i = 0; i < 4; i++)
        WAIT_UNTIL(crew[i].turns >= (i < 2 ? ROUNDS : ROUNDS / 4) || crew[i].ended);
    for (size_t i = 0; i < count; i++)
        worker_end(&crew[i]);
    scene_assert_repairs_to(play, scene_side(play));
    pathshm_view_destroy(view);
    scene_destroy(play);
}

START_TEST(threads_share_profiles_and_named_views) {
    board *play = board_create(_i);
    pathshm_set_patience(play->editor, 100);
    pathshm_repair_resign(play->repairer);
    worker crew[] = {{.turn = restate_turn},
                     {.turn = probe_turn},
                     {.turn = probe_turn},
                     {.turn = repair_turn},
                     {.turn = repair_turn}};
    const size_t count = sizeof crew / sizeof *crew;
    for (worker *self = crew; self < crew + count; self++) {
        ASSERT_STATUS(pathshm_clone(play->editor, &self->cache), PATHSHM_OK);
        self->layers = memcpy(malloc(sizeof *play), play, sizeof *play);
        self->layers->editor = self->layers->reader = self->cache;
        self->layers->random = self->random = rng_seeded((uint64_t)(self - crew));
        ck_assert_int_eq(pthread_create(&self->thread, NULL, work, self), 0);
    }
    for (size_t i = 0; i < 3; i++)
        WAIT_UNTIL(crew[i].turns >= ROUNDS / 4 || crew[i].ended);
    for (size_t i = 0; i < count; i++)
        worker_end(&crew[i]);
    play->now = crew->layers->now;
    for (size_t i = 0; i < count; i++) {
        board_forget_spans(crew[i].layers);
        free(crew[i].layers);
    }
    board_assert_settles(play);
    board_destroy(play);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, threads_share_one_mapping, 0, 3);
    tcase_add_loop_test(tests, threads_share_profiles_and_named_views, 0, 2);
}
