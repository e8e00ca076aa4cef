/* Waiting for repair. */
#include "base/clock.h"
#include "cache/handle.h"
#include "segment/lock.h"

#define REPAIRER_GRACE 2.0 /* seconds for one to start or take over */
#define LOOK_EVERY 0.05    /* a repairer's death wakes nobody */

/* Both acquire, with the repairer's stores: the matrices and their stamps are visible. Named views
 * are waited for only until the next edit, which puts them behind again. */
static bool has_caught_up(const segment *shared, uint64_t version) {
    const control *versions = shared->control;
    return atomic_load_explicit(&versions->repaired, memory_order_acquire) >= version &&
           (!versions->view_slots || versions->committed > version ||
            atomic_load_explicit(&versions->views_repaired, memory_order_acquire) >= version);
}

pathshm_status pathshm_sync(pathshm *cache, uint64_t version, double seconds) {
    TRY(handle_enter_named(cache, true));
    uint64_t latest = cache->shared->control->committed;
    uint64_t generation = cache->shared->header.generation;
    if (version > latest && version != PATHSHM_LATEST)
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT,
                    "the cache \"%s\" has no version %llu; its latest is %llu", cache->name.text,
                    (unsigned long long)version, (unsigned long long)latest);
    version = MIN(version, latest);
    /* Time without a repairer is added up look by look, since this process may be stopped too. */
    double began = clock_seconds(), unattended = 0;
    bool lacked_room = false; /* as of a pass that ended during this call */
    while (generation == cache->shared->header.generation) {
        const control *versions = cache->shared->control;
        uint32_t signal = atomic_load_explicit(&versions->repair_signal, memory_order_acquire);
        if (has_caught_up(cache->shared, version))
            break;
        bool attended = role_is_taken(cache->shared);
        if (attended && versions->regions_without_room && lacked_room)
            return FAIL(
                &cache->error, PATHSHM_NO_SPACE,
                "repair of \"%s\" can't catch up, because shared memory is full; queries are "
                "exact meanwhile, but slower",
                cache->name.text);
        if (!attended && unattended >= REPAIRER_GRACE)
            return FAIL(&cache->error, PATHSHM_NO_REPAIRER,
                        "nothing is repairing \"%s\"; start pathshm-repair", cache->name.text);
        double now = clock_seconds(), left = began + seconds - now;
        if (!(left > 0))
            return FAIL(&cache->error, PATHSHM_TIMEOUT,
                        "repair of \"%s\" did not catch up in %g s%s", cache->name.text, seconds,
                        attended ? "" : "; it has no repairer");
        /* An editor that died woke nobody, and the repairer may sleep for longer than we wait. */
        signal_nudge(&versions->edit_signal);
        signal_wait(&versions->repair_signal, signal, MIN(LOOK_EVERY, left));
        lacked_room = versions->repair_signal != signal;
        double slept = clock_seconds() - now;
        unattended = attended ? 0 : unattended + MIN(slept, 10 * LOOK_EVERY);
        TRY(handle_enter_named(cache, true));
    }
    return PATHSHM_OK;
}
