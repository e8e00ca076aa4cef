/* Both sides go from two positions to corners, on the same trips in the same run. Each trip's
 * status must be Detour's, and each path must pass pathshm_mesh_check_path(). */
#include "mesh.h"

#include "../common/measure.h"
#include "../common/random.h"
#include "../common/report.h"
#include "../common/run.h"
#include "../common/site.h"
#include "detour.h"
#include "locate.h"

#include <getopt.h>
#include <math.h>
#include <pathshm_mesh_build.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHORT_TRIP 30.0 /* the radius in which its goal lies */
#define HELP                                                                                  \
    "Usage: pathshm-bench mesh [FILE...] [OPTION...]\n\n"                                     \
    "Paths on navigation meshes, beside Detour. A FILE is a set of Detour's tiles with\n"     \
    "32-bit references. Without one, towns are generated and baked.\n\n"                      \
    "  --lots N,...  the towns' lots along each side (20,63)\n"                               \
    "  --links       give the towns off-mesh links, some one-way\n"                           \
    "  --locate N    also time locate on a graph and a grid of N by N nodes\n"                \
    "  --rows N      trips of each kind (300)\n"                                              \
    "  --judged N    how many are also compared with the shortest path, which is slow (30)\n" \
    "  --passes N    the quickest of this many counts (3)\n"                                  \
    "  --seed N      (1)\n"                                                                   \
    "  --json        answer in JSON\n"

enum {
    MOST_CORNERS = 16384,
    DRAWS_PER_ROW = 200
};

typedef enum trip_kind {
    ANYWHERE,
    SHORT,
    CUT_OFF,
    KINDS
} trip_kind;

typedef struct mesh_settings {
    const char *lots;
    unsigned locate, rows, judged, passes, seed;
    bool links, json;
} mesh_settings;

typedef struct mesh_trip {
    double from[3], to[3];
} mesh_trip;

typedef struct arena {
    const mesh_settings *chosen;
    pathshm *cache;
    detour *peer;
    uint32_t polygons;
    twister random;
    pathshm_place *corners;
    pathshm_result result;
} arena;

/* Each polygon is as likely, so trips are where the mesh is detailed. */
static void draw_place(arena *ground, double at[3]) {
    pathshm_polygon polygon;
    pathshm_mesh_get_polygon(ground->cache, random_below(&ground->random, ground->polygons),
                             &polygon);
    double total = at[0] = at[1] = at[2] = 0;
    for (uint32_t i = 0; i < polygon.vertex_count; i++) {
        double weight = random_between(&ground->random, 1, 1000);
        total += weight;
        for (unsigned axis = 0; axis < 3; axis++)
            at[axis] += (polygon.vertices[i][axis] - at[axis]) * weight / total;
    }
    pathshm_place place;
    if (pathshm_locate(ground->cache, at, NULL, &place) == PATHSHM_OK)
        memcpy(at, place.at, sizeof place.at);
}

/* In old files Detour's boxes leave the detail out, so it misses some hilltops. */
static bool peer_finds(arena *ground, const double at[3]) {
    double moved[3] = {at[0], at[1], at[2]};
    return detour_snap(ground->peer, moved) &&
           hypot(hypot(moved[0] - at[0], moved[1] - at[1]), moved[2] - at[2]) < 0.1;
}

static double our_length(arena *ground, const mesh_trip *journey) {
    pathshm_status status = pathshm_mesh_path(ground->cache, journey->from, journey->to, NULL,
                                              ground->corners, MOST_CORNERS, &ground->result);
    return status == PATHSHM_OK ? ground->result.cost : -1;
}

static double their_length(arena *ground, const mesh_trip *journey) {
    return detour_length(ground->peer, journey->from, journey->to);
}

/* A goal that is cut off is asked for from a start that has a long way to search. */
static bool draw_trip(arena *ground, trip_kind kind, mesh_trip *journey) {
    draw_place(ground, journey->from);
    draw_place(ground, journey->to);
    if (kind == SHORT) {
        pathshm_place near;
        if (pathshm_mesh_random_point(ground->cache, journey->from, SHORT_TRIP,
                                      random_below(&ground->random, UINT32_MAX), NULL,
                                      &near) != PATHSHM_OK)
            return false;
        memcpy(journey->to, near.at, sizeof near.at);
    }
    if (our_length(ground, journey) < 0)
        return false;
    if (kind == CUT_OFF)
        draw_place(ground, journey->to);
    return kind != CUT_OFF || our_length(ground, journey) < 0;
}

