#include "cache/editors.h"

#include "segment/editing.h"
#include "segment/incumbent.h"
#include "segment/lock.h"

#include <stdio.h>
#include <string.h>

/* Whoever moves a name holds the lock meanwhile. */
static bool keeps_its_name(const segment *shared) {
    if (!atomic_load_explicit(&shared->control->moving, memory_order_relaxed))
        return true;
    if (!segment_has_name(shared))
        return false;
    /* So whoever set this died before moving it. */
    remove_name(shared->name.next_path);
    SHARED_STORE(&shared->control->moving, 0, memory_order_relaxed);
    return true;
}

pathshm_status editors_enter(pathshm *cache, double timeout) {
    TRY(handle_enter(cache, true));
    TRY(handle_check_writable(cache));
    for (;;) {
        TRY(handle_enter_named(cache, true));
        TRY(lock_editors(cache->shared, timeout, &cache->error));
        bool named = keeps_its_name(cache->shared);
        pathshm_status status = named ? editing_recover(cache->shared, &cache->error) : PATHSHM_OK;
        if (named && status == PATHSHM_OK)
            return PATHSHM_OK;
        unlock_editors(cache->shared);
        TRY(status);
    }
}

void read_source(const segment *shared, char source[PATHSHM_SOURCE_MAX]) {
    uint32_t following = atomic_load_explicit(&shared->control->following, memory_order_acquire);
    *source = '\0';
    if (following)
        words_load(source, shared->control->sources[following > 1], PATHSHM_SOURCE_MAX);
    source[PATHSHM_SOURCE_MAX - 1] = '\0';
}

/* The two sources take turns, so that a kill leaves the old one or the new. */
void write_source(const segment *shared, const char *source) {
    char text[PATHSHM_SOURCE_MAX] = "";
    uint32_t unused = shared->control->following == 1;
    snprintf(text, sizeof text, "%s", source ? source : "");
    words_store(shared->control->sources[unused], text, sizeof text);
    SHARED_STORE(&shared->control->following, source ? unused + 1 : 0, memory_order_release);
}

static pathshm_status check_source(pathshm *cache, bool following) {
    if (!cache->shared->control->following == !following)
        return PATHSHM_OK;
    char source[PATHSHM_SOURCE_MAX];
    read_source(cache->shared, source);
    if (following)
        return FAIL(&cache->error, PATHSHM_DENIED, "the cache \"%s\" follows nothing",
                    cache->name.text);
    return FAIL(&cache->error, PATHSHM_DENIED,
                "the cache \"%s\" follows %s, and can't be edited directly; edit the primary, or "
                "ask it through the stream",
                cache->name.text, source);
}

static pathshm_status check_conditions(pathshm *cache, const conditions *required) {
    const segment *shared = cache->shared;
    uint64_t version = applied_version(shared);
    if (required->generation && required->generation != shared->header.generation)
        return FAIL(
            &cache->error, PATHSHM_GONE,
            "the map of \"%s\" was replaced after these edits were worked out; none was made",
            cache->name.text);
    TRY(check_source(cache, required->following));
    if (required->version != PATHSHM_LATEST && required->version != version)
        return FAIL(&cache->error, PATHSHM_CONFLICT,
                    "the cache \"%s\" is at version %llu, and the batch requires %llu",
                    cache->name.text, (unsigned long long)version,
                    (unsigned long long)required->version);
    summary last;
    const uint64_t *mark = required->mark;
    if (required->once && summary_load(shared, version, &last) &&
        (mark[0] != last.mark[0] ? mark[0] < last.mark[0] : mark[1] <= last.mark[1]))
        return FAIL(&cache->error, PATHSHM_CONFLICT,
                    "the cache \"%s\" has had the mark %llu-%llu, and the batch's is no later",
                    cache->name.text, (unsigned long long)last.mark[0],
                    (unsigned long long)last.mark[1]);
    return PATHSHM_OK;
}

pathshm_status edit_cache(pathshm *cache, conditions required, batch_gatherer *gather,
                          const void *context, uint64_t *version) {
    TRY(editors_enter(cache, cache ? cache->timeout : 0));
    const segment *shared = cache->shared;
    batch gathered = {.shared = shared, .error = &cache->error};
    memcpy(gathered.mark, required.mark, sizeof gathered.mark);
    uint64_t before = applied_version(shared), after = before;
    pathshm_status status = check_conditions(cache, &required);
    if (status == PATHSHM_OK)
        status = gather(&gathered, context);
    if (status == PATHSHM_OK)
        status = batch_commit(&gathered, &after);
    unlock_editors(shared);
    /* Not under the lock, since the repairer may take this core for the whole of its pass. */
    if (after != before)
        signal_raise(&shared->control->edit_signal);
    if (version && status == PATHSHM_OK)
        *version = after;
    batch_free(&gathered);
    return status;
}
