/* Recast and Detour, for the benchmark and the tests: a generated town to bake, and Detour's
 * answers.
 */
#ifndef PATHSHM_BENCH_MESH_DETOUR_H
#define PATHSHM_BENCH_MESH_DETOUR_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct town_plan {
    unsigned lots; /* along each side; a lot has about 9 polygons */
    unsigned seed;
    float offset; /* added to x and z */
    bool links;   /* jumps down from the decks, and ladders into some courtyards */
} town_plan;

/* Bakes hills, houses, ponds of area 1, sealed courtyards and decks above the ground, and saves the
 * tiles as RecastDemo does. */
bool bake_town(town_plan plan, const char *file);

typedef struct detour detour;

/* Reads a set of tiles with 32-bit references, with or without its magic. NULL if it can't. */
detour *detour_load(const char *file);
void detour_free(detour *peer);

/* From positions to corners, as a server does it. The length, or -1 if there is no path. */
double detour_length(detour *peer, const double from[3], const double to[3]);

/* The same, but with a corridor from a search over 17 points on each portal, both ends included.
 * That is slow, and as good as the shortest. */
double detour_best_length(detour *peer, const double from[3], const double to[3]);

/* Moves `at` on to the mesh. False if that is not near. */
bool detour_snap(detour *peer, double at[3]);

/* How far along the way a ray gets, from 0 to 1. */
double detour_ray(detour *peer, const double from[3], const double to[3]);

#ifdef __cplusplus
}
#endif

#endif
