#include "build/draft.h"

#include "base/bits.h"
#include "base/file.h"
#include "base/status.h"
#include "build/memory.h"
#include "build/parallel.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "segment/change.h"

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

#define LEAST_VIEW_BYTES_CAP (UINT64_C(256) << 20)

enum {
    SMALL_STEP = 64 << 10,
    WIDE_MATRIX = 4096, /* bytes; it starts on a cache line */
    LEAST_STAGE = 4096, /* changes */
    NODES_PER_STAGED = 16,
    VIEW_CAP_IN_MAPS = 8
};

typedef struct room {
    uint64_t bytes;
    const char *before, *after; /* the words round the amount, in an error */
} room;

static void narrow(room *least, room other) {
    if (other.bytes < least->bytes)
        *least = other;
}

static room address_room(void) {
    room least = {UINT64_MAX, "there is", ""};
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

static room find_room(void) {
    room least = {UINT64_MAX, "there is", ""};
    struct statvfs folder;
    if (statvfs(SHM_FOLDER, &folder) == 0 && folder.f_blocks)
        narrow(&least, (room){(uint64_t)folder.f_bavail * folder.f_frsize, SHM_FOLDER " has",
                              " free (in Docker, raise --shm-size)"});
    narrow(&least, (room){machine_room(""), "the machine has", " available"});
    narrow(&least, (room){cgroup_room(""), "the cgroup's memory limit leaves",
                          " (in Docker, raise --memory)"});
    narrow(&least, address_room());
    return least;
}

uint64_t draft_room(void) {
    return find_room().bytes;
}

static pathshm_status refuse_for(room least, const cache_name *name, uint64_t bytes, bool at_least,
                                 pathshm_error *error) {
    return FAIL(error, PATHSHM_NO_SPACE, "\"%s\" needs %s%s of shared memory and %s %s%s",
                name->text, at_least ? "at least " : "", describe_bytes(bytes).text, least.before,
                describe_bytes(least.bytes).text, least.after);
}

pathshm_status draft_refuse(const cache_name *name, uint64_t bytes, bool at_least,
                            pathshm_error *error) {
    return refuse_for(find_room(), name, bytes, at_least, error);
}

/* A signal undoes the whole of a call that it cuts, so the calls are kept short. Small pages are
 * mapped much faster all at once than by a fault each. */
static int allocate(const draft *made, uint64_t at, uint64_t bytes) {
    int cause = EINTR;
    while (cause == EINTR)
        cause = posix_fallocate(made->descriptor, (off_t)at, (off_t)bytes);
    if (!cause && at % 4096 == 0)
        madvise(made->shared->base + at, bytes, MADV_POPULATE_WRITE);
    return cause;
}

static void collapse(draft *made, uint64_t at) {
    if (!made->no_huge_pages && madvise(made->shared->base + at, HUGE_PAGE, MADV_COLLAPSE) != 0 &&
        errno == EINVAL)
        made->no_huge_pages = true;
}

/* A stretch with one page in it can become a huge page without any copying; where the kernel
 * refuses, small pages serve. */
static int allocate_stretch(draft *made, uint64_t at, uint64_t end) {
    if (at % HUGE_PAGE == 0 && end - at == HUGE_PAGE && allocate(made, at, 1) == 0) {
        made->shared->base[at] = 0;
        collapse(made, at);
    }
    return allocate(made, at, end - at);
}

typedef struct allocation {
    draft *made;
    atomic_int cause; /* of a failure */
} allocation;

static void allocate_numbered(void *context, size_t number) {
    allocation *job = context;
    uint64_t at = number * HUGE_PAGE;
    int cause =
        job->cause ? 0 : allocate_stretch(job->made, at, MIN(at + HUGE_PAGE, job->made->allocated));
    if (cause)
        job->cause = cause;
}

static uint64_t heap_end(const segment *shared) {
    return shared->plan.offset[SECTION_HEAP] + shared->plan.bytes[SECTION_HEAP];
}

/* A cache that will have huge pages takes them whole, where they can be had. */
static uint64_t allocation_end(const draft *made, uint64_t wanted, bool generously) {
    uint64_t step = generously && wanted > HUGE_PAGE ? HUGE_PAGE : generously ? SMALL_STEP : 4096;
    return MIN(round_up(wanted, step), round_up(heap_end(made->shared), 4096));
}

static bool grow_to(draft *made, uint64_t wanted) {
    pthread_mutex_lock(&made->growing);
    for (bool generously = true; made->allocated < wanted;) {
        uint64_t at = made->allocated;
        uint64_t end = MIN(allocation_end(made, wanted, generously), round_up(at + 1, HUGE_PAGE));
        if (allocate_stretch(made, at, end) == 0)
            made->allocated = end;
        else if (generously)
            generously = false;
        else
            break;
        if (at % HUGE_PAGE && made->allocated % HUGE_PAGE == 0)
            collapse(made, made->allocated - HUGE_PAGE);
    }
    pthread_mutex_unlock(&made->growing);
    return made->allocated >= wanted;
}

bool draft_store(draft *made, packed_matrix matrix, matrix_ref *ref) {
    *ref = ref_of(matrix.form, 0);
    if (!matrix.bytes)
        return true;
    uint64_t top = made->heap_top, offset;
    do
        offset = round_up(top, matrix.bytes >= WIDE_MATRIX ? CACHE_LINE : HEAP_ALIGNMENT);
    while (!atomic_compare_exchange_weak(&made->heap_top, &top, offset + matrix.bytes));
    uint64_t first = made->shared->plan.offset[SECTION_HEAP];
    uint64_t wanted = first + offset + matrix.bytes + HEAP_SLACK;
    if (wanted > heap_end(made->shared) || (wanted > made->allocated && !grow_to(made, wanted)))
        return false;
    memcpy(made->shared->base + first + offset, matrix.words, matrix.bytes);
    *ref = ref_of(matrix.form, offset);
    return true;
}

pathshm_status draft_overflow(draft *made, pathshm_error *error) {
    uint64_t wanted = made->shared->plan.offset[SECTION_HEAP] + made->heap_top;
    /* So that the room named is what there was to begin with. */
    fallocate(made->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              (off_t)made->allocated);
    return draft_refuse(&made->shared->name, wanted, true, error);
}

void draft_settle(draft *made) {
    const segment *shared = made->shared;
    uint64_t first = shared->plan.offset[SECTION_HEAP], version = applied_version(shared);
    uint64_t kept = round_up(first + made->heap_top + HEAP_SLACK + SMALL_STEP, 4096);
    if (kept < made->allocated &&
        fallocate(made->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)kept,
                  (off_t)(made->allocated - kept)) == 0)
        made->allocated = kept;
    shared->control->allocated[0] = made->allocated - first;
    for (uint32_t index = 0; version && index < shared->layer_count; index++)
        for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
            atomic_init(&shared->layers[index].stamps[id].built_at, version);
    shared->control->repaired = version;
}

