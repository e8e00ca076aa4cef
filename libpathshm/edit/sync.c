/* Waiting for repair. */
#include "base/clock.h"
#include "query/handle.h"
#include "segment/lock.h"

#define REPAIRER_GRACE 2.0 /* seconds for one to start or take over */
#define LOOK_EVERY 0.05    /* a repairer's death wakes nobody */

pathshm_status pathshm_sync(pathshm *cache, uint64_t version, double seconds) {
    TRY(handle_enter_named(cache, true));
    version = MIN(version, cache->shared->control->committed);
    double began = clock_seconds(), repairer_seen = began;
    for (uint64_t generation = cache->shared->header.generation;
         generation == cache->shared->header.generation;) {
        const control *versions = cache->shared->control;
        uint32_t signal = atomic_load_explicit(&versions->repair_signal, memory_order_acquire);
        /* Acquire, with the repairer's store: the matrices and their stamps are visible. */
        if (atomic_load_explicit(&versions->repaired, memory_order_acquire) >= version)
            break;
        double now = clock_seconds();
        if (role_is_taken(&cache->name))
            repairer_seen = now;
        bool late = !(now - began < seconds);
        if (now - repairer_seen >= REPAIRER_GRACE)
            return FAIL(&cache->error, PATHSHM_NO_REPAIRER,
                        "nothing is repairing \"%s\"; start pathshm-repair", cache->name.text);
        if (late)
            return FAIL(&cache->error, PATHSHM_TIMEOUT,
                        "repair of \"%s\" did not catch up in %g s%s", cache->name.text, seconds,
                        repairer_seen < now ? "; it has no repairer" : "");
        signal_wait(&versions->repair_signal, signal, MIN(LOOK_EVERY, began + seconds - now));
        TRY(handle_enter_named(cache, true));
    }
    return PATHSHM_OK;
}
