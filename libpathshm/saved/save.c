/* Saving a cache that is in use. */
#include "cache/handle.h"

pathshm_status pathshm_save(pathshm *cache, const char *file) {
    TRY(handle_enter(cache, file != NULL));
    return FAIL(&cache->error, PATHSHM_SYSTEM, "this layout can't be saved yet");
}
