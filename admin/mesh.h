/* The tool on a navigation mesh, where a place is X,Y,Z. Problems are noted in the session. */
#ifndef PATHSHM_ADMIN_MESH_H
#define PATHSHM_ADMIN_MESH_H

#include "canvas.h"
#include "request.h"

#include <pathshm_mesh.h>

extern const command locate_command;

static inline bool is_mesh(const pathshm_info *info) {
    return info->flags & PATHSHM_MAP_MESH;
}

/* Reads `fewest` to `most` numbers with commas between them. `form` describes them in a problem. */
bool parse_numbers(session *tool, const char *text, size_t fewest, size_t most, const char *form,
                   double *numbers);
bool parse_position(session *tool, const char *text, double at[3]);
void print_position(session *tool, const double at[3]);

/* --reach, which is for pathshm_options.reach. Fails if it is bad. */
extern const option_spec reach_option[];
void read_reach(const call *line, double reach[3]);

/* For add_area(). */
void add_mesh_area(session *tool, area_list *areas, const char *text);

typedef struct mesh_path {
    pathshm_status status;
    pathshm_result result;
    pathshm_place *corners; /* the caller frees them */
} mesh_path;

/* To the one target, or with `many` to the nearest. */
mesh_path find_mesh_path(request *asked, const double from[3], const double *targets, size_t count,
                         bool many);

/* The answers of query, random, nearest, distances, sight and check-path. */
int answer_mesh_trip(request *asked, const char *from, const char *to);
int answer_mesh_random(request *asked, uint64_t seed);
answerer answer_mesh_nearest, answer_mesh_distances, answer_mesh_sight, answer_mesh_held_path;

/* The answer of render: the mesh from above in `*image`, or in the terminal if that is NULL. */
int answer_mesh_render(request *asked, canvas *image, uint32_t size, bool captioned);

/* For node: the fields of a polygon or a link. */
void print_polygon(session *tool, pathshm_node node);

/* For stat: its lines, or a field after a comma. Nothing if `info` is all 0. */
void print_mesh_facts(FILE *out, const pathshm_mesh_info *info, bool json);

#endif
