/* Navigation meshes from arrays (-lpathshm-build). pathshm_map_read() reads them from files, as the
 * formats "detour", "mmap", "godot" and "obj". pathshm_mesh.h has the queries. */
#ifndef PATHSHM_MESH_BUILD_H
#define PATHSHM_MESH_BUILD_H

#include "pathshm_build.h"
#include "pathshm_mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PATHSHM_MAX_POLYGONS (1u << 23) /* with the links */

/* A jump, a ladder or a lift. It costs its length times its area's cost. */
typedef struct pathshm_mesh_link {
    double from[3], to[3];
    double radius;     /* each end is moved on to the nearest polygon this close */
    uint32_t flags;    /* PATHSHM_POLYGON_ONE_WAY, or 0 */
    uint32_t area;     /* 0 to 255 */
    uint32_t user_id;  /* for pathshm_mesh_get_polygon() to give back */
    uint32_t reserved; /* 0 */
} pathshm_mesh_link;

typedef struct pathshm_mesh_arrays {
    uint32_t size;          /* sizeof(pathshm_mesh_arrays) */
    uint32_t flags;         /* none yet; 0 */
    const double *vertices; /* x, y and z for each, with y up */
    size_t vertex_count;
    const uint32_t *indices; /* each polygon's vertices in turn, either way round */
    size_t index_count;
    const uint32_t *sizes; /* how many each polygon has; NULL if all are triangles */
    size_t polygon_count;
    const uint8_t *areas; /* for each polygon; NULL makes all 0 */
    const pathshm_mesh_link *links;
    size_t link_count;
    double climb; /* the highest step between two edges that still joins them */
} pathshm_mesh_arrays;

#define PATHSHM_MESH_ARRAYS_INIT \
    { sizeof(pathshm_mesh_arrays), 0, NULL, 0, NULL, 0, NULL, 0, NULL, NULL, 0, 0.0 }

/* Like the macro, for languages that can't use it. `size` is that of the caller's struct. */
PATHSHM_API void pathshm_mesh_arrays_init(pathshm_mesh_arrays *arrays, size_t size);

/* Polygons must be convex as seen from above. They are joined wherever their edges run together,
 * whether or not they share vertices. Every area costs 1. All is copied. */
PATHSHM_API pathshm_status pathshm_map_mesh(const pathshm_mesh_arrays *arrays, pathshm_map **map,
                                            pathshm_error *error);

/* Gives a mesh's areas their costs, by rules such as "1=10,5=wall,*=2". A cost is 1 to 255, and is
 * the value that profiles go by. "wall" makes the area's polygons and links start blocked. */
PATHSHM_API pathshm_status pathshm_map_set_areas(pathshm_map *map, const char *rules,
                                                 pathshm_error *error);

#ifdef __cplusplus
}
#endif

#endif
