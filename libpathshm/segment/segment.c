#include "segment/segment.h"

#include "base/file.h"
#include "base/status.h"
#include "map/profile.h"
#include "segment/token.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    GROWTH_STEP = 16 << 10
};

pathshm_status open_cache_file(const cache_name *name, int access, int *descriptor,
                               struct stat *info, pathshm_error *error) {
    /* O_NONBLOCK, so that a pipe under the name can't hang us. */
    *descriptor = open_apart(name->path, access | O_NOFOLLOW | O_NONBLOCK, 0);
    if (*descriptor < 0 && errno == ENOENT)
        return FAIL(error, PATHSHM_NO_CACHE, "there is no cache named \"%s\"", name->text);
    if (*descriptor < 0 && errno != ELOOP && errno != EISDIR)
        return fail_system(error, errno, "can't open the cache \"%s\" for %s", name->text,
                           access == O_RDWR ? "writing" : "reading");
    if (*descriptor >= 0 && fstat(*descriptor, info) == 0 && S_ISREG(info->st_mode))
        return PATHSHM_OK;
    if (*descriptor >= 0)
        close(*descriptor);
    return FAIL(error, PATHSHM_DAMAGED, "%s is not a pathshm cache", name->path);
}

static void point_at_graph(segment *shared) {
    graph *map = &shared->map;
    graph_adopt_facts(map, &shared->header.graph);
    map->ranks = segment_section(shared, SECTION_RANKS);
    for (unsigned way = FORWARD; way <= BACKWARD; way++) {
        unsigned stored = is_directed(map) ? way : FORWARD;
        map->first_arc[way] = segment_section(shared, SECTION_FIRST_ARC_OUT + stored);
        map->arcs[way] = segment_section(shared, SECTION_ARCS_OUT + stored);
        map->shortcut_gap[way] = segment_section(shared, SECTION_GAP_TO_ENTRANCE + way);
    }
    map->built_weights = segment_section(shared, SECTION_BUILT_WEIGHTS);
    map->built_fences = segment_section(shared, SECTION_BUILT_FENCES);
    map->mesh = segment_section(shared, SECTION_MESH);
    map->place_index = segment_section(shared, SECTION_PLACE_INDEX);
    map->positions = segment_section(shared, SECTION_POSITIONS);
    map->name_offsets = segment_section(shared, SECTION_NAME_OFFSETS);
    map->name_order = segment_section(shared, SECTION_NAME_ORDER);
    map->names = segment_section(shared, SECTION_NAMES);
}

static void *part_of(const segment *shared, section which, uint32_t index) {
    char *first = segment_section(shared, which);
    return first ? first + index * shared->plan.part[which] : NULL;
}

static void point_at_layers(segment *shared) {
    const pathshm_profile *profiles = segment_section(shared, SECTION_PROFILES);
    shared->plain = plain_profile();
    shared->layer_count = shared->header.profiles + 1;
    for (uint32_t index = 0; index < shared->layer_count; index++) {
        layer *next = &shared->layers[index];
        *next = (layer){.tree = shared->tree,
                        .profile = index ? &profiles[index - 1] : &shared->plain,
                        .profile_index = index,
                        .identity = index,
                        .ground = part_of(shared, SECTION_GROUND, index),
                        .fences = part_of(shared, SECTION_FENCES, index),
                        .lanes = part_of(shared, SECTION_LANES, index),
                        .stamps = part_of(shared, SECTION_STAMPS, index)};
        next->tree.store =
            (matrix_store){segment_section(shared, SECTION_HEAP), shared->header.heap_bytes,
                           part_of(shared, SECTION_REFS, index)};
    }
}

