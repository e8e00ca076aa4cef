/* A batch of every kind of item, whose editor stops or dies at each write, or which lands inside a
 * query, a list of edits or the feed; and a replacement that keeps such edits. */
#include "base/array.h"
#include "base/status.h"
#include "support/board.h"
#include "support/rounds.h"
#include "support/victim.h"

#include <limits.h>

/* It begins in that state. */
static board *board_of_round(unsigned round) {
    return board_create(2 * round + round % 2);
}

/* ---- Lists and the feed */

typedef struct listing {
    board *play;
    pathshm_change changes[4 * MOST_CHANGES];
    size_t count;
    pathshm_state state;
    pathshm_status status;
} listing;

static pathshm_status list_edits(void *context) {
    listing *got = context;
    return pathshm_list_edits(got->play->reader, got->changes, COUNT_OF(got->changes), &got->count,
                              &got->state);
}

static unsigned state_with_hash(const board *play, uint64_t hash) {
    unsigned index = 0;
    while (index < STATES && play->states[index].hash != hash)
        index++;
    ck_assert_msg(index < STATES, "the hash is that of no state");
    return index;
}

/* Views may have other slots, and so come in another order. */
static unsigned assert_list_is_whole(const listing *got) {
    unsigned index = state_with_hash(got->play, got->state.hash);
    const board_state *wanted = &got->play->states[index];
    size_t matches = 0;
    for (size_t i = 0; i < got->count; i++)
        for (size_t j = 0; j < wanted->count; j++)
            /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
            matches += memcmp(&got->changes[i], &wanted->changes[j], sizeof *got->changes) == 0;
    ck_assert_msg(matches == wanted->count && got->count == wanted->count,
                  "the list is not that of the state that its hash names");
    return index;
}

static unsigned listed_state(board *play) {
    listing got = {.play = play};
    ASSERT_STATUS(list_edits(&got), PATHSHM_OK);
    return assert_list_is_whole(&got);
}

static pathshm_status edit_twice(void *got) {
    TRY(board_edit(((listing *)got)->play));
    return board_edit(((listing *)got)->play);
}

static pathshm_status edit_once(void *got) {
    return board_edit(((listing *)got)->play);
}

START_TEST(a_list_is_of_one_state_wherever_edits_land) {
    board *play = board_of_round(_i);
    listing got = {.play = play};
    for (unsigned call = 0; call < interrupt(list_edits, UINT_MAX, NULL, &got); call++) {
        interrupt(list_edits, call, call % 4 ? edit_once : edit_twice, &got);
        assert_list_is_whole(&got);
        ASSERT_STATUS(board_go_to(play, _i), PATHSHM_OK);
    }
    board_destroy(play);
}

static pathshm_status read_feed(void *context) {
    listing *got = context;
    got->status = pathshm_changes(got->play->reader, &got->state, got->changes,
                                  COUNT_OF(got->changes), &got->count);
    return PATHSHM_OK;
}

/* The copy refuses changes that do not give it the hash that came with them. */
START_TEST(the_feed_gives_whole_batches_wherever_edits_land) {
    board *play = board_create(0), *copy = board_create(0);
    listing got = {.play = play};
    ASSERT_STATUS(list_edits(&got), PATHSHM_OK);
    for (unsigned call = 0, calls = 1; call < calls; call++) {
        ASSERT_STATUS(board_edit(play), PATHSHM_OK);
        unsigned made = interrupt(read_feed, call, call % 2 ? edit_once : edit_twice, &got);
        calls = MAX(calls, made);
        pathshm_restatement followed = PATHSHM_RESTATEMENT_INIT;
        followed.flags = PATHSHM_RESTATE_TO_HASH;
        if (got.status == PATHSHM_BEHIND) {
            followed.flags |= PATHSHM_RESTATE_ALL;
            got.status = list_edits(&got);
        }
        ASSERT_STATUS(got.status, PATHSHM_OK);
        followed.changes = got.changes;
        followed.count = got.count;
        followed.hash = got.state.hash;
        ASSERT_DONE(pathshm_restate(copy->editor, &followed, NULL),
                    pathshm_last_error(copy->editor));
        state_with_hash(play, got.state.hash);
    }
    board_destroy(play);
    board_destroy(copy);
}

