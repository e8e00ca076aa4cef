/* Calls that are declared and not built yet. */
#include "query/handle.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define UNBUILT return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "%s is not built yet", __func__)

// NOLINTBEGIN
pathshm_status pathshm_nearest(pathshm *cache, pathshm_node from, const pathshm_node *targets,
                               size_t count, const pathshm_options *options, pathshm_node *path,
                               size_t capacity, pathshm_result *result) {
    UNBUILT;
}

pathshm_status pathshm_distances(pathshm *cache, pathshm_node from, const pathshm_node *targets,
                                 size_t count, const pathshm_options *options, double *costs) {
    UNBUILT;
}

pathshm_status pathshm_flood(pathshm *cache, pathshm_node source, const pathshm_options *options,
                             pathshm_reached *reached, size_t capacity, size_t *count) {
    UNBUILT;
}

pathshm_status pathshm_check_path(pathshm *cache, const pathshm_node *path, size_t length,
                                  const pathshm_options *options, uint64_t *stamp, size_t *cut) {
    UNBUILT;
}

pathshm_status pathshm_line_of_sight(pathshm *cache, pathshm_node from, pathshm_node to,
                                     const pathshm_options *options) {
    UNBUILT;
}

// NOLINTEND
