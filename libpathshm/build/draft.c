#include "build/draft.h"

#include "base/status.h"
#include "build/memory.h"
#include "build/parallel.h"
#include "map/grid/lanes.h"
#include "map/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif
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

typedef struct allocation {
    const draft *made;
    atomic_int cause; /* of a failure */
    atomic_bool no_huge_pages;
} allocation;

/* A signal undoes the whole of a call that it cuts, so the calls are kept short. */
static bool allocate(allocation *job, uint64_t at, uint64_t bytes) {
    int cause = EINTR;
    while (cause == EINTR && !job->cause)
        cause = posix_fallocate(job->made->descriptor, (off_t)at, (off_t)bytes);
    if (cause && cause != EINTR)
        job->cause = cause;
    return cause == 0;
}

/* A stretch with one page in it can become a huge page without any copying; where the kernel
 * refuses, small pages serve. */
static void allocate_stretch(void *context, size_t number) {
    allocation *job = context;
    const segment *shared = job->made->shared;
    uint64_t at = number * HUGE_PAGE, bytes = MIN(shared->plan.total - at, HUGE_PAGE);
    if (bytes == HUGE_PAGE && !job->no_huge_pages && allocate(job, at, 1)) {
        shared->base[at] = 0;
        if (madvise(shared->base + at, HUGE_PAGE, MADV_COLLAPSE) != 0 && errno == EINVAL)
            job->no_huge_pages = true;
    }
    /* Small pages are mapped much faster all at once than by a fault each. */
    if (allocate(job, at, bytes))
        madvise(shared->base + at, bytes, MADV_POPULATE_WRITE);
}

/* Without this, a full tmpfs would show as SIGBUS at a later write. Returns 0 or the cause. */
static int allocate_all(const draft *made, uint32_t threads) {
    allocation job = {.made = made};
    parallel_for(threads, round_up(made->shared->plan.total, HUGE_PAGE) / HUGE_PAGE,
                 allocate_stretch, &job);
    return job.cause;
}

static segment_header identified(segment_header header) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    memcpy(header.magic, SEGMENT_MAGIC, sizeof header.magic);
    header.version = SEGMENT_VERSION;
    header.generation = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return header;
}

pathshm_status draft_create(const cache_name *name, const segment_header *header, uint32_t threads,
                            draft *made, pathshm_error *error) {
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
        cause = allocate_all(made, threads);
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
    for (uint32_t node = 0, index = 0; node < shared->map.facts.node_limit; node++)
        if (graph_has(&shared->map, node))
            atomic_init(&shared->ground[node], state_ground(shared->states[index++]));
    lanes_fill(shared->lanes, &shared->live);
}

void draft_close(draft *made) {
    segment_release(made->shared);
    close(made->descriptor);
    *made = (draft){-1, NULL};
}