/* Only addresses are set aside here, so they are given up only under a limit on those. */
static void plan_growth(segment_header *header, uint64_t least) {
    uint64_t layers = header->profiles + 1, fixed = layout_plan(header).total;
    uint64_t most =
        header->tree.most_matrix_bytes + (uint64_t)header->tree.regions * HEAP_ALIGNMENT;
    uint64_t part = layout_plan(header).part[SECTION_VIEW_LAYERS], spare = address_room().bytes;
    if (!header->view_bytes_cap)
        header->view_bytes_cap = MAX(LEAST_VIEW_BYTES_CAP, VIEW_CAP_IN_MAPS * least / layers);
    uint64_t for_views =
        MIN(header->view_bytes_cap, (part + most) * layers * PATHSHM_MAX_NAMED_VIEWS);
    uint64_t margins = heap_floor(&header->tree) + HEAP_SLACK;
    uint64_t for_layers = layers * (most + most / 4) + margins + SMALL_STEP;
    spare = MIN(spare - MIN(spare, fixed + 4 * HUGE_PAGE), UINT64_C(1) << (REF_OFFSET_BITS - 1));
    for_layers = MIN(for_layers, spare);
    for_views = MIN(for_views, (spare - for_layers) / 2);
    header->view_layers = (uint32_t)MIN(for_views / part, UINT16_MAX - 1);
    header->heap_bytes = MAX(for_layers + for_views, most + margins);
}

static segment_header identified(segment_header header) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    memcpy(header.magic, SEGMENT_MAGIC, sizeof header.magic);
    header.version = SEGMENT_VERSION;
    header.generation = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return header;
}

/* So that all but huge batches go on when shared memory is full. */
static uint64_t first_stage_bytes(uint32_t nodes) {
    return MAX(MIN(nodes, LEAST_STAGE), nodes / NODES_PER_STAGED) * sizeof(shared_change);
}

