#include "query/local/way_out.h"

#include "map/mesh/mesh.h"

enum {
    LARGEST_AREA = 4096
};

typedef struct leaving {
    footing_reader *footing_at;
    const void *context;
    node_table *area;
    bool is_out, out_of_memory;
} leaving;

static void step_to(leaving *job, pathshm_node node) {
    footing found = job->footing_at(job->context, node);
    job->is_out |= found == OPEN_FOOTING;
    job->out_of_memory |= found == BLOCKED_FOOTING && !node_table_add(job->area, node, 1);
}

static void step_from(leaving *job, const map_terrain *terrain, pathshm_node node) {
    const graph *map = terrain->map;
    if (map->mesh) {
        for (index_range sides = face_sides(map->mesh, node); sides.next != sides.end; sides.next++)
            if (side_is_passable(map->mesh, *sides.next))
                step_to(job, face_beyond(map->mesh, *sides.next));
        return;
    }
    for (unsigned heading = 0; is_grid(map) && heading < HEADINGS;
         heading += 2 - !!map->rules.hex) {
        pathshm_node next = grid_neighbour(map, grid_point(map, node), heading);
        if (next != PATHSHM_NO_NODE && !(fences_at(terrain, node) >> heading & 1))
            step_to(job, next);
    }
    for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++)
        if (arc_weight(terrain, span.next->id) != ARC_CLOSED)
            step_to(job, span.next->node);
}

bool find_way_out(const map_terrain *terrain, pathshm_node start, footing_reader *footing_at,
                  const void *context, node_table *area) {
    leaving job = {footing_at, context, area, false, false};
    step_to(&job, start);
    size_t next = 0;
    while (!job.is_out && next < area->entries.count && area->entries.count <= LARGEST_AREA)
        for (size_t ring_end = area->entries.count; next < ring_end; next++)
            step_from(&job, terrain, area->entries.items[next].node);
    /* The ring beyond is as far as the open node. The table is only listed from here on. */
    area->entries.count = job.is_out ? next : 0;
    return !job.out_of_memory;
}
