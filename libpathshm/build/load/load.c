/* From a saved file to a cache. */
#include "base/status.h"

#include <pathshm_build.h>

int pathshm_is_saved(const char *file) {
    (void)file;
    return 0;
}

pathshm_status pathshm_load(const char *text, const char *file, const pathshm_build_options *given,
                            pathshm_error *error) {
    (void)text, (void)file, (void)given;
    return FAIL(error, PATHSHM_SYSTEM, "this layout can't be loaded yet");
}
