/* Calls that are declared and not built yet. */
#include "base/status.h"

#include <pathshm_build.h>

int pathshm_is_saved(const char *file) {
    (void)file;
    return 0;
}

pathshm_status pathshm_load(const char *name, const char *file,
                            const pathshm_build_options *options, pathshm_error *error) {
    (void)options;
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "loading %s as %s is not built yet", file, name);
}
