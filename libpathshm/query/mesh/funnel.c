/* The funnel algorithm. From the last corner, the gates so far can all be seen through a wedge,
 * which each gate narrows. When a gate lies wholly beyond one side of the wedge, no straight line
 * passes them all, and the shortest one bends at the vertex that made that side. */
#include "query/mesh/funnel.h"

typedef struct wedge_side {
    vec along; /* from the last corner */
    uint32_t gate;
} wedge_side;

/* Whether `b` is to the left of the line along `a`, by more than rounding explains. */
static inline bool is_clearly_left(vec a, vec b, double slack) {
    double cross = level_cross(a, b);
    return cross > 0 && cross * cross > slack * slack * level_dot(a, a);
}

/* The corner after `apex` on the way through the gates from `first` up to `end`, and then to
 * `goal`.
 */
static mesh_corner next_corner(const gate *gates, uint32_t first, uint32_t end, vec apex, vec goal,
                               double slack) {
    wedge_side left = {{0, 0, 0}, first}, right = left;
    for (uint32_t i = first; i <= end; i++) {
        vec new_left = vec_sub(i < end ? gates[i].left : goal, apex);
        vec new_right = vec_sub(i < end ? gates[i].right : goal, apex);
        if (level_cross(right.along, new_right) >= 0) {
            if (is_clearly_left(left.along, new_right, slack))
                return (mesh_corner){gates[left.gate].left, left.gate + 1, 0, CORNER_LEFT};
            right = (wedge_side){new_right, i};
        }
        if (level_cross(left.along, new_left) <= 0) {
            if (is_clearly_left(vec_scale(right.along, -1), new_left, slack))
                return (mesh_corner){gates[right.gate].right, right.gate + 1, 0, CORNER_RIGHT};
            left = (wedge_side){new_left, i};
        }
    }
    return (mesh_corner){goal, end, 0, CORNER_END};
}

static bool gate_touches(const gate *one, vec at, double slack) {
    return level_distance_squared(level_nearest(one->left, one->right, at), at) <= slack * slack;
}

/* Adds the corners from the last one to `goal`, which lies before the gate `end`. */
static void pull_to(mesh_trip *trip, uint32_t end, vec goal) {
    mesh_workspace *work = trip->work;
    const gate *gates = work->gates.items;
    double slack = trip->mesh->tolerance;
    mesh_corner *last = &work->corners.items[work->corners.count - 1];
    do {
        /* A gate that the corner is on is passed already, and would make no wedge. */
        while (last->gate < end && gate_touches(&gates[last->gate], last->at, slack))
            last->gate++;
        last[1] = next_corner(gates, last->gate, end, last->at, goal, slack / 2);
        work->corners.count++;
    } while ((++last)->kind != CORNER_END);
}

bool funnel_pull(mesh_trip *trip, vec goal) {
    mesh_workspace *work = trip->work;
    uint32_t count = (uint32_t)work->gates.count;
    /* Each corner but the ends passes a gate. */
    if (!ARRAY_RESERVE(work->corners, count + 2))
        return false;
    mesh_corner *corners = work->corners.items;
    corners[0] = (mesh_corner){trip->start.at, 0, 0, CORNER_END};
    work->corners.count = 1;
    for (uint32_t i = 0; i < count; i++) {
        const gate *next = &work->gates.items[i];
        if (next->pinned) {
            pull_to(trip, i, next->crossing);
            corners[work->corners.count - 1] = (mesh_corner){next->crossing, i + 1, i, CORNER_PIN};
        } else if (trip->mesh->counts[MESH_LINKS] && i + 1 < count &&
                   face_is_link(trip->mesh, face_beyond(trip->mesh, next->side))) {
            pull_to(trip, i, next->left);
            corners[work->corners.count - 1] =
                (mesh_corner){next->left, i + 1, 0, CORNER_LINK_START};
            corners[work->corners.count++] = (mesh_corner){next[1].left, i + 2, 0, CORNER_LINK_END};
            i++;
        }
    }
    pull_to(trip, count, goal);
    return true;
}

double funnel_length(const mesh_trip *trip) {
    const mesh_corner *corners = trip->work->corners.items;
    double length = 0;
    for (size_t i = 1; i < trip->work->corners.count; i++)
        length += vec_distance(corners[i - 1].at, corners[i].at);
    return length;
}

/* How far along the leg it goes through the gate. Where it runs along the gate, that is its middle.
 */
static double crossing_share(const gate *one, vec from, vec to) {
    vec stretch = vec_sub(to, from), width = vec_sub(one->left, one->right);
    double across = level_cross(stretch, width);
    if (across * across > 1e-12 * level_dot(stretch, stretch) * level_dot(width, width))
        return share_of(level_cross(vec_sub(one->right, from), width), across);
    vec middle =
        vec_between(level_nearest(from, to, one->left), level_nearest(from, to, one->right), 0.5);
    return share_of(level_dot(vec_sub(middle, from), stretch), level_dot(stretch, stretch));
}

double funnel_measure(mesh_trip *trip) {
    gate *gates = trip->work->gates.items;
    const mesh_corner *from = trip->work->corners.items,
                      *last = from + trip->work->corners.count - 1;
    for (uint32_t i = 0; i < from->gate; i++)
        gates[i].crossing = from->at;
    double cost = 0;
    for (; from < last; from++) {
        const mesh_corner *to = from + 1;
        double done = 0, weighted = 0;
        for (uint32_t i = from->gate; i < to->gate; i++) {
            bool at_end = from->kind == CORNER_LINK_START ||
                          (to->kind == CORNER_LINK_START && i + 1 == to->gate);
            double share = at_end ? 1 : crossing_share(&gates[i], from->at, to->at);
            share = MAX(share, done);
            weighted += (share - done) * ground_before(trip, i);
            done = share;
            gates[i].crossing =
                level_nearest(gates[i].left, gates[i].right, vec_between(from->at, to->at, share));
        }
        weighted += (1 - done) * ground_before(trip, to->gate);
        cost += weighted * vec_distance(from->at, to->at);
    }
    return cost;
}
