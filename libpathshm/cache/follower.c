/* What a cache follows, and what its relay says of itself. */
#include "cache/editors.h"
#include "segment/lock.h"

#include <string.h>

pathshm_status pathshm_follow(pathshm *cache, const char *source) {
    TRY(handle_enter(cache, true));
    if (source && (!*source || strlen(source) >= PATHSHM_SOURCE_MAX))
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "a source has 1 to %d bytes, not %zu",
                    PATHSHM_SOURCE_MAX - 1, strlen(source));
    TRY(editors_enter(cache, cache->timeout));
    write_source(cache->shared, source);
    unlock_editors(cache->shared);
    return PATHSHM_OK;
}

const char *pathshm_relay_state_name(uint32_t state) {
    static const char *const names[] = {"none",      "connecting",  "publishing",
                                        "following", "catching_up", "refused"};
    return state < COUNT_OF(names) ? names[state] : "unknown";
}

pathshm_status pathshm_set_relay_report(pathshm *cache, const pathshm_relay_report *report) {
    TRY(handle_enter(cache, report != NULL));
    TRY(handle_check_writable(cache));
    words_store(cache->shared->control->relay_report, report, sizeof *report);
    return PATHSHM_OK;
}

pathshm_status pathshm_get_relay_report(pathshm *cache, pathshm_relay_report *report,
                                        char *source) {
    TRY(handle_enter(cache, report != NULL));
    words_load(report, cache->shared->control->relay_report, sizeof *report);
    if (source)
        read_source(cache->shared, source);
    return PATHSHM_OK;
}
