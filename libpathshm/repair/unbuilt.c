/* Calls that are declared and not built yet. */
#include "query/handle.h"

pathshm_status pathshm_save(pathshm *cache, const char *file) {
    return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "saving %s is not built yet", file);
}
