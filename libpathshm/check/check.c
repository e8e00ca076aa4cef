#include "check/damage.h"

/* Damage can hide more: the matrices over wrong ground, and a stale matrix, are not compared. */
enum {
    MENDING_ROUNDS = 4
};

static pathshm_status search(pathshm *cache, damage *found, pathshm_check_report *counts) {
    TRY(segment_verify(cache->shared, &cache->error));
    TRY(damage_find(cache, found));
    counts->regions_checked = found->counts.regions_checked;
    counts->regions_skipped = found->counts.regions_skipped;
    return PATHSHM_OK;
}

static pathshm_status check(pathshm *cache, bool mends, damage *found,
                            pathshm_check_report *counts) {
    for (unsigned round = 0;; round++) {
        TRY(search(cache, found, counts));
        uint32_t wrong = found->counts.regions_wrong;
        counts->regions_fixed = counts->regions_wrong;
        if (wrong == 0)
            return PATHSHM_OK;
        counts->regions_wrong += wrong;
        if (!mends || round == MENDING_ROUNDS)
            return FAIL(&cache->error, PATHSHM_DAMAGED, "the cache \"%s\" is damaged: %s",
                        cache->name.text, found->first);
        TRY(damage_mend(cache, found));
        damage_free(found);
    }
}

pathshm_status pathshm_check(pathshm *cache, unsigned flags, pathshm_check_report *report) {
    pathshm_check_report unwanted;
    report = report ? report : &unwanted;
    *report = (pathshm_check_report){0};
    TRY(handle_enter(cache, true));
    if (flags & ~(unsigned)PATHSHM_CHECK_FIX)
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "check has no flag %#x",
                    flags & ~(unsigned)PATHSHM_CHECK_FIX);
    if (flags)
        TRY(handle_check_writable(cache));
    damage found = {0};
    pathshm_status status = check(cache, flags != 0, &found, report);
    damage_free(&found);
    return status;
}