pathshm_status draft_create(const cache_name *name, const segment_header *header, uint32_t threads,
                            draft *made, pathshm_error *error) {
    segment_header ours = identified(*header);
    uint64_t total = layout_plan(&ours).offset[SECTION_HEAP] + ours.tree.least_matrix_bytes;
    if (total > draft_room())
        return draft_refuse(name, total, true, error);
    plan_growth(&ours, total);
    if (layout_plan(&ours).total > address_room().bytes)
        return refuse_for(address_room(), name, layout_plan(&ours).total, true, error);
    *made = (draft){.descriptor = open_apart(SHM_FOLDER, O_TMPFILE | O_RDWR, 0600),
                    .heap_top = heap_floor(&ours.tree),
                    .growing = PTHREAD_MUTEX_INITIALIZER};
    if (made->descriptor < 0)
        return fail_system(error, errno, "can't make a file in " SHM_FOLDER);
    allocation job = {made,
                      ftruncate(made->descriptor, (off_t)layout_plan(&ours).total) ? errno : 0};
    pathshm_status status =
        job.cause ? PATHSHM_SYSTEM
                  : segment_map(made->descriptor, name, &ours, true, &made->shared, error);
    if (status == PATHSHM_OK) {
        made->allocated = allocation_end(made, total + made->heap_top + HEAP_SLACK, false);
        parallel_for(threads, round_up(made->allocated, HUGE_PAGE) / HUGE_PAGE, allocate_numbered,
                     &job);
        /* A draft has no name to be opened by. */
        if (made->shared->descriptor < 0)
            made->shared->descriptor = fcntl(made->descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
    if (status == PATHSHM_OK && !job.cause)
        job.cause =
            segment_grow(made->shared, SECTION_STAGE, first_stage_bytes(ours.graph.node_count));
    if (status == PATHSHM_OK && !job.cause)
        return PATHSHM_OK;
    draft_close(made);
    if (job.cause == ENOSPC)
        return draft_refuse(name, total, true, error);
    return job.cause ? fail_system(error, job.cause, "\"%s\" needs at least %s of shared memory",
                                   name->text, describe_bytes(total).text)
                     : status;
}

static void derive_items(const segment *shared, summary *first) {
    const graph *map = &shared->map;
    for (uint32_t node = 0, index = 0; node < map->facts.node_limit; node++) {
        if (!graph_has(map, node))
            continue;
        uint32_t state = atomic_load_explicit(&shared->states[index], memory_order_relaxed);
        if (state & STATE_BLOCKED)
            bit_set(segment_section(shared, SECTION_DOORS), index);
        index++;
        atomic_init(&shared->layers->ground[node], state_ground(state));
        if (map->built_fences && map->built_fences[node]) {
            atomic_init(&shared->layers->fences[node], map->built_fences[node]);
            first->fenced_cells++;
        }
    }
    for (uint32_t id = 0; id < map->facts.arc_count; id++)
        atomic_init(&shared->weights[id],
                    item_as_built(shared, (change){.kind = ITEM_WEIGHT, .other = id}));
}

static void derive_layer(void *context, size_t index) {
    const segment *shared = context;
    const graph *map = &shared->map;
    const layer *plain = shared->layers, *seen = &shared->layers[index];
    map_terrain terrain = layer_terrain(shared, seen);
    for (uint32_t node = 0; index && node < map->facts.node_limit; node++) {
        if (!graph_has(map, node))
            continue;
        atomic_init(&seen->ground[node],
                    profile_ground_in(map, seen->profile, node, plain->ground));
        if (terrain.fences)
            atomic_init(&seen->fences[node],
                        profile_fences_in(map, seen->profile, node, plain->fences));
    }
    lanes_fill(seen->lanes, &terrain);
}

pathshm_status draft_derive(draft *made, pathshm_error *error) {
    segment *shared = made->shared;
    if (shared->map.built_fences &&
        segment_grow(shared, SECTION_FENCES, shared->plan.bytes[SECTION_FENCES]))
        return draft_refuse(&shared->name, made->allocated + shared->plan.bytes[SECTION_FENCES],
                            true, error);
    memset(segment_section(shared, SECTION_HEAP), 0xff, shared->tree.facts.closed_bytes);
    summary first = {.hash = shared->map.facts.map_hash};
    derive_items(shared, &first);
    shared->control->summaries[1].version = NO_VERSION;
    summary_store(shared, NO_VERSION, 0, &first);
    shared->control->traits = traits_of(&first);
    parallel_for(0, shared->layer_count, derive_layer, shared);
    return PATHSHM_OK;
}

void draft_close(draft *made) {
    segment_release(made->shared);
    close(made->descriptor);
    *made = (draft){.descriptor = -1};
}
