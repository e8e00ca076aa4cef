#include "segment/incumbent.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/status.h"
#include "segment/editing.h"
#include "segment/layout1.h"
#include "segment/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int set_lock(int descriptor, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &lock);
}

/* Polls, because a blocking wait could be given a deadline only by a signal. */
static pathshm_status lock_file(const cache_name *name, int descriptor, double deadline,
                                pathshm_error *error) {
    for (double pause = 10e-6; set_lock(descriptor, F_WRLCK) != 0; pause = MIN(2 * pause, 1e-3)) {
        if (errno != EAGAIN && errno != EACCES)
            return fail_system(error, errno, "can't lock the cache \"%s\"", name->text);
        if (!(clock_seconds() < deadline))
            return refuse_busy(name, error);
        clock_sleep(pause);
    }
    return PATHSHM_OK;
}

/* Closing alone would not do if another thread has forked meanwhile. */
static void close_file(const incumbent *old) {
    segment_release(old->mapped);
    set_lock(old->descriptor, F_UNLCK);
    close(old->descriptor);
}

static pathshm_status map_release_1(const cache_name *name, incumbent *old, pathshm_error *error) {
    uint64_t offset = layout1_control_offset(old->descriptor, (uint64_t)old->info.st_size);
    if (!offset)
        return PATHSHM_OK;
    TRY(segment_map_control(old->descriptor, name, offset + LAYOUT1_CONTROL_BYTES, true,
                            &old->mapped, error));
    char *words = old->mapped->base + offset;
    old->layout_version = 1;
    old->moving = (void *)(words + LAYOUT1_MOVING);
    old->edit_signal = (void *)(words + LAYOUT1_EDIT_SIGNAL);
    old->repair_signal = (void *)(words + LAYOUT1_REPAIR_SIGNAL);
    old->committed = (void *)(words + LAYOUT1_COMMITTED);
    return PATHSHM_OK;
}

static pathshm_status map_and_lock(const cache_name *name, double deadline, incumbent *old,
                                   pathshm_error *error) {
    segment_header header;
    if (read_at(old->descriptor, &header, offsetof(segment_header, queue_size), 0) != 0 ||
        memcmp(header.magic, SEGMENT_MAGIC, sizeof header.magic) != 0)
        return PATHSHM_OK;
    if (header.version == 1)
        return map_release_1(name, old, error);
    uint64_t bytes = CONTROL_OFFSET + offsetof(control, applied);
    if (!header.version || (uint64_t)old->info.st_size < bytes)
        return PATHSHM_OK;
    TRY(segment_map_control(old->descriptor, name, bytes, true, &old->mapped, error));
    control *words = old->mapped->control;
    old->layout_version = header.version;
    old->moving = &words->moving;
    old->edit_signal = &words->edit_signal;
    old->repair_signal = &words->repair_signal;
    old->committed = &words->committed;
    return lock_editors(old->mapped, deadline - clock_seconds(), error);
}

pathshm_status lock_incumbent(const cache_name *name, double timeout, incumbent *old,
                              pathshm_error *error) {
    double deadline = clock_seconds() + timeout;
    for (;;) {
        *old = (incumbent){0};
        TRY(open_cache_file(name, O_RDWR, &old->descriptor, &old->info, error));
        pathshm_status status = lock_file(name, old->descriptor, deadline, error);
        struct stat named;
        if (status == PATHSHM_OK && lstat(name->path, &named) == 0 &&
            named.st_ino == old->info.st_ino) {
            status = map_and_lock(name, deadline, old, error);
            if (status == PATHSHM_OK)
                return status;
        }
        /* Unless that failed, the file was replaced or removed while we waited. */
        close_file(old);
        TRY(status);
    }
}

/* The repairer is woken now, and keeps looking, since we may die as soon as the name has moved. */
void set_moving(const incumbent *old, bool moving) {
    if (!old->layout_version)
        return;
    SHARED_STORE(old->moving, moving, memory_order_seq_cst);
    signal_raise(old->edit_signal);
}

void release_incumbent(const incumbent *old) {
    if (old->layout_version > 1)
        unlock_editors(old->mapped);
    if (old->layout_version) {
        signal_raise(old->edit_signal);
        signal_raise(old->repair_signal);
    }
    close_file(old);
}

pathshm_status attach_incumbent(const incumbent *old, const cache_name *name, segment **shared,
                                pathshm_error *error) {
    *shared = NULL;
    TRY(segment_attach(old->descriptor, name, true, shared, error));
    return editing_recover(*shared, error);
}

int remove_name(const char *path) {
    CRASH_POINT();
    return unlink(path);
}

/* Readers stay on a destroyed map, where no editor will come to finish a dead one's batch. */
static void finish_last_batch(const cache_name *name, const incumbent *old) {
    segment *whole;
    if (old->layout_version != SEGMENT_VERSION)
        return;
    attach_incumbent(old, name, &whole, NULL);
    segment_release(whole);
}

pathshm_status pathshm_destroy(const char *text, pathshm_error *error) {
    cache_name name;
    incumbent old;
    TRY(cache_name_from(text, &name, error));
    pathshm_status status = lock_incumbent(&name, DEFAULT_TIMEOUT, &old, error);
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
