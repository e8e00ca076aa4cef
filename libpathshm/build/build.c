#include "base/status.h"
#include "build/construct.h"
#include "build/draft.h"
#include "build/options.h"
#include "build/partition/dissection.h"

/* However it is cut, the cache has the sections that need no regions, and a place for each node. So
 * a map that could never fit is refused before the cutting, which is most of a build. */
static uint64_t least_bytes(const blueprint *plan) {
    segment_header header = {.queue_size = plan->options->queue_size,
                             .graph = plan->map.facts,
                             .profiles = (uint32_t)plan->options->profile_count};
    return layout_plan(&header).offset[SECTION_HEAP] + vertex_count(&plan->map) * sizeof(uint32_t);
}

static pathshm_status draw_up(blueprint *plan, const pathshm_map *map) {
    TRY(blueprint_graph(plan, map));
    uint64_t least = least_bytes(plan);
    if (least > draft_room())
        return draft_refuse(plan->name, least, true, plan->error);
    dissection cuts;
    pathshm_status status = dissect(plan, &cuts);
    if (status == PATHSHM_OK)
        status = blueprint_regions(plan, &cuts);
    dissection_free(&cuts);
    return status;
}

pathshm_status pathshm_build(const char *text, const pathshm_map *map,
                             const pathshm_build_options *given, pathshm_error *error) {
    if (!map)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the map is NULL");
    cache_name name;
    pathshm_build_options options;
    TRY(begin_build(text, given, &name, &options, error));
    TRY(settle_options(map, &options, error));
    blueprint plan = {.name = &name, .options = &options, .error = error};
    pathshm_status status = draw_up(&plan, map);
    if (status == PATHSHM_OK)
        status = construct(&plan, NULL, NULL);
    blueprint_free(&plan);
    return status;
}
