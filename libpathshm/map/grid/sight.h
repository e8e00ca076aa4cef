/* The straight line between two cells' centres: what a unit sees along, and walks between the
 * waypoints of an any-angle path.
 *
 * It is clear if every cell that it passes through is open, and no fence closes a step that it
 * makes. Where it meets a corner exactly, the grid's own rule for diagonals decides; with four
 * moves or on hexagons, every cell that it touches must be open. So a line along one heading is
 * clear just if its steps are legal, and only a one-way fence makes the way back differ. */
#ifndef PATHSHM_MAP_GRID_SIGHT_H
#define PATHSHM_MAP_GRID_SIGHT_H

#include "map/terrain.h"

/* What lies under the line. */
typedef struct sighting {
    uint8_t costliest; /* of the cells touched */
    double cost;       /* each cell's cost times the length within it, in fixed point */
} sighting;

/* Whether the line is clear, both ends included. Only then does `seen` mean anything. */
bool line_of_sight(const map_terrain *terrain, point from, point to, sighting *seen);

/* A cell that may be closed, and which other closed cells belong with it. */
typedef struct sight_target {
    pathshm_node cell;
    bool (*includes)(const void *context, pathshm_node closed);
    const void *context;
} sight_target;

/* The same, but the unbroken run of the target's cells that the line ends in does not obstruct it.
 */
bool line_of_sight_into(const map_terrain *terrain, point from, const sight_target *target);

#endif
