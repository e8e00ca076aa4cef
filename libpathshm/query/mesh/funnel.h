/* The taut path through a row of gates, and its cost. Both work on the workspace's gates and
 * corners. */
#ifndef PATHSHM_QUERY_MESH_FUNNEL_H
#define PATHSHM_QUERY_MESH_FUNNEL_H

#include "query/mesh/trip.h"

/* The face that lies before a gate, or after the last. */
static inline uint32_t face_before(const mesh_trip *trip, size_t number) {
    return number ? face_beyond(trip->mesh, trip->work->gates.items[number - 1].side)
                  : trip->start.face;
}

static inline uint8_t ground_before(const mesh_trip *trip, size_t number) {
    return number ? trip->work->gates.items[number - 1].ground : trip->start_ground;
}

/* Finds the corners of the shortest line, as seen from above, from the start through every gate to
 * `goal`. It goes by the ends of links, and by the crossings of pinned gates. False if memory ran
 * out.
 */
bool funnel_pull(mesh_trip *trip, vec goal);

/* From corner to corner, whatever the ground. */
double funnel_length(const mesh_trip *trip);

/* The corners' cost. Also sets each gate's crossing. */
double funnel_measure(mesh_trip *trip);

#endif