static void point_at_sections(segment *shared) {
    point_at_graph(shared);
    shared->tree = (region_tree){.facts = shared->header.tree,
                                 .map = &shared->map,
                                 .kernel = choose_kernel(),
                                 .regions = segment_section(shared, SECTION_REGIONS),
                                 .shapes = segment_section(shared, SECTION_SHAPES),
                                 .home_region = segment_section(shared, SECTION_HOME_REGION),
                                 .home_slot = segment_section(shared, SECTION_HOME_SLOT)};
    shared->states = segment_section(shared, SECTION_STATES);
    shared->weights = segment_section(shared, SECTION_WEIGHTS);
    shared->queue = segment_section(shared, SECTION_QUEUE);
    shared->stage = segment_section(shared, SECTION_STAGE);
    point_at_layers(shared);
}

/* Huge pages can be mapped only at an address that is a multiple of their size. */
static char *map_aligned(int descriptor, size_t bytes, int protection) {
    size_t length = round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
    char *room = mmap(NULL, length + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    size_t lead = round_up((uintptr_t)room, HUGE_PAGE) - (uintptr_t)room;
    if (mmap(room + lead, length, protection, MAP_SHARED | MAP_FIXED, descriptor, 0) ==
        MAP_FAILED) {
        int cause = errno;
        munmap(room, length + HUGE_PAGE);
        errno = cause;
        return NULL;
    }
    if (lead)
        munmap(room, lead);
    munmap(room + lead + length, HUGE_PAGE - lead);
    madvise(room + lead, length, MADV_HUGEPAGE);
    return room + lead;
}

/* A process that attaches very many caches keeps the rest of its descriptors for itself. */
static int keep_descriptor(int descriptor) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)descriptor < limit.rlim_cur / 2
               ? fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
               : -1;
}

pathshm_status segment_map_control(int descriptor, const cache_name *name, uint64_t bytes,
                                   bool writable, segment **shared, pathshm_error *error) {
    struct stat info;
    char *base = fstat(descriptor, &info) == 0
                     ? map_aligned(descriptor, bytes, PROT_READ | (writable ? PROT_WRITE : 0))
                     : NULL;
    if (!base)
        return fail_system(error, errno, "can't map the %s of addresses that the cache needs",
                           describe_bytes(bytes).text);
    token *ours = writable ? token_create() : NULL;
    *shared = ours || !writable ? malloc(sizeof **shared) : NULL;
    if (!*shared) {
        token_destroy(ours);
        munmap(base, bytes);
        return FAIL_MEMORY(error);
    }
    **shared = (segment){.control = (void *)(base + CONTROL_OFFSET),
                         .plan.total = bytes,
                         .base = base,
                         .name = *name,
                         .writable = writable,
                         .descriptor = keep_descriptor(descriptor),
                         .device = info.st_dev,
                         .inode = info.st_ino,
                         .token = ours,
                         .users = 1};
    return PATHSHM_OK;
}

pathshm_status segment_map(int descriptor, const cache_name *name, const segment_header *header,
                           bool writable, segment **shared, pathshm_error *error) {
    layout plan = layout_plan(header);
    TRY(segment_map_control(descriptor, name, plan.total, writable, shared, error));
    (*shared)->header = *header;
    (*shared)->plan = plan;
    point_at_sections(*shared);
    return PATHSHM_OK;
}

static pathshm_status read_header(int descriptor, const cache_name *name, segment_header *header,
                                  pathshm_error *error) {
    struct stat info;
    *header = (segment_header){0};
    if (fstat(descriptor, &info) != 0 || pread(descriptor, header, sizeof *header, 0) < 0)
        return fail_system(error, errno, "can't read the cache \"%s\"", name->text);
    if (memcmp(header->magic, SEGMENT_MAGIC, sizeof header->magic) != 0)
        return FAIL(error, PATHSHM_DAMAGED, "%s is not a pathshm cache", name->path);
    if ((size_t)info.st_size < sizeof *header)
        return FAIL(error, PATHSHM_DAMAGED, "the cache \"%s\" is cut off in its header",
                    name->text);
    if (header->version != SEGMENT_VERSION)
        return FAIL(error, PATHSHM_DAMAGED,
                    "the cache \"%s\" has layout version %u, and this library reads version %d; "
                    "build it again",
                    name->text, header->version, SEGMENT_VERSION);
    const char *fault = header_fault(header);
    if (fault)
        return FAIL(error, PATHSHM_DAMAGED, "the cache \"%s\" is damaged: %s", name->text, fault);
    uint64_t wanted = layout_plan(header).total;
    if ((uint64_t)info.st_size != wanted)
        return FAIL(
            error, PATHSHM_DAMAGED,
            "the cache \"%s\" is cut off or altered: it has %lld bytes, and should have %llu",
            name->text, (long long)info.st_size, (unsigned long long)wanted);
    return PATHSHM_OK;
}