/* ---- Editors */

START_TEST(an_editor_may_stop_at_any_write) {
    board *play = board_create(2 * _i + 1 - _i % 2);
    unsigned either = 1u << play->now | 1u << board_next(play);
    pid_t victim = victim_start(NULL, board_edit, play, 0);
    do {
        board_probe(play, either, LENSES / 2);
        ck_assert(either >> listed_state(play) & 1);
        ASSERT_STATUS(board_repair(play), PATHSHM_OK);
    } while (victim_step(victim));
    play->now = board_next(play);
    board_probe(play, 1u << play->now, LENSES);
    board_assert_settles(play);
    board_destroy(play);
}

START_TEST(an_editor_may_die_at_any_write) {
    board *play = board_of_round(_i);
    unsigned before = play->now, after = board_next(play), wholes = 0, write = 0;
    /* The second batch has every kind of change. */
    unsigned stride = before == 1 ? 1 : 7;
    for (pid_t victim; (victim = victim_start(NULL, board_edit, play, write)); write += stride) {
        end_child(victim);
        ASSERT_STATUS(pathshm_apply(play->editor, NULL, 0, NULL), PATHSHM_OK);
        bool whole = stats_of(play->reader).state_hash != play->states[before].hash;
        wholes += whole;
        play->now = whole ? after : before;
        board_probe(play, 1u << play->now, LENSES / 4);
        board_assert_settles(play);
        ASSERT_STATUS(board_go_to(play, before), PATHSHM_OK);
        ASSERT_STATUS(board_repair(play), PATHSHM_OK);
    }
    ck_assert(wholes > 0 && wholes < write / stride);
    board_destroy(play);
}

typedef struct rewiring {
    pathshm *cache;
    const pathshm_arc_edit *edits;
} rewiring;

static pathshm_status rewire(void *context) {
    const rewiring *orders = context;
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.arc_edits = orders->edits;
    batch.arc_edit_count = 2;
    return pathshm_apply_batch(orders->cache, &batch, NULL);
}

/* No edit of a node stamps the same regions here. The batches shut a gap and make a link light, and
 * undo that. */
START_TEST(an_editor_of_arcs_alone_may_die_at_any_write) {
    static const pathshm_arc_edit batches[2][2] = {
        {{PATHSHM_ARC_OPEN, 0, 3, 4, 0, 0}, {PATHSHM_ARC_RESTORE, 0, 16, 23, 0, 0}},
        {{PATHSHM_ARC_CLOSE, 0, 3, 4, 0, 0}, {PATHSHM_ARC_WEIGH, 0, 16, 23, 0, 1}}};
    rng random = rng_seeded(0);
    world models[2] = {world_drawn("......../.2.#..2./...#....", 8, NULL, NULL)};
    world_add_arc(models, 16, 23, 30);
    world_add_arc(models, 23, 16, 30);
    models[1] = world_copy(models);
    world_apply_arcs(&models[1], batches[1], 2);
    span maps[3] = {span_of(&models[0]), span_of(&models[1]), span_of(&models[0])};
    span_add(&maps[2], &models[1]);
    pathshm *cache = world_cache(models, 4);
    rewiring there = {cache, batches[_i]}, back = {cache, batches[!_i]};
    pid_t victim;
    unsigned write = 0;
    do {
        ASSERT_STATUS(rewire(&back), PATHSHM_OK);
        repair_and_check(cache);
        uint64_t hash = stats_of(cache).state_hash;
        if ((victim = victim_start(NULL, rewire, &there, write++)))
            end_child(victim);
        ASSERT_NO_FAULT(span_probe(&maps[2], cache, &random, 32));
        ASSERT_STATUS(pathshm_apply(cache, NULL, 0, NULL), PATHSHM_OK);
        bool whole = stats_of(cache).state_hash != hash;
        ck_assert(whole || victim);
        ASSERT_NO_FAULT(span_probe(&maps[whole ? _i : !_i], cache, &random, 32));
        repair_and_check(cache);
    } while (victim);
    pathshm_detach(cache);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        span_free(&maps[i]);
    world_free(&models[0]);
    world_free(&models[1]);
}

