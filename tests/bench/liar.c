/* Preloaded into pathshm-bench, to spoil the library's work in the way that $LIE names. */
#include <dlfcn.h>
#include <pathshm.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static bool lie_is(const char *kind) {
    const char *lie = getenv("LIE");
    return lie && strcmp(lie, kind) == 0;
}

pathshm_status pathshm_path(pathshm *cache, pathshm_node from, pathshm_node to,
                            const pathshm_options *options, pathshm_node *path, size_t capacity,
                            pathshm_result *result) {
    pathshm_status status = REAL(pathshm_path)(cache, from, to, options, path, capacity, result);
    if (status != PATHSHM_OK || result->length < 3)
        return status;
    if (lie_is("cost"))
        result->cost += 0.5;
    if (lie_is("leap"))
        path[1] = from;
    return lie_is("unreachable") ? PATHSHM_UNREACHABLE : status;
}

pathshm_status pathshm_apply(pathshm *cache, const pathshm_edit *edits, size_t count,
                             uint64_t *version) {
    return REAL(pathshm_apply)(cache, edits, lie_is("edits") ? 0 : count, version);
}