/* A handle remembers its trips, so a new one is warmed by others. */
static void warm_new_handle(arena *ground, const mesh_trip *trips, size_t count) {
    renew_handle(&ground->cache, true);
    for (size_t i = 0; i + 1 < count; i += 4) {
        mesh_trip other = trips[i + 1];
        memcpy(other.to, trips[i].from, sizeof other.to);
        our_length(ground, &other);
    }
}

static double quickest_us(arena *ground, double (*length)(arena *, const mesh_trip *),
                          const mesh_trip *trips, size_t count) {
    double best = INFINITY;
    for (unsigned pass = 0; pass < ground->chosen->passes; pass++) {
        if (length == our_length)
            warm_new_handle(ground, trips, count);
        double start = now_s();
        for (size_t i = 0; i < count; i++)
            length(ground, &trips[i]);
        best = fmin(best, us_since(start) / (double)count);
    }
    return best;
}

static void judge(arena *ground, const mesh_trip *trips, size_t count, json_t *row) {
    double of_theirs = 0, of_best = 0, worst = NAN;
    size_t compared = 0, judged = 0, cut;
    for (const mesh_trip *journey = trips; journey < trips + count; journey++) {
        double ours = our_length(ground, journey), theirs = their_length(ground, journey);
        if ((ours < 0) != (theirs < 0) ||
            (ours >= 0 &&
             pathshm_mesh_check_path(ground->cache, ground->corners, ground->result.length, NULL,
                                     NULL, &cut) != PATHSHM_OK))
            note_wrong("from %.9g,%.9g,%.9g to %.9g,%.9g,%.9g: ours is %g long, and Detour's %g",
                       journey->from[0], journey->from[1], journey->from[2], journey->to[0],
                       journey->to[1], journey->to[2], ours, theirs);
        if (ours < 1 || theirs < 1)
            continue;
        of_theirs += ours / theirs;
        if (compared++ >= ground->chosen->judged)
            continue;
        double best = fmin(detour_best_length(ground->peer, journey->from, journey->to), theirs);
        of_best += ours / fmin(best, ours);
        worst = fmax(worst, ours / fmin(best, ours));
        judged++;
    }
    report_figure(row, "of_detours", of_theirs / (double)compared);
    report_figure(row, "over_shortest_pct", 100 * (of_best / (double)judged - 1));
    report_figure(row, "worst_pct", 100 * (worst - 1));
}

static void measure_kind(arena *ground, trip_kind kind, json_t *row) {
    static const char *const names[] = {"anywhere", "short", "unreachable"};
    size_t rows = ground->chosen->rows, count = 0;
    mesh_trip *trips = allocate(rows, sizeof *trips);
    for (size_t draws = 0; count < rows && draws < DRAWS_PER_ROW * rows; draws++)
        count += draw_trip(ground, kind, &trips[count]) && peer_finds(ground, trips[count].from) &&
                 peer_finds(ground, trips[count].to);
    report_count(row, "polygons", ground->polygons);
    report_text(row, "trips", names[kind]);
    report_count(row, "rows", count);
    double ours = quickest_us(ground, our_length, trips, count);
    double theirs = quickest_us(ground, their_length, trips, count);
    report_figure(row, "path_us", ours);
    report_figure(row, "detour_us", theirs);
    report_figure(row, "times", theirs / ours);
    judge(ground, trips, count, row);
    free(trips);
}

