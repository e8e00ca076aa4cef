#include "build/options.h"

#include "base/status.h"
#include "build/draft.h"

enum {
    FIRST_OPTIONS_SIZE = offsetof(pathshm_build_options, context) + sizeof(void *),
    KNOWN_FLAGS = PATHSHM_BUILD_REPLACE | PATHSHM_BUILD_OPEN_WALLS
};

pathshm_status begin_build(const char *text, const pathshm_build_options *given, cache_name *name,
                           pathshm_build_options *options, pathshm_error *error) {
    *options = (pathshm_build_options)PATHSHM_BUILD_OPTIONS_INIT;
    TRY(cache_name_from(text, name, error));
    TRY(adopt_options(options, sizeof *options, FIRST_OPTIONS_SIZE, given, error));
    if (options->flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the build options have an unknown flag");
    if (options->moves != 0 && options->moves != 4 && options->moves != 8)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a grid has 4 or 8 moves, not %u", options->moves);
    if (options->queue_size > PATHSHM_MAX_NODES)
        return FAIL(error, PATHSHM_TOO_LARGE, "the queue size is %u, and the limit is %u",
                    options->queue_size, PATHSHM_MAX_NODES);
    if (options->permissions != PATHSHM_DEFAULT &&
        (options->permissions > 0777 || (options->permissions & 0600) != 0600))
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "the permissions %#o are not between 0600 and 0777 with read and write for the owner",
            options->permissions);
    return draft_check_name(name, options, error);
}
