/* A cache's fixed sections and first states in private memory, before its size is known. */
#ifndef PATHSHM_BUILD_BLUEPRINT_H
#define PATHSHM_BUILD_BLUEPRINT_H

#include "build/map.h"
#include "segment/layout.h"
#include "segment/name.h"

#include <stdlib.h>

typedef struct blueprint {
    const cache_name *name;
    const pathshm_build_options *options; /* with the defaults filled in */
    pathshm_error *error;
    graph map; /* points into the sections */
    tree_facts tree;
    void *sections[SECTION_COUNT]; /* each is owned, or NULL */
    uint8_t *headings;             /* by cell: a bit for each step, with every door open */
} blueprint;

/* Gives the blueprint a zeroed section, and returns it; NULL if memory ran out. */
static inline void *blueprint_section(blueprint *plan, section which, size_t count,
                                      size_t item_size) {
    return plan->sections[which] = calloc(count + 1, item_size);
}

static inline void blueprint_free(blueprint *plan) {
    for (size_t i = 0; i < SECTION_COUNT; i++)
        free(plan->sections[i]);
    free(plan->headings);
}

/* Fills in the graph and the states. */
pathshm_status blueprint_graph(blueprint *plan, const pathshm_map *source);

/* Parts of that: the arcs or links, with the units and bounds that follow from them; and then
 * what starts closed, and whether any way differs from the way back. */
pathshm_status blueprint_arcs(blueprint *plan, const pathshm_map *source);
pathshm_status blueprint_fences(blueprint *plan, const pathshm_map *source);

static inline void report_progress(const blueprint *plan, const char *stage, double done) {
    if (plan->options->progress)
        plan->options->progress(stage, done, plan->options->context);
}

/* Visits the nodes that an arc joins to one, either way, with every door open. One may come twice.
 */
typedef struct neighbours {
    pathshm_node node;
    pathshm_node origin;
    unsigned headings;
    arc_span out, in;
    point_walk points[2]; /* on a mesh, all of both faces: a query starts from them together */
} neighbours;

static inline neighbours neighbours_of(const blueprint *plan, pathshm_node node) {
    const navmesh *mesh = plan->map.mesh;
    if (mesh) {
        const uint32_t *faces = portal_at(mesh, point_of(mesh, node)->portal)->faces;
        return (neighbours){.origin = node,
                            .points = {face_points(mesh, faces[0]), face_points(mesh, faces[1])}};
    }
    return (neighbours){.origin = node,
                        .headings = plan->headings ? plan->headings[node] : 0,
                        .out = graph_arcs(&plan->map, node, FORWARD),
                        .in = is_directed(&plan->map) ? graph_arcs(&plan->map, node, BACKWARD)
                                                      : (arc_span){NULL, NULL}};
}

static inline bool next_neighbour(const blueprint *plan, neighbours *walk) {
    if (walk->headings) {
        const graph *map = &plan->map;
        unsigned heading = (unsigned)__builtin_ctz(walk->headings);
        walk->node = map->rules.hex
                         ? grid_node(map, point_moved(grid_point(map, walk->origin), heading, 1))
                         : walk->origin + grid_stride(map, heading);
        walk->headings &= walk->headings - 1;
        return true;
    }
    for (unsigned i = 0; plan->map.mesh && i < 2; i++)
        while (next_point(plan->map.mesh, &walk->points[i]))
            if ((walk->node = walk->points[i].node) != walk->origin)
                return true;
    arc_span *span = walk->out.next != walk->out.end ? &walk->out : &walk->in;
    if (span->next == span->end)
        return false;
    walk->node = span->next++->node;
    return true;
}

#endif
