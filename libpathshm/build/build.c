#include "base/status.h"
#include "build/draft.h"
#include "build/fill_all.h"
#include "build/options.h"
#include "build/parallel.h"
#include "build/partition/dissection.h"

#include <string.h>

enum {
    DEFAULT_REGION_SIZE = 20,
    DEFAULT_QUEUE_SIZE = 4096
};

/* No cache is smaller for its nodes, so a map that could never fit is refused before it is cut. */
enum {
    LEAST_BYTES_PER_NODE = 40
};

static pathshm_status draw_up(blueprint *plan, const pathshm_map *map) {
    TRY(blueprint_graph(plan, map));
    uint64_t least = (uint64_t)plan->map.facts.node_count * LEAST_BYTES_PER_NODE;
    if (least > draft_room())
        return draft_refuse(plan->name, least, true, plan->error);
    dissection cuts;
    pathshm_status status = dissect(plan, &cuts);
    if (status == PATHSHM_OK)
        status = blueprint_regions(plan, &cuts);
    dissection_free(&cuts);
    return status;
}

static pathshm_status construct(const blueprint *plan) {
    segment_header header = {.queue_size = plan->options->queue_size,
                             .graph = plan->map.facts,
                             .tree = plan->tree,
                             .profiles = (uint32_t)plan->options->profile_count,
                             .view_bytes_cap = plan->options->view_bytes_cap};
    draft made;
    TRY(draft_create(plan->name, &header, plan->options->threads, &made, plan->error));
    for (section which = 0; which < SECTION_COUNT; which++)
        if (plan->sections[which] && segment_section(made.shared, which))
            memcpy(segment_section(made.shared, which), plan->sections[which],
                   made.shared->plan.bytes[which]);
    pathshm_status status = draft_derive(&made, plan->error);
    if (status == PATHSHM_OK)
        status = fill_all(plan, &made);
    if (status == PATHSHM_OK)
        status = draft_publish(&made, plan->name, plan->options, plan->error);
    draft_close(&made);
    return status;
}

pathshm_status pathshm_build(const char *text, const pathshm_map *map,
                             const pathshm_build_options *given, pathshm_error *error) {
    if (!map)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the map is NULL");
    cache_name name;
    pathshm_build_options options;
    TRY(begin_build(text, given, &name, &options, error));
    options.moves = options.moves ? options.moves : 8;
    options.region_size = options.region_size ? options.region_size : DEFAULT_REGION_SIZE;
    options.queue_size = options.queue_size ? options.queue_size : DEFAULT_QUEUE_SIZE;
    options.threads = options.threads ? options.threads : usable_cores();
    blueprint plan = {.name = &name, .options = &options, .error = error};
    pathshm_status status = draw_up(&plan, map);
    if (status == PATHSHM_OK)
        status = construct(&plan);
    blueprint_free(&plan);
    return status;
}
