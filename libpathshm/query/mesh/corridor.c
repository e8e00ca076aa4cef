/* Points are only samples of their portals, so the way by points may pass a vertex in open ground
 * on the wrong side, and it says nothing of where best to cross into other ground. Both are put
 * right here, by steps that can only make the path cheaper. */
#include "query/mesh/corridor.h"

#include "query/mesh/funnel.h"

enum {
    MOST_FLIP_ROUNDS = 16,
    WIDEST_FAN = 32, /* polygons round one vertex */
    SLIDE_ROUNDS = 4,
    SLIDE_HALVINGS = 12
};

/* Going back through the last gate takes it away. */
static inline bool pass_gate(const mesh_trip *trip, gate_array *gates, uint32_t side) {
    if (gates->count && gates->items[gates->count - 1].side == (side ^ 1)) {
        gates->count--;
        return true;
    }
    if (!ARRAY_RESERVE(*gates, gates->count + 1))
        return false;
    gate *next = &gates->items[gates->count++];
    uint8_t ground = face_ground(trip, face_beyond(trip->mesh, side));
    trip->work->met_closed_face |= !ground;
    next->left = side_left(trip->mesh, side);
    next->right = side_right(trip->mesh, side);
    next->side = side;
    next->ground = MAX(ground, 1);
    next->pinned = false;
    return true;
}

bool corridor_from_ray(mesh_trip *trip, vec goal) {
    mesh_workspace *work = trip->work;
    work->gates.count = 0;
    for (size_t i = 1; i < work->ray.count; i++)
        if (!pass_gate(trip, &work->gates, work->ray.items[i].entered_by))
            return false;
    work->corners.items[0] = (mesh_corner){trip->start.at, 0, 0, CORNER_END};
    work->corners.items[1] = (mesh_corner){goal, (uint32_t)work->gates.count, 0, CORNER_END};
    work->corners.count = 2;
    return true;
}

/* The way goes through a point's portal if the arcs before and after it are in different faces. */
static bool list_gates(mesh_trip *trip, uint32_t goal) {
    const navmesh *mesh = trip->mesh;
    mesh_workspace *work = trip->work;
    const route *found = trip->query.route;
    size_t count = route_length(found);
    if (!ARRAY_RESERVE(work->nodes, count))
        return false;
    const pathshm_node *points = work->nodes.items;
    route_write(found, trip->query.terrain.map, work->nodes.items);
    work->gates.count = 0;
    for (uint32_t i = 0, face = trip->start.face; i < count; i++) {
        uint32_t portal = point_of(mesh, points[i])->portal;
        uint32_t side = 2 * portal + (portal_at(mesh, portal)->faces[0] != face);
        bool stays = face == goal;
        if (i + 1 < count) {
            const uint32_t *next = portal_at(mesh, point_of(mesh, points[i + 1])->portal)->faces;
            stays = face == next[0] || face == next[1];
        }
        if (stays)
            continue;
        if (!pass_gate(trip, &work->gates, side))
            return false;
        face = face_beyond(mesh, side);
    }
    return true;
}

/* The gates that end at one corner's vertex, and the way round its other side. */
typedef struct fan {
    uint32_t first, end;
    uint32_t sides[WIDEST_FAN], count;
} fan;

static bool is_at(const navmesh *mesh, vec one, vec other) {
    return level_distance_squared(one, other) <= mesh->tolerance * mesh->tolerance;
}

/* The side of `face` that has the corner's vertex on the other hand, or NO_INDEX. */
static uint32_t side_round(const navmesh *mesh, uint32_t face, const mesh_corner *corner) {
    for (index_range sides = face_sides(mesh, face); sides.next != sides.end; sides.next++) {
        uint32_t side = *sides.next ^ (corner->kind == CORNER_RIGHT);
        if (is_at(mesh, side_right(mesh, side), corner->at) &&
            !is_at(mesh, side_left(mesh, side), corner->at))
            return *sides.next;
    }
    return NO_INDEX;
}

/* Whether open ground of one cost lies all round the corner's vertex. */
static bool find_fan(const mesh_trip *trip, const mesh_corner *corner, fan *found) {
    const gate *gates = trip->work->gates.items;
    bool left = corner->kind == CORNER_LEFT;
    if (!left && corner->kind != CORNER_RIGHT)
        return false;
    uint8_t ground = ground_before(trip, corner->gate);
    found->first = found->end = corner->gate;
    for (; found->first > corner[-1].gate; found->first--) {
        const gate *before = &gates[found->first - 1];
        if (!is_at(trip->mesh, left ? before->left : before->right, corner->at))
            break;
        if (ground_before(trip, found->first - 1) != ground)
            return false;
    }
    uint32_t face = face_before(trip, found->first), last = face_before(trip, found->end);
    for (found->count = 0; face != last; found->count++) {
        uint32_t side = found->count < WIDEST_FAN ? side_round(trip->mesh, face, corner) : NO_INDEX;
        if (side == NO_INDEX || face_ground(trip, face = face_beyond(trip->mesh, side)) != ground)
            return false;
        found->sides[found->count] = side;
    }
    return found->first < found->end;
}

/* Takes the gates round the other side of each vertex that holds the path for no reason. The old
 * path still fits them, so the next is no longer. */
