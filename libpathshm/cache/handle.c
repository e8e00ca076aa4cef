#include "cache/handle.h"

#include "segment/lock.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Holds the segment that one of its handles moved to last, so that the others map it no second
 * time.
 */
typedef struct family {
    atomic_uint members;
    atomic_flag in_use;
    segment *latest;
} family;

enum {
    FAMILY_TRIES = 64
};

/* Makes `*shared` the family's segment for the file, if it has one, and otherwise gives it
 * `*shared`, which may be NULL. Sharing only saves memory, so nobody waits long for it. */
static void share_with_family(family *ours, const struct stat *file, segment **shared) {
    for (int tries = 0; atomic_flag_test_and_set(&ours->in_use); sched_yield())
        if (++tries == FAMILY_TRIES)
            return;
    segment *unwanted = NULL;
    if (ours->latest && segment_is_file(ours->latest, file)) {
        unwanted = *shared;
        *shared = segment_retain(ours->latest);
    } else if (*shared) {
        unwanted = ours->latest;
        ours->latest = segment_retain(*shared);
    }
    atomic_flag_clear(&ours->in_use);
    segment_release(unwanted);
}

static void leave_segment(pathshm *cache) {
    if (cache->repairer)
        cache->resign(cache);
    cache->maker->destroy(cache->work);
    segment_release(cache->shared);
}

/* Takes over the caller's hold on `shared`. On failure the handle stays where it was. */
static pathshm_status move_to(pathshm *cache, segment *shared, pathshm_error *error) {
    struct workspace *work = cache->maker->create(shared);
    if (!work) {
        segment_release(shared);
        return FAIL_MEMORY(error);
    }
    leave_segment(cache);
    cache->shared = shared;
    cache->work = work;
    return PATHSHM_OK;
}

static pathshm_status follow_name(pathshm *cache, pathshm_error *error) {
    int descriptor;
    struct stat info;
    TRY(open_cache_file(&cache->name, cache->writable ? O_RDWR : O_RDONLY, &descriptor, &info,
                        error));
    segment *shared = NULL;
    pathshm_status status = PATHSHM_OK;
    if (!cache->shared || !segment_is_file(cache->shared, &info)) {
        share_with_family(cache->family, &info, &shared);
        if (!shared)
            status = segment_attach(descriptor, &cache->name, cache->writable, &shared, error);
        share_with_family(cache->family, &info, &shared);
    }
    close(descriptor);
    /* If this fails, an edit tries again and reports it. */
    uint64_t number;
    if (shared && cache->writable)
        segment_token(shared, &number, NULL);
    return shared ? move_to(cache, shared, error) : status;
}

pathshm_status handle_reopen(pathshm *cache) {
    pathshm_status status = follow_name(cache, &cache->error);
    if (status == PATHSHM_NO_CACHE)
        return FAIL(&cache->error, PATHSHM_GONE,
                    "the cache \"%s\" was destroyed, or its file removed", cache->name.text);
    return status;
}

pathshm_status handle_enter_named(pathshm *cache, bool complete) {
    TRY(handle_enter(cache, complete));
    if (segment_has_name(cache->shared))
        return PATHSHM_OK;
    /* If the file was removed from outside, nobody has told its readers yet. */
    if (cache->writable)
        SHARED_STORE(&cache->shared->control->moving, 1, memory_order_release);
    return handle_reopen(cache);
}

pathshm_status handle_check_writable(pathshm *cache) {
    if (cache->writable)
        return PATHSHM_OK;
    return FAIL(&cache->error, PATHSHM_DENIED, "the cache \"%s\" was attached for reading only",
                cache->name.text);
}

pathshm_status handle_attach(const char *name, unsigned access, const workspace_maker *maker,
                             pathshm **cache, pathshm_error *error) {
    if (!cache || access > PATHSHM_WRITE)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "attach needs a place for the handle, and PATHSHM_READ or PATHSHM_WRITE");
    *cache = malloc(sizeof **cache);
    family *ours = *cache ? malloc(sizeof *ours) : NULL;
    if (!ours) {
        free(*cache);
        *cache = NULL;
        return FAIL_MEMORY(error);
    }
    *ours = (family){1, ATOMIC_FLAG_INIT, NULL};
    **cache = (pathshm){.maker = maker,
                        .family = ours,
                        .writable = access == PATHSHM_WRITE,
                        .timeout = DEFAULT_TIMEOUT};
    pathshm_status status = cache_name_from(name, &(*cache)->name, error);
    if (status == PATHSHM_OK)
        status = follow_name(*cache, error);
    if (status != PATHSHM_OK) {
        pathshm_detach(*cache);
        *cache = NULL;
    }
    return status;
}

pathshm_status pathshm_clone(pathshm *cache, pathshm **clone) {
    TRY(handle_enter(cache, clone != NULL));
    *clone = malloc(sizeof **clone);
    if (!*clone)
        return FAIL_MEMORY(&cache->error);
    **clone = (pathshm){.maker = cache->maker,
                        .family = cache->family,
                        .writable = cache->writable,
                        .timeout = cache->timeout,
                        .name = cache->name};
    cache->family->members++;
    pathshm_status status = move_to(*clone, segment_retain(cache->shared), &cache->error);
    if (status != PATHSHM_OK) {
        pathshm_detach(*clone);
        *clone = NULL;
    }
    return status;
}

void pathshm_detach(pathshm *cache) {
    if (!cache)
        return;
    leave_segment(cache);
    if (--cache->family->members == 0) {
        segment_release(cache->family->latest);
        free(cache->family);
    }
    free(cache);
}

const char *pathshm_last_error(const pathshm *cache) {
    return cache ? cache->error.message : "the handle is NULL";
}

void pathshm_set_patience(pathshm *cache, double seconds) {
    if (cache)
        cache->timeout = seconds;
}
