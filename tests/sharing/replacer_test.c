/* A replacing builder and `destroy`, stopped or killed before each of their writes in turn, and
 * landing at each step of other calls. The scene's cache is BEFORE, and its replacement AFTER. */
#include "cache/handle.h"
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

static bool temporary_name_exists(const scene *play) {
    return access(play->reader->name.next_path, F_OK) == 0;
}

static pathshm_status destroy(void *play) {
    return pathshm_destroy(((scene *)play)->name, NULL);
}

static void build_anew(scene *play) {
    ASSERT_STATUS(scene_build(play, BEFORE), PATHSHM_OK);
    ck_assert(!temporary_name_exists(play));
    scene_assert_repairs_to(play, BEFORE);
}

typedef enum fate {
    RESUMED,
    KILLED_THEN_EDITOR,
    KILLED_THEN_REPAIRER,
    KILLED_THEN_DESTROY,
    KILLED_THEN_BUILD,
    FATES
} fate;

static void end_victim(pid_t victim, fate end) {
    (end == RESUMED ? victim_finish : end_child)(victim);
}

/* Whichever has the name, if any, must be in working order with nothing left beside it. */
static void assert_heir_clears_up(scene *play, fate end, scene_state found, bool gone) {
    pathshm_status expected = gone ? PATHSHM_GONE : PATHSHM_OK;
    if (end == KILLED_THEN_DESTROY) {
        ASSERT_STATUS(destroy(play), gone ? PATHSHM_NO_CACHE : PATHSHM_OK);
        ck_assert(!temporary_name_exists(play));
    } else if (end != KILLED_THEN_BUILD) {
        ASSERT_STATUS((end == KILLED_THEN_REPAIRER ? scene_repair : scene_touch)(play), expected);
        ck_assert(!temporary_name_exists(play));
        ck_assert_int_eq(play->reader->shared->control->moving, gone);
    }
    scene_assert_answers(play, found);
    build_anew(play);
}

static bool name_is_gone(const scene *play) {
    return stats_of(play->reader).gone;
}

static void assert_editors_do_not_hang(scene *play) {
    pathshm_set_patience(play->writer, 0.0002);
    job *const calls[] = {scene_touch, scene_repair};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        pathshm_status status = calls[i](play);
        ck_assert(status == PATHSHM_OK || (status == PATHSHM_BUSY && calls[i] == scene_touch) ||
                  (status == PATHSHM_GONE && name_is_gone(play)));
    }
}

/* A handle that is attached afresh can't have missed a move. */
static scene_state side_of_the_name(const scene *play) {
    scene fresh = *play;
    if (pathshm_attach(play->name, PATHSHM_READ, &fresh.reader, NULL) != PATHSHM_OK)
        return BEFORE;
    scene_state found = scene_side(&fresh);
    pathshm_detach(fresh.reader);
    return found;
}

START_TEST(a_name_moves_whole_or_not_at_all) {
    scene *play = scene_of_two_maps();
    job *work = _i ? destroy : scene_replace;
    unsigned outcomes[2] = {0}, leftovers = 0;
    pid_t victim;
    for (unsigned round = 0; (victim = victim_start(NULL, work, play, round / FATES)); round++) {
        scene_assert_answers(play, side_of_the_name(play));
        assert_editors_do_not_hang(play);
        end_victim(victim, round % FATES);
        scene_state found = side_of_the_name(play);
        ck_assert_int_eq(scene_side(play), found);
        bool gone = name_is_gone(play), done = work == destroy ? gone : found == AFTER;
        ck_assert((done || round % FATES != RESUMED) && (!gone || work == destroy));
        outcomes[done] += round % FATES != RESUMED;
        leftovers += temporary_name_exists(play);
        assert_heir_clears_up(play, round % FATES, found, gone);
    }
    ck_assert(outcomes[false] && outcomes[true] && (leftovers || work == destroy));
    scene_destroy(play);
}

static pathshm_status replace_unless_locked(void *context) {
    scene *play = context;
    pathshm *prober = test_attach(play->name, PATHSHM_WRITE);
    pathshm_set_patience(prober, 0);
    bool locked = pathshm_apply(prober, NULL, 0, NULL) == PATHSHM_BUSY;
    pathshm_detach(prober);
    return locked ? PATHSHM_OK : scene_replace(play);
}

static pathshm_status probe(void *context) {
    scene *play = context;
    ASSERT_NO_FAULT(span_probe(&play->spans[EITHER], play->reader, &play->random, 1));
    return PATHSHM_OK;
}

static pathshm_status edit_and_repair(void *play) {
    TRY(scene_edit(play));
    return scene_repair(play);
}

/* The batch leads to the replacement's state, so the outcome is the same whichever comes first. */
START_TEST(a_replacement_may_land_at_any_step_of_a_call) {
    scene *play = scene_of_two_maps();
    job *const calls[] = {probe, scene_repair, edit_and_repair};
    for (unsigned call = 0, made = 1; call < made; call += 1 + call / 30) {
        /* The handles have one move to make already. */
        ASSERT_STATUS(scene_build(play, BEFORE), PATHSHM_OK);
        made = interrupt(calls[_i], call, replace_unless_locked, play);
        scene_state found = side_of_the_name(play);
        ck_assert(found == AFTER || calls[_i] != edit_and_repair);
        scene_assert_answers(play, found);
        scene_assert_repairs_to(play, found);
    }
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_name_moves_whole_or_not_at_all, 2);
    add_rounds(tests, a_replacement_may_land_at_any_step_of_a_call, 3);
}