static bool flip_fans(mesh_trip *trip, bool *flipped) {
    mesh_workspace *work = trip->work;
    gate_array *next = &work->spare_gates;
    size_t copied = 0;
    bool fits = true;
    next->count = 0;
    for (size_t i = 1; i + 1 < work->corners.count; i++) {
        fan round;
        if (!find_fan(trip, &work->corners.items[i], &round))
            continue;
        for (; copied < round.first; copied++)
            fits &= pass_gate(trip, next, work->gates.items[copied].side);
        for (uint32_t k = 0; k < round.count; k++)
            fits &= pass_gate(trip, next, round.sides[k]);
        copied = round.end;
    }
    *flipped = copied;
    if (!copied)
        return true;
    for (; copied < work->gates.count; copied++)
        fits &= pass_gate(trip, next, work->gates.items[copied].side);
    gate_array old = work->gates;
    work->gates = *next;
    *next = old;
    return fits;
}

/* The cheapest spot on the gate between two corners. The cost is convex along it. */
static vec refract(const gate *one, vec from, uint8_t from_ground, vec to) {
    vec width = vec_sub(one->left, one->right);
    double low = 0, high = 1;
    for (unsigned i = 0; i < SLIDE_HALVINGS; i++) {
        double middle = (low + high) / 2;
        vec at = vec_between(one->right, one->left, middle);
        double slope = from_ground * level_dot(vec_sub(at, from), width) * level_distance(at, to) +
                       one->ground * level_dot(vec_sub(at, to), width) * level_distance(at, from);
        *(slope > 0 ? &high : &low) = middle;
    }
    return low == 0 ? one->right : high == 1 ? one->left : vec_between(one->right, one->left, low);
}

static void pin_changes(mesh_trip *trip, bool pinned) {
    for (size_t i = 0; i < trip->work->gates.count; i++)
        trip->work->gates.items[i].pinned = pinned &&
                                            ground_before(trip, i) != ground_before(trip, i + 1) &&
                                            !face_is_link(trip->mesh, face_before(trip, i)) &&
                                            !face_is_link(trip->mesh, face_before(trip, i + 1));
}

/* Lets the path bend where the ground's cost changes, as light does. */
static bool bend_at_changes(mesh_trip *trip, vec goal, double *cost) {
    mesh_workspace *work = trip->work;
    double taut = funnel_measure(trip);
    pin_changes(trip, true);
    for (unsigned round = 0; funnel_pull(trip, goal); round++) {
        if (round == SLIDE_ROUNDS) {
            *cost = funnel_measure(trip);
            if (*cost < taut * (1 - 1e-6))
                return true;
            *cost = taut;
            pin_changes(trip, false);
            return funnel_pull(trip, goal);
        }
        for (mesh_corner *at = work->corners.items; at < work->corners.items + work->corners.count;
             at++)
            if (at->kind == CORNER_PIN) {
                gate *pin = &work->gates.items[at->pinned];
                at->at = pin->crossing =
                    refract(pin, at[-1].at, ground_before(trip, at->pinned), at[1].at);
            }
    }
    return false;
}

bool corridor_from_route(mesh_trip *trip, mesh_spot goal, double *cost) {
    if (!list_gates(trip, goal.face))
        return false;
    bool flipped = true;
    for (unsigned round = 0; flipped; round++) {
        flipped = false;
        if (!funnel_pull(trip, goal.at) || (round < MOST_FLIP_ROUNDS && !flip_fans(trip, &flipped)))
            return false;
    }
    for (size_t i = 0; i < trip->work->gates.count; i++)
        if (trip->work->gates.items[i].ground != trip->start_ground)
            return bend_at_changes(trip, goal.at, cost);
    *cost = funnel_length(trip) * trip->start_ground;
    return true;
}

typedef struct place_writer {
    const navmesh *mesh;
    pathshm_place *places, last;
    size_t capacity, count;
} place_writer;

/* A place where the last one is takes over from it. */
static void write_place(place_writer *out, vec at, uint32_t face, uint32_t flags) {
    pathshm_place next = place_of(out->mesh, at, face);
    bool same = out->count && !(out->last.flags & PATHSHM_LINK_START) &&
                vec_distance(vec_of(out->last.at), vec_of(next.at)) <= out->mesh->tolerance;
    next.flags = flags | (same ? out->last.flags : 0);
    out->count += !same;
    out->last = next;
    if (out->count <= out->capacity)
        out->places[out->count - 1] = next;
}

size_t corridor_write(mesh_trip *trip, pathshm_place *places, size_t capacity) {
    const mesh_workspace *work = trip->work;
    place_writer out = {.mesh = trip->mesh, .places = places, .capacity = capacity};
    bool crossings = trip->query.options.shape == PATHSHM_CROSSINGS;
    if (crossings)
        (void)funnel_measure(trip);
    for (size_t i = 0; i < work->corners.count; i++) {
        const mesh_corner *corner = &work->corners.items[i];
        if (crossings && i && corner->kind != CORNER_LINK_END)
            for (uint32_t k = corner[-1].gate;
                 k + (corner->kind == CORNER_LINK_START) < corner->gate; k++)
                write_place(&out, work->gates.items[k].crossing, face_before(trip, k + 1), 0);
        write_place(&out, corner->at, face_before(trip, corner->gate),
                    corner->kind == CORNER_LINK_START ? PATHSHM_LINK_START
                    : corner->kind == CORNER_LINK_END ? PATHSHM_LINK_END
                                                      : 0);
    }
    return out.count;
}
