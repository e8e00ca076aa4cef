#include "segment/incumbent.h"

#include "base/status.h"
#include "segment/editing.h"
#include "segment/lock.h"

#include <errno.h>
#include <unistd.h>

/* Does not check the map: editors are waiting, and a damaged map's readers must be moved too. */
static pathshm_status map_incumbent(const cache_name *name, incumbent *old, pathshm_error *error) {
    segment_header header;
    bool readable = segment_read_header(old->lock, name, &header, NULL) == PATHSHM_OK;
    old->shared = NULL;
    return readable ? segment_map(old->lock, &header, true, &old->shared, error) : PATHSHM_OK;
}

pathshm_status lock_incumbent(const cache_name *name, incumbent *old, pathshm_error *error) {
    TRY(lock_editors(name, DEFAULT_TIMEOUT, &old->lock, &old->info, error));
    pathshm_status status = map_incumbent(name, old, error);
    if (status != PATHSHM_OK)
        unlock_editors(old->lock);
    return status;
}

/* The repairer is woken now, and keeps looking, since we may die as soon as the name has moved. */
void set_moving(const incumbent *old, bool moving) {
    if (!old->shared)
        return;
    SHARED_STORE(&old->shared->control->moving, moving, memory_order_seq_cst);
    signal_raise(&old->shared->control->edit_signal);
}

void release_incumbent(const incumbent *old) {
    unlock_editors(old->lock);
    if (old->shared) {
        signal_raise(&old->shared->control->edit_signal);
        signal_raise(&old->shared->control->repair_signal);
    }
    segment_release(old->shared);
}

int remove_name(const char *path) {
    CRASH_POINT();
    return unlink(path);
}

/* Readers stay on a destroyed map, where no editor will come to finish a dead one's batch. */
static void finish_last_batch(const cache_name *name, const incumbent *old) {
    segment *checked;
    if (!old->shared || old->shared->control->committed == old->shared->control->applied ||
        segment_attach(old->lock, name, true, &checked, NULL) != PATHSHM_OK)
        return;
    editing_recover(checked, name, NULL);
    segment_release(checked);
}

pathshm_status pathshm_destroy(const char *text, pathshm_error *error) {
    cache_name name;
    incumbent old;
    TRY(cache_name_from(text, &name, error));
    pathshm_status status = lock_incumbent(&name, &old, error);
    if (status == PATHSHM_NO_CACHE)
        remove_name(name.next_path);
    TRY(status);
    finish_last_batch(&name, &old);
    /* Its readers keep looking the name up, and so find a cache that is built under it later. */
    set_moving(&old, true);
    remove_name(name.next_path);
    if (remove_name(name.path) != 0) {
        status = fail_system(error, errno, "can't remove %s", name.path);
        set_moving(&old, false);
    }
    release_incumbent(&old);
    return status;
}
