#include "segment/draft.h"

#include "base/status.h"
#include "graph/lanes.h"
#include "graph/state.h"
#include "segment/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

typedef struct room {
    uint64_t bytes;
    const char *before, *after; /* the words round the amount, in an error */
} room;

static void narrow(room *least, room other) {
    if (other.bytes < least->bytes)
        *least = other;
}

static room find_room(void) {
    room least = {UINT64_MAX, "there is", ""};
    struct statvfs folder;
    if (statvfs(SHM_FOLDER, &folder) == 0 && folder.f_blocks)
        narrow(&least, (room){(uint64_t)folder.f_bavail * folder.f_frsize, SHM_FOLDER " has",
                              " free (in Docker, raise --shm-size)"});
    narrow(&least, (room){machine_room(""), "the machine has", " available"});
    narrow(&least, (room){cgroup_room(""), "the cgroup's memory limit leaves",
                          " (in Docker, raise --memory)"});
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        uint64_t mapped = mapped_bytes();
        narrow(&least, (room){limit.rlim_cur - MIN(limit.rlim_cur, mapped), "this process may map",
                              " more (ulimit -v)"});
    }
    /* Growing a file past this limit would raise SIGXFSZ. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0)
        narrow(&least, (room){limit.rlim_cur, "this process may make files of", " (ulimit -f)"});
    return least;
}

uint64_t draft_room(void) {
    return find_room().bytes;
}

pathshm_status draft_refuse(const cache_name *name, uint64_t bytes, bool at_least,
                            pathshm_error *error) {
    room least = find_room();
    return FAIL(error, PATHSHM_NO_SPACE, "\"%s\" needs %s%s of shared memory and %s %s%s",
                name->text, at_least ? "at least " : "", describe_bytes(bytes).text, least.before,
                describe_bytes(least.bytes).text, least.after);
}

/* Returns 0 or the cause. In steps, because a signal undoes the whole of a step that it cuts. */
static int allocate(int descriptor, uint64_t from, uint64_t to) {
    while (from < to) {
        uint64_t step = MIN(to - from, HUGE_PAGE);
        int cause = posix_fallocate(descriptor, (off_t)from, (off_t)step);
        if (cause && cause != EINTR)
            return cause;
        from += cause ? 0 : step;
    }
    return 0;
}

/* Without this, a full tmpfs would show as SIGBUS at a later write. A stretch with one page in it
 * can become a huge page without any copying; where the kernel refuses, small pages serve. */
static int allocate_all(const draft *made) {
    uint64_t total = made->shared->plan.total;
    for (uint64_t at = 0; at + HUGE_PAGE <= total; at += HUGE_PAGE) {
        int cause = allocate(made->descriptor, at, at + 1);
        if (cause)
            return cause;
        char *first = made->shared->base + at;
        *first = 0;
        if (madvise(first, HUGE_PAGE, MADV_COLLAPSE) != 0 && errno == EINVAL)
            break;
    }
    return allocate(made->descriptor, 0, total);
}

static segment_header identified(segment_header header) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    memcpy(header.magic, SEGMENT_MAGIC, sizeof header.magic);
    header.version = SEGMENT_VERSION;
    header.generation = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return header;
}

pathshm_status draft_create(const cache_name *name, const segment_header *header, draft *made,
                            pathshm_error *error) {
    uint64_t total = layout_plan(header).total;
    if (total > draft_room())
        return draft_refuse(name, total, false, error);
    *made = (draft){open(SHM_FOLDER, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600), NULL};
    if (made->descriptor < 0)
        return fail_system(error, errno, "can't make a file in " SHM_FOLDER);
    segment_header ours = identified(*header);
    int cause = ftruncate(made->descriptor, (off_t)total) == 0 ? 0 : errno;
    pathshm_status status =
        cause ? PATHSHM_SYSTEM : segment_map(made->descriptor, &ours, true, &made->shared, error);
    if (status == PATHSHM_OK)
        cause = allocate_all(made);
    if (status == PATHSHM_OK && !cause)
        return PATHSHM_OK;
    draft_close(made);
    if (cause == ENOSPC)
        return draft_refuse(name, total, false, error);
    return cause ? fail_system(error, cause, "\"%s\" needs %s of shared memory", name->text,
                               describe_bytes(total).text)
                 : status;
}

void draft_derive_ground(const draft *made) {
    const segment *shared = made->shared;
    for (uint32_t node = 0, index = 0; node < shared->map.is.node_limit; node++)
        if (graph_has(&shared->map, node))
            atomic_init(&shared->ground[node], state_ground(shared->states[index++]));
    lanes_fill(shared->lanes, &shared->live);
}

void draft_close(draft *made) {
    segment_release(made->shared);
    close(made->descriptor);
    *made = (draft){-1, NULL};
}