pathshm_status segment_verify(const segment *shared, pathshm_error *error) {
    if (layout_checksum(shared->base, &shared->plan) == shared->header.fixed_checksum)
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_DAMAGED,
                "the cache \"%s\" is damaged: its map fails its checksum; build it again",
                shared->name.text);
}

pathshm_status segment_attach(int descriptor, const cache_name *name, bool writable,
                              segment **shared, pathshm_error *error) {
    segment_header header;
    TRY(read_header(descriptor, name, &header, error));
    TRY(segment_map(descriptor, name, &header, writable, shared, error));
    pathshm_status status = segment_verify(*shared, error);
    if (status != PATHSHM_OK) {
        segment_release(*shared);
        *shared = NULL;
    }
    return status;
}

/* The host may have closed it, and used its number for something else. */
static bool keeps_descriptor(const segment *shared) {
    struct stat info;
    return fstat(shared->descriptor, &info) == 0 && segment_is_file(shared, &info);
}

int segment_borrow(const segment *shared, bool *opened) {
    int descriptor;
    struct stat info = {0};
    *opened = !keeps_descriptor(shared);
    if (!*opened)
        return shared->descriptor;
    if (open_cache_file(&shared->name, shared->writable ? O_RDWR : O_RDONLY, &descriptor, &info,
                        NULL) != PATHSHM_OK)
        return -1;
    if (segment_is_file(shared, &info))
        return descriptor;
    close(descriptor);
    return -1;
}

void segment_give_back(int descriptor, bool opened) {
    if (opened && descriptor >= 0)
        close(descriptor);
}

bool segment_has_name(const segment *shared) {
    struct stat info;
    return lstat(shared->name.path, &info) == 0 && segment_is_file(shared, &info);
}

int segment_grow(const segment *shared, section which, uint64_t bytes) {
    uint64_t had = segment_allocated(shared, which);
    if (bytes <= had)
        return 0;
    if (bytes > shared->plan.bytes[which])
        return ENOSPC;
    bytes = MIN(round_up(bytes, GROWTH_STEP), shared->plan.bytes[which]);
    bool opened;
    int descriptor = segment_borrow(shared, &opened), cause = 0;
    /* A signal undoes the whole of a call that it cuts, so the calls are kept short. */
    while (had < bytes && (!cause || cause == EINTR)) {
        uint64_t step = MIN(bytes - had, HUGE_PAGE);
        cause = posix_fallocate(descriptor, (off_t)(shared->plan.offset[which] + had), (off_t)step);
        if (!cause)
            SHARED_STORE(&shared->control->allocated[which - FIRST_GROWING_SECTION], had += step,
                         memory_order_relaxed);
    }
    segment_give_back(descriptor, opened);
    return cause;
}

uint64_t segment_bytes(const segment *shared) {
    uint64_t bytes = shared->plan.offset[FIRST_GROWING_SECTION];
    for (section which = FIRST_GROWING_SECTION; which < SECTION_COUNT; which++)
        bytes += segment_allocated(shared, which);
    return bytes;
}

void segment_release(segment *shared) {
    if (!shared || atomic_fetch_sub_explicit(&shared->users, 1, memory_order_acq_rel) != 1)
        return;
    if (keeps_descriptor(shared))
        close(shared->descriptor);
    token_destroy(shared->token);
    munmap(shared->base, shared->plan.total);
    free(shared);
}
