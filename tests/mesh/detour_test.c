/* Towns that Recast bakes, against Detour itself: tile borders, decks, links and distant origins.
 */
#include "../bench/mesh/detour.h"
#include "mesh/meshes.h"
#include "support/caches.h"

#ifdef WITH_DETOUR

enum {
    LOTS = 9,
    TRIPS = 300,
    JUDGED = 25
};

/* Both must move it to the same spot, unless it is off the mesh or between floors. */
static void draw_place(pathshm *cache, detour *peer, rng *random, double offset, double at[3]) {
    for (unsigned draws = 0; draws < 20; draws++) {
        double anywhere[3] = {offset + rng_share(random) * 16 * LOTS, 30 * rng_share(random),
                              offset + rng_share(random) * 16 * LOTS};
        pathshm_place place;
        ASSERT_STATUS(pathshm_locate(cache, anywhere, NULL, &place), PATHSHM_OK);
        if (place.at[0] != anywhere[0] || place.at[2] != anywhere[2])
            continue;
        memcpy(at, place.at, sizeof place.at);
        ck_assert(detour_snap(peer, at));
        ck_assert_double_le(apart(at, place.at), 0.05);
        return;
    }
    draw_place(cache, peer, random, offset, at);
}

START_TEST(it_agrees_with_detour) {
    rng random = rng_seeded((uint64_t)_i);
    town_plan plan = {LOTS, rng_below(&random, 1000), _i % 2 ? -17066.666f : 0, _i >= 1};
    const char *file = test_path("town.bin");
    ck_assert(bake_town(plan, file));
    pathshm *cache = cache_of_file(file);
    detour *peer = detour_load(file);
    double of_theirs = 0, of_best = 0;
    unsigned found = 0, rays_apart = 0;
    for (unsigned i = 0; i < TRIPS; i++) {
        double from[3], to[3];
        draw_place(cache, peer, &random, plan.offset, from);
        draw_place(cache, peer, &random, plan.offset, to);
        pathshm_hit hit;
        ck_assert_int_ge(pathshm_mesh_raycast(cache, from, to, NULL, &hit), 0);
        rays_apart += fabs(hit.fraction - detour_ray(peer, from, to)) > 0.01;
        double theirs = detour_length(peer, from, to);
        const found_path *ours = path_between(cache, from, to, NULL);
        ASSERT_STATUS(ours->status, theirs < 0 ? PATHSHM_UNREACHABLE : PATHSHM_OK);
        if (theirs < 0)
            continue;
        of_theirs += ours->result.cost / theirs;
        if (found++ < JUDGED)
            of_best += ours->result.cost / detour_best_length(peer, from, to);
    }
    ck_assert_double_le(of_theirs, found);
    ck_assert_double_eq_tol(of_best / JUDGED, 1, 0.01);
    /* Detour keeps the ends of a border's portal in 8 bits, so a ray that grazes one may differ. */
    ck_assert_uint_le(rays_apart, TRIPS / 50);
    detour_free(peer);
    pathshm_detach(cache);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_agrees_with_detour, 0, 3);
}

#else

void add_tests(TCase *tests) {
    (void)tests;
    report_skip("Detour is not installed");
}

#endif
