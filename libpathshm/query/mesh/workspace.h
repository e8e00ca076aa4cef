/* A handle's scratch memory for a mesh. It starts with room for paths across thousands of polygons,
 * and grows for longer ones, and for the calls that list polygons. */
#ifndef PATHSHM_QUERY_MESH_WORKSPACE_H
#define PATHSHM_QUERY_MESH_WORKSPACE_H

#include "map/mesh/surface.h"
#include "map/terminal.h"

/* A portal on the way. */
typedef struct gate {
    vec left, right;
    vec crossing; /* where the path goes through, once it has been measured in full */
    uint32_t side;
    uint8_t ground; /* of the face beyond */
    bool pinned;    /* the path must go through at `crossing` */
} gate;

typedef ARRAY(gate) gate_array;

typedef enum corner_kind {
    CORNER_END,
    CORNER_LEFT, /* a vertex that the path goes round, on that hand */
    CORNER_RIGHT,
    CORNER_PIN,
    CORNER_LINK_START,
    CORNER_LINK_END
} corner_kind;

typedef struct mesh_corner {
    vec at;
    uint32_t gate;   /* the first that the path has not passed when it leaves here */
    uint32_t pinned; /* of a CORNER_PIN, its gate */
    corner_kind kind;
} mesh_corner;

typedef struct ray_step {
    index_range sides; /* of this face, those not yet tried */
    uint32_t entered_by;
    double along; /* how far the ray had come then */
} ray_step;

typedef struct mesh_target {
    mesh_spot spot;
    double least; /* that the way there can cost */
    size_t index;
} mesh_target;

typedef struct mesh_workspace {
    gate_array gates, spare_gates;
    ARRAY(mesh_corner) corners;
    ARRAY(ray_step) ray;
    ARRAY(mesh_target) targets;
    ARRAY(double) weights;
    u32_array nodes;
    uint32_t *marks; /* by face; it is marked if this equals `mark` */
    uint32_t mark, face_count;
    bool met_closed_face; /* among the gates, since an edit has just closed it */
    terminal terminals[2][MAX_FACE_POINTS];
} mesh_workspace;

/* NULL if memory ran out. */
mesh_workspace *mesh_workspace_create(const navmesh *mesh);

/* NULL is allowed. */
void mesh_workspace_destroy(mesh_workspace *work);

void clear_marks(mesh_workspace *work);

#endif