static void measure_mesh(const mesh_settings *chosen, const char *file, const char *label,
                         json_t *report) {
    arena ground = {.chosen = chosen, .corners = allocate(MOST_CORNERS, sizeof(pathshm_place))};
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE;
    pathshm_error error;
    pathshm_map *map;
    double start = now_s();
    if (pathshm_map_read(file, NULL, &map, &error) < 0 ||
        pathshm_build(run_cache_name(), map, &options, &error) < 0 ||
        pathshm_attach(run_cache_name(), PATHSHM_READ, &ground.cache, &error) < 0)
        fail("%s", error.message);
    double build_s = now_s() - start;
    pathshm_map_destroy(map);
    pathshm_info info;
    pathshm_mesh_info mesh;
    if (pathshm_get_info(ground.cache, &info) < 0 ||
        pathshm_mesh_get_info(ground.cache, &mesh) < 0 || !(ground.peer = detour_load(file)))
        fail("%s is not a set of tiles that this build of Detour reads", label);
    ground.polygons = mesh.polygons;
    json_t *row = report_row(report, "meshes");
    report_text(row, "mesh", label);
    report_count(row, "polygons", mesh.polygons);
    report_count(row, "links", mesh.links);
    report_count(row, "bytes_per_polygon", info.bytes / mesh.polygons);
    report_figure(row, "build_s", build_s);
    twister_seed(&ground.random, chosen->seed);
    for (trip_kind kind = 0; kind < KINDS; kind++)
        measure_kind(&ground, kind, report_row(report, "queries"));
    detour_free(ground.peer);
    pathshm_detach(ground.cache);
    free(ground.corners);
}

static unsigned take_whole(const char **text, unsigned least, unsigned most, bool listed) {
    char *end;
    unsigned long value = strtoul(*text, &end, 10);
    if (end == *text || value < least || value > most || (*end && !(listed && *end == ',')))
        fail("\"%s\" must be a whole number from %u to %u", *text, least, most);
    *text = end + (*end != 0);
    return (unsigned)value;
}

static mesh_settings read_mesh_settings(int count, char **words) {
    static const struct option known[] = {{"lots", 1, NULL, 'l'},   {"links", 0, NULL, 'k'},
                                          {"rows", 1, NULL, 'r'},   {"judged", 1, NULL, 'g'},
                                          {"passes", 1, NULL, 'p'}, {"seed", 1, NULL, 's'},
                                          {"json", 0, NULL, 'j'},   {"help", 0, NULL, 'h'},
                                          {"locate", 1, NULL, 'o'}, {0}};
    mesh_settings chosen = {.lots = "20,63", .rows = 300, .judged = 30, .passes = 3, .seed = 1};
    for (int key; (key = getopt_long(count, words, ":h", known, NULL)) != -1;) {
        const char *text = optarg;
        switch (key) { // clang-format off
        case 'l': chosen.lots = text; break;
        case 'k': chosen.links = true; break;
        case 'j': chosen.json = true; break;
        case 'o': chosen.locate = take_whole(&text, 8, 2048, false); break;
        case 'r': chosen.rows = take_whole(&text, 1, 1000000, false); break;
        case 'g': chosen.judged = take_whole(&text, 0, 1000000, false); break;
        case 'p': chosen.passes = take_whole(&text, 1, 1000, false); break;
        case 's': chosen.seed = take_whole(&text, 0, UINT32_MAX, false); break;
        case 'h': fputs(HELP, stdout); exit(0);
        default: fail("%s: unknown option, or no value; try `pathshm-bench mesh --help`", words[optind - 1]);
        } // clang-format on
    }
    return chosen;
}

int mesh_command(int count, char **words) {
    mesh_settings chosen = read_mesh_settings(count, words);
    run_begin();
    json_t *report = json_object();
    for (int i = optind; i < count; i++)
        measure_mesh(&chosen, words[i], words[i], report);
    for (const char *lots = chosen.lots; optind == count && *lots;) {
        town_plan plan = {take_whole(&lots, 2, 256, true), chosen.seed, 0, chosen.links};
        if (!bake_town(plan, run_scratch_file()))
            fail("can't bake a town into %s", run_scratch_file());
        measure_mesh(&chosen, run_scratch_file(), "town", report);
    }
    if (chosen.locate)
        measure_locate(chosen.locate, chosen.seed, report);
    report_count(report, "wrong", wrong_answers());
    report_print(report, chosen.json);
    json_decref(report);
    run_end();
    return wrong_answers() ? EXIT_ERROR : 0;
}
