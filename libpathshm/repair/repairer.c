#include "repair/repairer.h"

#include "base/clock.h"
#include "cache/editors.h"

void pathshm_repair_resign(pathshm *cache) {
    if (!cache || !cache->repairer)
        return;
    role_release(cache->shared, cache->repairer->role);
    repair_state_free(&cache->repairer->state);
    free(cache->repairer);
    cache->repairer = NULL;
}

static bool has_role(const pathshm *cache) {
    return cache->repairer && role_is_ours(cache->shared, cache->repairer->role);
}

static pathshm_status take_role(pathshm *cache) {
    pathshm_repair_resign(cache);
    uint64_t held;
    TRY(role_take(cache->shared, &held, &cache->error));
    cache->repairer = calloc(1, sizeof *cache->repairer);
    if (!cache->repairer) {
        role_release(cache->shared, held);
        return FAIL_MEMORY(&cache->error);
    }
    cache->repairer->role = held;
    cache->resign = pathshm_repair_resign;
    if (repair_state_create(&cache->repairer->state, cache->shared))
        return PATHSHM_OK;
    pathshm_repair_resign(cache);
    return FAIL_MEMORY(&cache->error);
}

/* Never waits for the lock: if it is held, its holder is alive and will finish the work. */
static pathshm_status finish_for_the_dead(pathshm *cache) {
    const control *versions = cache->shared->control;
    if (versions->committed == versions->applied && !versions->moving)
        return PATHSHM_OK;
    pathshm_status status = editors_enter(cache, 0);
    if (status == PATHSHM_OK)
        unlock_editors(cache->shared);
    return status == PATHSHM_BUSY ? PATHSHM_OK : status;
}

static pathshm_status get_ready(pathshm *cache) {
    TRY(handle_enter_named(cache, true));
    TRY(handle_check_writable(cache));
    TRY(finish_for_the_dead(cache));
    return has_role(cache) ? PATHSHM_OK : take_role(cache);
}

pathshm_status pathshm_repair(pathshm *cache) {
    pathshm_status status = get_ready(cache);
    if (status == PATHSHM_OK)
        status = repair_pass(&cache->repairer->state, &cache->error);
    if (status != PATHSHM_OK)
        pathshm_repair_resign(cache);
    return status;
}

pathshm_status pathshm_repair_wait(pathshm *cache, double seconds) {
    if (!cache)
        return PATHSHM_BAD_ARGUMENT;
    if (!has_role(cache)) {
        clock_sleep(seconds);
        return PATHSHM_TIMEOUT;
    }
    const control *versions = cache->shared->control;
    /* Read before the work, so that a wake-up in between is not slept through. */
    uint32_t signal = atomic_load_explicit(&versions->edit_signal, memory_order_acquire);
    if (repair_is_due(&cache->repairer->state) && versions->committed == versions->applied)
        return PATHSHM_OK;
    /* A replacer may have come and gone already, or may be stopped half way. */
    if (versions->moving)
        seconds = MIN(seconds, 0.01);
    return signal_wait(&versions->edit_signal, signal, seconds) || versions->moving
               ? PATHSHM_OK
               : PATHSHM_TIMEOUT;
}
