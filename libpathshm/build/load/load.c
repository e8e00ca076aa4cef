/* From a saved file to a cache. The file is read straight into the draft, so what is checked is
 * what gets published, whatever happens to the file meanwhile. */
#include "base/file.h"
#include "build/parallel.h"
#include "base/status.h"
#include "build/options.h"
#include "build/load/validate.h"
#include "build/draft.h"
#include "saved/format.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

typedef struct loading {
    const char *file;
    int descriptor;
    const pathshm_build_options *options;
    pathshm_error *error;
    saved_header header;
    layout plan;
    draft made;
    pthread_t caller;
    size_t map_chunks, chunks; /* before the matrices, and in all */
    _Atomic uint64_t checksum;
    atomic_int cause; /* of a read that failed */
    atomic_bool wild_entry;
    const char *fault;
} loading;

/* O_NONBLOCK, so that a pipe can't hang us. */
static int open_to_read(const char *file) {
    return open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

int pathshm_is_saved(const char *file) {
    /* Even opening a pipe would disturb its writer. */
    struct stat info;
    int descriptor =
        file && stat(file, &info) == 0 && S_ISREG(info.st_mode) ? open_to_read(file) : -1;
    if (descriptor < 0)
        return 0;
    char magic[sizeof SAVED_MAGIC - 1];
    bool saved = read_at(descriptor, magic, sizeof magic, 0) == 0 &&
                 memcmp(magic, SAVED_MAGIC, sizeof magic) == 0;
    close(descriptor);
    return saved;
}

static pathshm_status unreadable(const loading *job, int cause) {
    fail_system(job->error, cause, "can't read %.700s", job->file);
    return PATHSHM_BAD_FILE;
}

static pathshm_status damaged(const loading *job, const char *fault) {
    return FAIL(job->error, PATHSHM_DAMAGED, "%.700s is damaged: %s", job->file, fault);
}

/* Comes before any allocation, which the file's real size then bounds. */
static pathshm_status read_header(loading *job) {
    saved_header *header = &job->header;
    struct stat info;
    if (fstat(job->descriptor, &info) != 0)
        return unreadable(job, errno);
    if (!S_ISREG(info.st_mode))
        return FAIL(job->error, PATHSHM_BAD_FILE, "%.700s is not a regular file", job->file);
    uint64_t size = (uint64_t)info.st_size;
    int cause = read_at(job->descriptor, header, MIN(size, sizeof *header), 0);
    if (cause)
        return unreadable(job, cause);
    if (memcmp(header->magic, SAVED_MAGIC, sizeof header->magic) != 0)
        return FAIL(job->error, PATHSHM_DAMAGED, "%.700s is not a saved pathshm cache", job->file);
    if (size >= offsetof(saved_header, queue_size) && header->version != SAVED_VERSION)
        return FAIL(job->error, PATHSHM_DAMAGED,
                    "%.700s has format version %u, and pathshm " PATHSHM_VERSION
                    " reads version %d",
                    job->file, header->version, SAVED_VERSION);
    if (size < sizeof *header)
        return FAIL(job->error, PATHSHM_DAMAGED, "%.700s is cut off in its header", job->file);
    if (saved_header_checksum(header) != header->header_checksum)
        return damaged(job, "its header fails its checksum");
    segment_header counts = saved_counts(header);
    const char *fault = header_fault(&counts);
    if (fault)
        return damaged(job, fault);
    job->plan = saved_plan(&counts);
    if (size != job->plan.total)
        return FAIL(job->error, PATHSHM_DAMAGED,
                    "%.700s is %s: it has %llu bytes, and should have %llu", job->file,
                    size < job->plan.total ? "cut off" : "too long", (unsigned long long)size,
                    (unsigned long long)job->plan.total);
    return PATHSHM_OK;
}

static void report(const loading *job, size_t chunks_done) {
    if (job->options->progress && pthread_equal(pthread_self(), job->caller))
        job->options->progress("loading", (double)chunks_done / (double)job->chunks,
                               job->options->context);
}

static void read_chunk(void *context, size_t number) {
    loading *job = context;
    saved_chunk chunk = saved_chunk_at(&job->plan, number);
    void *data = (char *)segment_section(job->made.shared, chunk.part) + chunk.within;
    int cause = job->cause ? job->cause : read_at(job->descriptor, data, chunk.bytes, chunk.offset);
    if (cause) {
        job->cause = cause;
        return;
    }
    job->checksum += saved_chunk_checksum(chunk, data);
    if (!saved_chunk_is_in_range(chunk, data))
        job->wild_entry = true;
    if (number % 64 == 0)
        report(job, number);
}

/* One thread checks the map and derives from it, while the others read the matrices. */
static void check_map_or_read(void *context, size_t number) {
    loading *job = context;
    if (number) {
        read_chunk(job, job->map_chunks + number - 1);
        return;
    }
    job->fault = structure_fault(job->made.shared);
    if (!job->fault)
        draft_derive_ground(&job->made);
}

static pathshm_status read_body(loading *job) {
    job->map_chunks = saved_chunks_before(&job->plan, SECTION_ENTRIES);
    job->chunks = saved_chunks_before(&job->plan, SECTION_COUNT);
    uint32_t threads = job->plan.total < HUGE_PAGE ? 1 : job->options->threads;
    parallel_for(threads, job->map_chunks, read_chunk, job);
    parallel_for(threads, job->chunks - job->map_chunks + 1, check_map_or_read, job);
    report(job, job->chunks);
    if (job->cause)
        return job->cause == ENODATA ? damaged(job, "it was cut off while it was being read")
                                     : unreadable(job, job->cause);
    if (job->checksum != job->header.body_checksum)
        return damaged(job, "it fails its checksum");
    if (job->fault || job->wild_entry)
        return damaged(job, job->fault ? job->fault : "an entry of a matrix is out of range");
    return PATHSHM_OK;
}

static pathshm_status load(loading *job, const cache_name *name) {
    TRY(read_header(job));
    segment_header counts = saved_counts(&job->header);
    TRY(draft_create(name, &counts, job->options->threads, &job->made, job->error));
    pathshm_status status = read_body(job);
    if (status == PATHSHM_OK)
        status = draft_publish(&job->made, name, job->options, job->error);
    draft_close(&job->made);
    return status;
}

static const char *shaping_option(const pathshm_build_options *options) {
    return options->moves                              ? "moves"
           : options->region_size                      ? "region size"
           : options->queue_size                       ? "queue size"
           : options->flags & PATHSHM_BUILD_OPEN_WALLS ? "walls"
                                                       : NULL;
}

pathshm_status pathshm_load(const char *text, const char *file, const pathshm_build_options *given,
                            pathshm_error *error) {
    if (!file)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the file is NULL");
    cache_name name;
    pathshm_build_options options;
    TRY(begin_build(text, given, &name, &options, error));
    if (shaping_option(&options))
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "%.700s is a saved cache, whose %s can't be changed; build from the map instead", file,
            shaping_option(&options));
    loading job = {.file = file, .options = &options, .error = error, .caller = pthread_self()};
    job.descriptor = open_to_read(file);
    if (job.descriptor < 0)
        return unreadable(&job, errno);
    pathshm_status status = load(&job, &name);
    close(job.descriptor);
    return status;
}
