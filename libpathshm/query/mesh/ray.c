#include "query/mesh/ray.h"

#include "base/status.h"

#include <math.h>

typedef struct ray {
    const navmesh *mesh;
    vec from, to, heading; /* the heading is level, and of length 1 */
    double length, slack;
    uint32_t goal; /* with NO_FACE, any polygon that holds `to` */
    uint8_t dearest;
    /* Without a goal, the furthest that it got. */
    double reached;
    uint32_t last_face;
    vec last_edge;
} ray;

static ray aim_ray(const navmesh *mesh, vec from, vec to) {
    double length = level_distance(from, to);
    return (ray){.mesh = mesh,
                 .from = from,
                 .to = to,
                 .heading = length > 0 ? vec_scale(vec_sub(to, from), 1 / length) : (vec){1, 0, 0},
                 .length = length,
                 .slack = 2 * mesh->tolerance,
                 .goal = NO_FACE,
                 .dearest = UINT8_MAX,
                 .reached = -1};
}

/* Whether the ray touches the side at `*along` or later, and then where it first does. */
static inline bool touches(const ray *line, uint32_t side, double *along) {
    vec left = vec_sub(side_left(line->mesh, side), line->from);
    vec right = vec_sub(side_right(line->mesh, side), line->from);
    double a = level_cross(line->heading, left), b = level_cross(line->heading, right);
    if (MIN(a, b) > line->slack || MAX(a, b) < -line->slack)
        return false;
    double first = level_dot(line->heading, left), span = level_dot(line->heading, right) - first;
    double one = first + span * (a == b ? 0 : share_of(a - line->slack, a - b));
    double other = first + span * (a == b ? 1 : share_of(a + line->slack, a - b));
    if (MAX(one, other) < *along - line->slack || MIN(one, other) > line->length + line->slack)
        return false;
    *along = MAX(*along, MIN(one, other));
    return true;
}

/* Whether the polygon holds the ray's end. If not, notes where the ray leaves it. */
static bool ends_in(ray *line, uint32_t polygon, double entered) {
    if (level_distance(surface_clamp(line->mesh, polygon, line->to), line->to) <= line->slack) {
        line->last_face = polygon;
        return true;
    }
    index_range corners = face_corners(line->mesh, polygon);
    vec from = vertex_at(line->mesh, corners.end[-1]), exit = {0, 0, 0};
    double leaves = INFINITY;
    while (corners.next != corners.end) {
        vec to = vertex_at(line->mesh, *corners.next++), edge = vec_sub(to, from);
        double inside = level_cross(edge, vec_sub(line->from, from));
        double closing = level_cross(line->heading, edge),
               outside = closing * line->length - inside;
        if (closing > 0 && outside > line->slack / 4 * level_distance(from, to) &&
            inside / closing < leaves) {
            leaves = inside / closing;
            exit = edge;
        }
        from = to;
    }
    leaves = leaves < INFINITY ? MAX(leaves, entered) : entered;
    if (leaves > line->reached) {
        line->reached = leaves;
        line->last_face = polygon;
        line->last_edge = exit;
    }
    return false;
}

/* Takes the step's next side that leads on, and returns the face there, or NO_FACE. */
static inline uint32_t next_face(const mesh_trip *trip, const ray *line, ray_step *step,
                                 ray_step *next) {
    while (step->sides.next != step->sides.end) {
        uint32_t side = *step->sides.next++, face = face_beyond(line->mesh, side);
        next->along = step->along;
        if (trip->work->marks[face] == trip->work->mark || !touches(line, side, &next->along) ||
            (uint8_t)(face_ground(trip, face) - 1) >= line->dearest)
            continue;
        next->entered_by = side;
        if (!face_is_link(line->mesh, face) ||
            (face == line->goal && side_is_passable(line->mesh, side)))
            return face;
    }
    return NO_FACE;
}

static pathshm_status walk(mesh_trip *trip, ray *line, uint32_t face) {
    mesh_workspace *work = trip->work;
    clear_marks(work);
    work->ray.count = 0;
    for (ray_step step = {.along = 0};;) {
        work->marks[face] = work->mark;
        step.sides = face_sides(line->mesh, face);
        if (!ARRAY_PUSH(work->ray, step))
            return FAIL_MEMORY(trip->query.error);
        if (line->goal == NO_FACE ? ends_in(line, face, step.along) : face == line->goal)
            return PATHSHM_OK;
        while ((face = next_face(trip, line, &work->ray.items[work->ray.count - 1], &step)) ==
               NO_FACE)
            if (--work->ray.count == 0)
                return PATHSHM_CUT;
    }
}

pathshm_status ray_joins(mesh_trip *trip, mesh_spot from, mesh_spot to, uint8_t dearest) {
    ray line = aim_ray(trip->mesh, from.at, to.at);
    line.goal = to.face;
    line.dearest = dearest;
    return walk(trip, &line, from.face);
}

pathshm_status ray_arrives(mesh_trip *trip, mesh_spot from, mesh_spot *to) {
    ray line = aim_ray(trip->mesh, from.at, to->at);
    TRY(walk(trip, &line, from.face));
    to->face = line.last_face;
    double height = surface_drop(trip->mesh, to->face, to->at).y;
    return fabs(height - to->at.y) <= trip->mesh->climb ? PATHSHM_OK : PATHSHM_CUT;
}

pathshm_status ray_cast(mesh_trip *trip, vec to, pathshm_hit *hit) {
    ray line = aim_ray(trip->mesh, trip->start.at, to);
    pathshm_status status = walk(trip, &line, trip->start.face);
    if (status < 0)
        return status;
    *hit =
        (pathshm_hit){.fraction = status == PATHSHM_OK ? 1 : share_of(line.reached, line.length)};
    vec end = status == PATHSHM_OK ? to : vec_between(line.from, to, hit->fraction);
    hit->place =
        place_of(trip->mesh, surface_drop(trip->mesh, line.last_face, end), line.last_face);
    double width = __builtin_sqrt(level_dot(line.last_edge, line.last_edge));
    if (status == PATHSHM_CUT && width > 0)
        vec_store((vec){-line.last_edge.z / width + 0, 0, line.last_edge.x / width + 0},
                  hit->normal);
    return status;
}
