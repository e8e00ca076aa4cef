#include "segment/segment.h"

#include "base/status.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

pathshm_status open_cache_file(const cache_name *name, int access, int *descriptor,
                               struct stat *info, pathshm_error *error) {
    /* O_NONBLOCK, so that a pipe under the name can't hang us. */
    *descriptor = open(name->path, access | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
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
    map->facts = shared->header.graph;
    map->place_shift = place_shift_for(map->facts.width);
    map->ranks = segment_section(shared, SECTION_RANKS);
    for (unsigned way = FORWARD; way <= BACKWARD; way++) {
        unsigned stored = is_directed(map) ? way : FORWARD;
        map->first_arc[way] = segment_section(shared, SECTION_FIRST_ARC_OUT + stored);
        map->arcs[way] = segment_section(shared, SECTION_ARCS_OUT + stored);
        map->shortcut_gap[way] = segment_section(shared, SECTION_GAP_TO_ENTRANCE + way);
    }
    map->positions = segment_section(shared, SECTION_POSITIONS);
    map->name_offsets = segment_section(shared, SECTION_NAME_OFFSETS);
    map->name_order = segment_section(shared, SECTION_NAME_ORDER);
    map->names = segment_section(shared, SECTION_NAMES);
}

static void point_at_sections(segment *shared) {
    point_at_graph(shared);
    shared->tree = (region_tree){.facts = shared->header.tree,
                                 .map = &shared->map,
                                 .kernel = choose_kernel(),
                                 .regions = segment_section(shared, SECTION_REGIONS),
                                 .shapes = segment_section(shared, SECTION_SHAPES),
                                 .home_region = segment_section(shared, SECTION_HOME_REGION),
                                 .home_slot = segment_section(shared, SECTION_HOME_SLOT),
                                 .entries = segment_section(shared, SECTION_ENTRIES)};
    shared->control = segment_section(shared, SECTION_CONTROL);
    shared->states = segment_section(shared, SECTION_STATES);
    shared->ground = segment_section(shared, SECTION_GROUND);
    shared->lanes = segment_section(shared, SECTION_LANES);
    shared->stamps = segment_section(shared, SECTION_STAMPS);
    shared->queue = segment_section(shared, SECTION_QUEUE);
    shared->stage = segment_section(shared, SECTION_STAGE);
    shared->live = (map_terrain){&shared->map, shared->ground, shared->lanes, NULL};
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

pathshm_status segment_map(int descriptor, const segment_header *header, bool writable,
                           segment **shared, pathshm_error *error) {
    layout plan = layout_plan(header);
    struct stat info;
    char *base = fstat(descriptor, &info) == 0
                     ? map_aligned(descriptor, plan.total, PROT_READ | (writable ? PROT_WRITE : 0))
                     : NULL;
    if (!base)
        return fail_system(error, errno, "can't map the %s that the cache needs",
                           describe_bytes(plan.total).text);
    *shared = malloc(sizeof **shared);
    if (!*shared) {
        munmap(base, plan.total);
        return FAIL_MEMORY(error);
    }
    **shared = (segment){.header = *header,
                         .plan = plan,
                         .base = base,
                         .device = info.st_dev,
                         .inode = info.st_ino,
                         .users = 1};
    point_at_sections(*shared);
    return PATHSHM_OK;
}

pathshm_status segment_read_header(int descriptor, const cache_name *name, segment_header *header,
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

pathshm_status segment_verify(const segment *shared, const cache_name *name, pathshm_error *error) {
    if (layout_checksum(shared->base, &shared->plan) == shared->header.fixed_checksum)
        return PATHSHM_OK;
    return FAIL(error, PATHSHM_DAMAGED,
                "the cache \"%s\" is damaged: its map fails its checksum; build it again",
                name->text);
}

pathshm_status segment_attach(int descriptor, const cache_name *name, bool writable,
                              segment **shared, pathshm_error *error) {
    segment_header header;
    TRY(segment_read_header(descriptor, name, &header, error));
    TRY(segment_map(descriptor, &header, writable, shared, error));
    pathshm_status status = segment_verify(*shared, name, error);
    if (status != PATHSHM_OK) {
        segment_release(*shared);
        *shared = NULL;
    }
    return status;
}

void segment_release(segment *shared) {
    if (!shared || atomic_fetch_sub_explicit(&shared->users, 1, memory_order_acq_rel) != 1)
        return;
    munmap(shared->base, shared->plan.total);
    free(shared);
}
