/* From a saved file to a cache: a build whose map, rules, regions and first edits come from the
 * file. It is read once into private memory, so what is checked is what gets published. */
#include "base/file.h"
#include "base/status.h"
#include "build/construct.h"
#include "build/load/partition.h"
#include "build/options.h"
#include "cache/restate.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* O_NONBLOCK, so that a pipe can't hang us. */
static int open_to_read(const char *file) {
    return open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static bool has_magic(int descriptor) {
    char magic[sizeof SAVED_MAGIC - 1];
    return read_at(descriptor, magic, sizeof magic, 0) == 0 &&
           memcmp(magic, SAVED_MAGIC, sizeof magic) == 0;
}

int pathshm_is_saved(const char *file) {
    /* Even opening a pipe would disturb its writer. */
    struct stat info;
    int descriptor =
        file && stat(file, &info) == 0 && S_ISREG(info.st_mode) ? open_to_read(file) : -1;
    if (descriptor < 0)
        return 0;
    bool saved = has_magic(descriptor);
    close(descriptor);
    return saved;
}

static pathshm_status read_any_format(saved_file *file, saved_contents *contents) {
    struct stat info;
    if (fstat(file->descriptor, &info) != 0)
        return saved_unreadable(file, errno);
    if (!S_ISREG(info.st_mode))
        return FAIL(file->error, PATHSHM_BAD_FILE, "%.700s is not a regular file", file->path);
    file->bytes = (uint64_t)info.st_size;
    if (!has_magic(file->descriptor))
        return FAIL(file->error, PATHSHM_DAMAGED, "%.700s is not a saved pathshm cache",
                    file->path);
    uint32_t version;
    TRY(saved_read_header(file, &version, sizeof version, offsetof(saved_header, version)));
    return version == 1   ? read_format_1(file, contents)
           : version == 2 ? read_format_2(file, contents)
                          : FAIL(file->error, PATHSHM_DAMAGED,
                                 "%.700s has format version %u, and pathshm " PATHSHM_VERSION
                                 " reads versions 1 to %d",
                                 file->path, version, SAVED_VERSION);
}

static const char *shaping_option(const pathshm_build_options *options) {
    return options->moves                              ? "moves"
           : options->corners                          ? "rule for corners"
           : options->diagonal != 0                    ? "diagonal"
           : options->hex                              ? "layout of cells"
           : options->profile_count                    ? "profiles"
           : options->region_size                      ? "region size"
           : options->queue_size                       ? "queue size"
           : options->flags & PATHSHM_BUILD_OPEN_WALLS ? "walls"
                                                       : NULL;
}

static void take_shape(pathshm_build_options *options, const pathshm_build_options *saved) {
    options->flags |= saved->flags;
    options->moves = saved->moves;
    options->corners = saved->corners;
    options->diagonal = saved->diagonal;
    options->hex = saved->hex;
    options->profiles = saved->profiles;
    options->profile_count = saved->profile_count;
    options->queue_size = saved->queue_size;
    if (!options->view_bytes_cap)
        options->view_bytes_cap = saved->view_bytes_cap;
}

typedef struct saved_edits {
    const saved_file *file;
    const saved_contents *contents;
} saved_edits;

static pathshm_status apply_edits(const segment *shared, const void *context) {
    const saved_edits *job = context;
    return blame_file(job->file, restate_segment(shared, job->contents->edits.items,
                                                 job->contents->edits.count, job->file->error));
}

static pathshm_status load(blueprint *plan, pathshm_build_options *options, saved_file *file,
                           saved_contents *contents) {
    report_progress(plan, "loading", 0);
    TRY(read_any_format(file, contents));
    take_shape(options, &contents->options);
    TRY(blame_file(file, settle_options(contents->map, options, file->error)));
    TRY(blame_file(file, blueprint_graph(plan, contents->map)));
    plan->map.facts.open_nodes = MIN(contents->open_nodes, plan->map.facts.node_count);
    TRY(blueprint_saved_regions(plan, file, contents));
    report_progress(plan, "loading", 1);
    return construct(plan, apply_edits, &(saved_edits){file, contents});
}

pathshm_status pathshm_load(const char *text, const char *path, const pathshm_build_options *given,
                            pathshm_error *error) {
    if (!path)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the file is NULL");
    cache_name name;
    pathshm_build_options options;
    TRY(begin_build(text, given, &name, &options, error));
    if (shaping_option(&options))
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "%.700s is a saved cache, whose %s can't be changed; build from the map instead", path,
            shaping_option(&options));
    saved_file file = {.path = path, .descriptor = open_to_read(path), .error = error};
    if (file.descriptor < 0)
        return saved_unreadable(&file, errno);
    blueprint plan = {.name = &name, .options = &options, .error = error};
    saved_contents contents = {0};
    pathshm_status status = load(&plan, &options, &file, &contents);
    saved_contents_free(&contents);
    blueprint_free(&plan);
    close(file.descriptor);
    return status;
}
