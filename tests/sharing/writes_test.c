/* The other tests stop a process only at crash points. This one shows that they miss no write: from
 * one point to the next, at most one word of the segment changes. */
#include "cache/handle.h"
#include "support/rounds.h"
#include "support/scene.h"
#include "support/victim.h"

#include <stdlib.h>

typedef struct watch {
    const segment *shared;
    uint64_t *seen;
} watch;

static size_t words_changed(const watch *eye) {
    const uint64_t *words = (const void *)eye->shared->base;
    size_t changed = 0;
    for (section which = 0; which < SECTION_COUNT; which++) {
        size_t first = eye->shared->plan.offset[which] / sizeof *words;
        size_t bytes = which < FIRST_GROWING_SECTION ? eye->shared->plan.bytes[which]
                                                     : segment_allocated(eye->shared, which);
        for (size_t i = first; i < first + (bytes + sizeof *words - 1) / sizeof *words; i++) {
            changed += eye->seen[i] != words[i];
            eye->seen[i] = words[i];
        }
    }
    return changed;
}

static pathshm_status live_through_everything(void *context) {
    scene *play = context;
    job *const life[] = {scene_edit, scene_repair, scene_undo, scene_repair,
                         scene_edit, scene_undo,   scene_edit, scene_repair};
    for (size_t i = 0; i < COUNT_OF(life); i++) {
        TRY(life[i](play));
        if (i == 1)
            scene_repair_by_search(play);
    }
    return play->models[BEFORE].width ? scene_replace(play) : pathshm_destroy(play->name, NULL);
}

START_TEST(each_shared_write_has_a_crash_point) {
    scene *play = scene_create(_i, 8);
    const segment *shared = play->reader->shared;
    watch eye = {shared, calloc(shared->plan.total, 1)};
    words_changed(&eye);
    pid_t victim = victim_start(NULL, live_through_everything, play, 0);
    ck_assert_uint_eq(words_changed(&eye), 0);
    for (bool more = true; more;) {
        more = victim_step(victim);
        ck_assert_uint_le(words_changed(&eye), 1);
    }
    const control *counts = shared->control;
    ck_assert(counts->moving);
    if (has_default_maps())
        ck_assert(counts->entries_searched && counts->regions_refilled && counts->queue_laps);
    free(eye.seen);
    scene_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, each_shared_write_has_a_crash_point, SCENE_KINDS);
}