/* ---- Replacement */

static void assert_state_is_kept(board *play) {
    ck_assert_uint_eq(listed_state(play), play->now);
    board_renew_view(play);
    board_probe(play, 1u << play->now, LENSES / 2);
}

/* Returns whether it was acknowledged. */
static bool try_to_edit(board *play) {
    unsigned before = play->now;
    pathshm_status status = board_edit(play);
    ck_assert(status == PATHSHM_OK || status == PATHSHM_BUSY);
    play->now = status == PATHSHM_OK ? play->now : before;
    return status == PATHSHM_OK;
}

/* Most writes are to the new map before anybody can see it, and those are only sampled. */
START_TEST(kept_edits_outlast_a_replacer_that_stops_or_dies) {
    enum {
        FIRST_WRITES = 6,
        LAST_WRITES = 14
    };

    board *play = board_of_round(_i);
    unsigned before = play->now, writes = 1, acknowledged = 0, refused = 0;
    pathshm_set_patience(play->editor, 0);
    for (pid_t victim = victim_start(NULL, board_replace, play, 0); victim_step(victim); writes++)
        ck_assert_uint_eq(listed_state(play), before);
    for (unsigned write = 0;; write++) {
        if (write >= FIRST_WRITES && write + LAST_WRITES < writes && write % 64)
            continue;
        pid_t victim = victim_start(NULL, board_replace, play, write);
        if (!victim)
            break;
        assert_state_is_kept(play);
        ++*(try_to_edit(play) ? &acknowledged : &refused);
        ((write + _i) % 2 ? victim_finish : end_child)(victim);
        assert_state_is_kept(play);
        board_assert_settles(play);
        ASSERT_STATUS(board_go_to(play, before), PATHSHM_OK);
    }
    ck_assert(acknowledged && refused);
    board_destroy(play);
}

START_TEST(a_dead_editors_batch_is_kept_whole_or_not_at_all) {
    board *play = board_create(_i);
    unsigned before = play->now;
    pid_t victim;
    for (unsigned write = 0; (victim = victim_start(NULL, board_edit, play, write)); write += 17) {
        end_child(victim);
        play->now = listed_state(play);
        ASSERT_STATUS(board_replace(play), PATHSHM_OK);
        assert_state_is_kept(play);
        ASSERT_STATUS(board_go_to(play, before), PATHSHM_OK);
    }
    board_destroy(play);
}

/* ---- Queries */

START_TEST(an_edit_may_land_at_any_call_of_a_query) {
    board *play = board_create(_i);
    for (unsigned lens = _i; lens < LENSES; lens += 5) {
        board_draw(play, lens);
        for (unsigned call = 0; call < interrupt(board_query, UINT_MAX, NULL, play);
             call += 1 + call / 30) {
            unsigned before = play->now;
            board_interrupt_query(play, call, board_edit);
            ASSERT_STATUS(board_go_to(play, before), PATHSHM_OK);
            if (call < 30 || call % 4 == 0)
                ASSERT_STATUS(board_repair(play), PATHSHM_OK);
        }
        ASSERT_STATUS(board_edit_and_repair(play), PATHSHM_OK);
    }
    board_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_list_is_of_one_state_wherever_edits_land, STATES);
    add_rounds(tests, the_feed_gives_whole_batches_wherever_edits_land, 1);
    add_rounds(tests, an_editor_may_stop_at_any_write, STATES);
    add_rounds(tests, an_editor_may_die_at_any_write, STATES);
    add_rounds(tests, an_editor_of_arcs_alone_may_die_at_any_write, 2);
    add_rounds(tests, kept_edits_outlast_a_replacer_that_stops_or_dies, 2);
    add_rounds(tests, a_dead_editors_batch_is_kept_whole_or_not_at_all, 1);
    add_rounds(tests, an_edit_may_land_at_any_call_of_a_query, 2);
}
