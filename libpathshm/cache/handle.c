#include "cache/handle.h"

#include "query/workspace.h"
#include "segment/lock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void leave_segment(pathshm *cache) {
    if (cache->repairer)
        cache->resign(cache);
    workspace_destroy(cache->work);
    segment_release(cache->shared);
}

/* Takes over the caller's hold on `shared`. On failure the handle stays where it was. */
static pathshm_status move_to(pathshm *cache, segment *shared, pathshm_error *error) {
    workspace *work = workspace_create(&shared->tree);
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
    if (!cache->shared || !segment_is_file(cache->shared, &info))
        status = segment_attach(descriptor, &cache->name, cache->writable, &shared, error);
    close(descriptor);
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
    struct stat info;
    if (lstat(cache->name.path, &info) == 0 && segment_is_file(cache->shared, &info))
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

pathshm_status pathshm_attach(const char *name, unsigned access, pathshm **cache,
                              pathshm_error *error) {
    if (!cache || access > PATHSHM_WRITE)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "attach needs a place for the handle, and PATHSHM_READ or PATHSHM_WRITE");
    *cache = calloc(1, sizeof **cache);
    if (!*cache)
        return FAIL_MEMORY(error);
    (*cache)->writable = access == PATHSHM_WRITE;
    (*cache)->timeout = DEFAULT_TIMEOUT;
    pathshm_status status = cache_name_from(name, &(*cache)->name, error);
    if (status == PATHSHM_OK)
        status = follow_name(*cache, error);
    if (status != PATHSHM_OK) {
        free(*cache);
        *cache = NULL;
    }
    return status;
}

pathshm_status pathshm_clone(pathshm *cache, pathshm **clone) {
    TRY(handle_enter(cache, clone != NULL));
    *clone = malloc(sizeof **clone);
    if (!*clone)
        return FAIL_MEMORY(&cache->error);
    **clone =
        (pathshm){.writable = cache->writable, .timeout = cache->timeout, .name = cache->name};
    pathshm_status status = move_to(*clone, segment_retain(cache->shared), &cache->error);
    if (status != PATHSHM_OK) {
        free(*clone);
        *clone = NULL;
    }
    return status;
}

void pathshm_detach(pathshm *cache) {
    if (!cache)
        return;
    leave_segment(cache);
    free(cache);
}

const char *pathshm_last_error(const pathshm *cache) {
    return cache ? cache->error.message : "the handle is NULL";
}

void pathshm_set_patience(pathshm *cache, double seconds) {
    if (cache)
        cache->timeout = seconds;
}
