/* Saving a cache that is in use. The states are a snapshot. The matrices are written as they stand;
 * those that were stale, or were edited or repaired meanwhile, are then filled aside for the
 * snapshot and written again. So the file depends only on the map and the states. */
#include "base/file.h"
#include "cache/snapshot.h"
#include "matrix/fill.h"
#include "saved/format.h"
#include "segment/stamps.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define DISTRUSTED 1    /* as a count of writes, it is odd, and so never that of an exact matrix */
#define WILD_ENTRY (-1) /* a cause that is no errno */

typedef struct saving {
    const segment *shared;
    snapshot copy;
    layout plan;
    new_file file;
    uint64_t *writes; /* by region: its count before it was copied, or DISTRUSTED */
    /* The tree, over private entries of which only those that a fill needs take any memory. */
    region_tree aside;
    arena scratch;
} saving;

/* The functions that return an int give 0, or the cause of their failure. */

static int write_sections(const saving *job) {
    int cause = 0;
    for (section region = 0; region < SECTION_COUNT && !cause; region++) {
        const void *data =
            region == SECTION_STATES ? job->copy.states : segment_section(job->shared, region);
        cause =
            write_at(job->file.descriptor, data, job->plan.bytes[region], job->plan.offset[region]);
    }
    return cause;
}

static int write_as_it_stands(saving *job) {
    const segment *shared = job->shared;
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        if (matrix_validity(shared, id, &job->writes[id]) != MATRIX_EXACT)
            job->writes[id] = DISTRUSTED;
    int cause = write_sections(job);
    for (uint32_t id = 0; id < shared->tree.facts.regions; id++)
        if (!matrix_unchanged(shared, id, job->writes[id]) || !snapshot_holds_for(&job->copy, id))
            job->writes[id] = DISTRUSTED;
    return cause;
}

static int move_matrix(const saving *job, uint32_t id, bool to_file) {
    const tree_region *region = &job->aside.regions[id];
    uint32_t *matrix = region_matrix(&job->aside, region);
    size_t bytes = matrix_entries(&job->aside, region) * sizeof *matrix;
    uint64_t offset = job->plan.offset[SECTION_ENTRIES] + region->matrix_at * sizeof *matrix;
    return to_file ? write_at(job->file.descriptor, matrix, bytes, offset)
                   : read_at(job->file.descriptor, matrix, bytes, offset);
}

static int refill(saving *job, uint32_t id) {
    const tree_region *region = &job->aside.regions[id];
    for (uint32_t child = region->first_child; child < region->first_child + region->children;
         child++) {
        int cause = job->writes[child] == DISTRUSTED ? 0 : move_matrix(job, child, false);
        if (cause)
            return cause;
    }
    map_terrain terrain = snapshot_terrain(&job->copy);
    if (!fill_matrix(&job->aside, &terrain, id, region_matrix(&job->aside, region), &job->scratch))
        return ENOMEM;
    return move_matrix(job, id, true);
}

static int refill_distrusted(saving *job) {
    size_t bytes = job->shared->plan.bytes[SECTION_ENTRIES];
    int cause = 0;
    for (uint32_t id = job->aside.facts.regions; id-- && !cause;) {
        if (job->writes[id] != DISTRUSTED)
            continue;
        if (!job->aside.entries) {
            void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            if (room == MAP_FAILED)
                return ENOMEM;
            job->aside.entries = room;
        }
        cause = refill(job, id);
    }
    if (job->aside.entries)
        munmap(job->aside.entries, bytes);
    return cause;
}

/* Reads the file back, since shared memory has moved on. */
static int write_header(const saving *job) {
    const segment_header *counts = &job->shared->header;
    saved_header header = {.version = SAVED_VERSION,
                           .queue_size = counts->queue_size,
                           .graph = counts->graph,
                           .tree = counts->tree};
    memcpy(header.magic, SAVED_MAGIC, sizeof header.magic);
    char *data = malloc(SAVED_CHUNK);
    int cause = data ? 0 : ENOMEM;
    for (size_t i = 0, count = saved_chunks_before(&job->plan, SECTION_COUNT); i < count && !cause;
         i++) {
        saved_chunk chunk = saved_chunk_at(&job->plan, i);
        cause = read_at(job->file.descriptor, data, chunk.bytes, chunk.offset);
        if (!cause && !saved_chunk_is_in_range(chunk, data))
            cause = WILD_ENTRY;
        header.body_checksum += cause ? 0 : saved_chunk_checksum(chunk, data);
    }
    free(data);
    header.header_checksum = saved_header_checksum(&header);
    return cause ? cause : write_at(job->file.descriptor, &header, sizeof header, 0);
}

/* The file would not load, and might replace one that does. */
static pathshm_status refuse_damage(pathshm *cache, const char *fault) {
    return FAIL(&cache->error, PATHSHM_DAMAGED, "the cache \"%s\" is damaged: %s; run check --fix",
                cache->name.text, fault);
}

static pathshm_status write_file(pathshm *cache, saving *job) {
    job->writes = calloc(job->aside.facts.regions, sizeof *job->writes);
    if (!job->writes)
        return FAIL_MEMORY(&cache->error);
    TRY(snapshot_take(cache, &job->copy));
    for (uint32_t index = 0; index < job->shared->map.facts.node_count; index++)
        if (!state_is_possible(job->copy.states[index]))
            return refuse_damage(cache, "a node has no cost");
    int cause = write_as_it_stands(job);
    cause = cause ? cause : refill_distrusted(job);
    cause = cause ? cause : write_header(job);
    if (cause == WILD_ENTRY)
        return refuse_damage(cache, "an entry of a matrix is out of range");
    if (cause == ENOSPC || cause == EDQUOT)
        return fail_system(&cache->error, cause, "%.700s needs %s", job->file.label,
                           describe_bytes(job->plan.total).text);
    return cause ? new_file_fail(&job->file, cause, &cache->error)
                 : new_file_commit(&job->file, &cache->error);
}

pathshm_status pathshm_save(pathshm *cache, const char *file) {
    TRY(handle_enter(cache, file != NULL));
    const segment *shared = cache->shared;
    TRY(segment_verify(shared, &cache->name, &cache->error));
    struct stat info;
    if (stat(file, &info) == 0 && segment_is_file(shared, &info))
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "%.700s is the cache itself", file);
    saving job = {.shared = shared, .plan = saved_plan(&shared->header), .aside = shared->tree};
    job.aside.entries = NULL;
    TRY(new_file_open(&job.file, file, job.plan.total, &cache->error));
    pathshm_status status = write_file(cache, &job);
    new_file_close(&job.file);
    snapshot_free(&job.copy);
    arena_free(&job.scratch);
    free(job.writes);
    return status;
}
