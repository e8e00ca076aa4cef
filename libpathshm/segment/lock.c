#include "segment/lock.h"

#include "base/clock.h"
#include "base/status.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    EDITORS_BYTE,
    REPAIRER_BYTE
};

static int set_lock(int descriptor, off_t byte, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &lock);
}

static bool lock_was_held(void) {
    return errno == EAGAIN || errno == EACCES;
}

/* Polls, because a blocking wait could be given a deadline only by a signal. */
static pathshm_status wait_for_lock(const cache_name *name, int descriptor, double deadline,
                                    pathshm_error *error) {
    double pause = 10e-6;
    while (set_lock(descriptor, EDITORS_BYTE, F_WRLCK) != 0) {
        if (!lock_was_held())
            return fail_system(error, errno, "can't lock the cache \"%s\"", name->text);
        if (!(clock_seconds() < deadline))
            return FAIL(error, PATHSHM_BUSY,
                        "the cache \"%s\" is busy: another process is editing it, or was stopped "
                        "while it did",
                        name->text);
        clock_sleep(pause);
        pause = MIN(2 * pause, 1e-3);
    }
    return PATHSHM_OK;
}

pathshm_status lock_editors(const cache_name *name, double timeout, int *lock, struct stat *info,
                            pathshm_error *error) {
    double deadline = clock_seconds() + timeout;
    for (;;) {
        TRY(open_cache_file(name, O_RDWR, lock, info, error));
        pathshm_status status = wait_for_lock(name, *lock, deadline, error);
        struct stat named;
        if (status == PATHSHM_OK && lstat(name->path, &named) == 0 && named.st_ino == info->st_ino)
            return PATHSHM_OK;
        /* Unless that failed, the file was replaced or removed while we waited. */
        unlock_editors(*lock);
        TRY(status);
    }
}

/* Closing alone would not do if another thread has forked meanwhile. */
void unlock_editors(int lock) {
    set_lock(lock, EDITORS_BYTE, F_UNLCK);
    close(lock);
}

static pathshm_status hold_by_mapping(int descriptor, role **held, pathshm_error *error) {
    role *ours =
        mmap(NULL, sizeof *ours, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (ours == MAP_FAILED)
        return FAIL_MEMORY(error);
    void *mapping = mmap(NULL, 1, PROT_NONE, MAP_SHARED, descriptor, 0);
    ours->lock_mapping = mapping == MAP_FAILED ? NULL : mapping;
    if (ours->lock_mapping && madvise(mapping, 1, MADV_DONTFORK) == 0 &&
        madvise(ours, sizeof *ours, MADV_WIPEONFORK) == 0) {
        *held = ours;
        return PATHSHM_OK;
    }
    int cause = errno;
    role_release(ours);
    return fail_system(error, cause, "can't hold the repairer's lock");
}

pathshm_status role_take(const cache_name *name, const segment *shared, role **held,
                         pathshm_error *error) {
    int descriptor;
    struct stat info;
    TRY(open_cache_file(name, O_RDWR, &descriptor, &info, error));
    pathshm_status status;
    if (!segment_is_file(shared, &info))
        status = FAIL(error, PATHSHM_GONE, "the cache \"%s\" was replaced", name->text);
    else if (set_lock(descriptor, REPAIRER_BYTE, F_WRLCK) == 0)
        status = hold_by_mapping(descriptor, held, error);
    else if (lock_was_held())
        status = FAIL(error, PATHSHM_BUSY, "the cache \"%s\" has a repairer already", name->text);
    else
        status = fail_system(error, errno, "can't lock the cache \"%s\"", name->text);
    close(descriptor);
    return status;
}

void role_release(role *held) {
    if (!held)
        return;
    if (held->lock_mapping)
        munmap(held->lock_mapping, 1);
    munmap(held, sizeof *held);
}

bool role_is_taken(const cache_name *name) {
    int descriptor;
    struct stat info;
    if (open_cache_file(name, O_RDONLY, &descriptor, &info, NULL) != PATHSHM_OK)
        return false;
    struct flock lock = {
        .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = REPAIRER_BYTE, .l_len = 1};
    bool taken = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return taken;
}

/* No call uses FUTEX_PRIVATE_FLAG, since the sleepers are in other processes. */
void signal_nudge(const _Atomic uint32_t *futex) {
    CRASH_POINT();
    syscall(SYS_futex, futex, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void signal_raise(_Atomic uint32_t *futex) {
    CRASH_POINT();
    /* Release, with the sleeper's acquire of the futex: it then sees what it was waiting for. */
    atomic_fetch_add_explicit(futex, 1, memory_order_release);
    signal_nudge(futex);
}

bool signal_wait(const _Atomic uint32_t *futex, uint32_t seen, double seconds) {
    struct timespec span = clock_span(seconds);
    return syscall(SYS_futex, futex, FUTEX_WAIT, seen, &span, NULL, 0) == 0 || errno != ETIMEDOUT;
}
