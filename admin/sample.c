#include "sample.h"

#include "mesh.h"

#include <inttypes.h>
#include <stddef.h>
#include <time.h>

#define RELAY_SILENCE_US 15000000 /* a live relay reports at least every 10 seconds */

#define FIGURE(part, name, kind, help)                                  \
    {                                                                   \
#name, offsetof(sample, part) + offsetof(pathshm_##part, name), \
            sizeof((pathshm_##part *)0)->name, kind, help               \
    }

const figure figures[] = {
    FIGURE(info, width, GAUGE, "A grid's width, or 0."),
    FIGURE(info, height, GAUGE, "A grid's height, or 0."),
    FIGURE(info, moves, GAUGE, "A grid's moves, or 0."),
    FIGURE(info, nodes, GAUGE, "Nodes, walls not counted."),
    FIGURE(info, open_nodes, GAUGE, "Nodes that were open when the cache was built."),
    FIGURE(info, arcs, GAUGE, "A graph's arcs or a grid's links."),
    FIGURE(info, islands, GAUGE, "Parts that nothing joins."),
    FIGURE(info, regions, GAUGE, "Regions, each with a matrix."),
    FIGURE(info, bytes, GAUGE, "Shared memory in bytes."),
    FIGURE(stats, version, GAUGE, "The version of the last batch of edits."),
    FIGURE(stats, repaired_version, GAUGE, "The version that the matrices reflect."),
    FIGURE(stats, pending_edits, GAUGE, "Changed nodes that repair has not reached."),
    FIGURE(stats, stale_regions, GAUGE, "Regions that wait for repair."),
    FIGURE(stats, repairer_alive, FLAG, "Whether some process has the repairer's role."),
    FIGURE(stats, entries_searched, COUNTER, "Entries that repair has recomputed by search."),
    FIGURE(stats, regions_refilled, COUNTER, "Matrices that repair has recomputed whole."),
    FIGURE(stats, queue_size, GAUGE, "Entries in the invalidation queue."),
    FIGURE(stats, queue_laps, COUNTER, "Times that repair fell a whole queue behind."),
    FIGURE(stats, regions_without_room, GAUGE,
           "Regions that are stale because shared memory is full."),
    FIGURE(stats, named_views, GAUGE, "Named views."),
    FIGURE(stats, view_layers, GAUGE, "Pairs of a named view and a profile that have matrices."),
    FIGURE(stats, view_layers_without_room, GAUGE, "Such pairs that lack the memory for matrices."),
    FIGURE(stats, view_bytes, GAUGE, "Shared memory for the matrices of named views."),
    FIGURE(stats, view_bytes_cap, GAUGE, "The most that those may take."),
    {0}};

uint64_t figure_value(const sample *from, const figure *which) {
    const void *field = (const char *)from + which->offset;
    return which->size == sizeof(uint32_t) ? *(const uint32_t *)field : *(const uint64_t *)field;
}

static pathshm_status read_sample(pathshm *cache, sample *into) {
    pathshm_status status = pathshm_get_info(cache, &into->info);
    for (uint32_t i = 0; status >= 0 && i < into->info.profiles && i < PATHSHM_MAX_PROFILES; i++)
        status = pathshm_get_profile(cache, i, &into->profiles[i]);
    if (status >= 0)
        status = pathshm_get_stats(cache, &into->stats);
    if (status >= 0 && is_grid(&into->info))
        status = pathshm_get_frame(cache, &into->frame);
    if (status >= 0)
        status = pathshm_get_relay_report(cache, &into->relay, into->follows);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if ((uint64_t)now.tv_sec * 1000000 > into->relay.reported_us + RELAY_SILENCE_US)
        into->relay.state = PATHSHM_RELAY_NONE;
    return status;
}

/* Attaching each time follows a name through destruction too, and holds no old map in memory. */
bool take_sample(sample *into, const char *name) {
    *into = (sample){.name = name};
    pathshm *cache;
    pathshm_error error;
    if (pathshm_attach(name, PATHSHM_READ, &cache, &error) < 0) {
        complain("%s", error.message);
        return false;
    }
    pathshm_info after = {0};
    do { /* until the parts are all of one map */
        *into = (sample){.name = name};
        into->taken = read_sample(cache, into) >= 0 &&
                      (!is_mesh(&into->info) || pathshm_mesh_get_info(cache, &into->mesh) >= 0);
    } while (pathshm_get_info(cache, &after) >= 0 && after.generation != into->info.generation);
    if (!into->taken)
        complain("%s", pathshm_last_error(cache));
    pathshm_detach(cache);
    return into->taken;
}

static const char *const corner_names[] = {"strict", "cut", "squeeze"};
static const char *const hex_names[] = {"", "odd-r", "even-r", "odd-q", "even-q"};

static void print_cost_rule(FILE *out, unsigned cost) {
    if (cost)
        fprintf(out, "=%u", cost);
    else
        fputs("=wall", out);
}

/* As --profile takes them. The rule for * is whichever leaves the fewest to list. */
static void print_rules(FILE *out, const pathshm_profile *profile) {
    unsigned uses[256] = {0}, kept = 0, usual = 0;
    bool by_area = profile->flags & PATHSHM_PROFILE_BY_AREA;
    const char *prefix = by_area ? "area" : "";
    for (unsigned value = !by_area; value < 256; value++) {
        kept += profile->costs[value] == (by_area ? 1 : value);
        if (++uses[profile->costs[value]] > uses[usual])
            usual = profile->costs[value];
    }
    bool starred = uses[usual] > kept;
    fprintf(out, "size=%u", profile->unit_size);
    for (unsigned value = !by_area; value < 256; value++) {
        if (profile->costs[value] != (starred ? usual : by_area ? 1 : value)) {
            fprintf(out, ",%s%u", prefix, value);
            print_cost_rule(out, profile->costs[value]);
        }
    }
    if (starred) {
        fprintf(out, ",%s*", prefix);
        print_cost_rule(out, usual);
    }
}

static void print_map_json(FILE *out, const sample *one) {
    const pathshm_info *info = &one->info;
    const pathshm_frame *frame = &one->frame;
    if (info->moves == 8)
        fprintf(out, ",\"corners\":\"%s\",\"diagonal\":%.6g", corner_names[info->corners % 3],
                info->diagonal);
    if (info->hex)
        fprintf(out, ",\"hex\":\"%s\"", hex_names[info->hex % 5]);
    if (is_grid(info))
        fprintf(out,
                ",\"frame\":{\"origin_x\":%d,\"origin_y\":%d,\"tile_width\":%.15g,\"tile_height\":%"
                ".15g}",
                frame->origin_x, frame->origin_y, frame->tile_width, frame->tile_height);
    fputs(",\"profiles\":[", out);
    for (uint32_t i = 0; i < info->profiles; i++) {
        fputs(i ? ",{\"name\":" : "{\"name\":", out);
        print_json_string(out, one->profiles[i].name);
        fprintf(out, ",\"size\":%u,\"rules\":\"", one->profiles[i].unit_size);
        print_rules(out, &one->profiles[i]);
        fputs("\"}", out);
    }
    fprintf(out, "],\"map_hash\":\"%016" PRIx64 "\",\"state_hash\":\"%016" PRIx64 "\"",
            info->map_hash, one->stats.state_hash);
}

static void print_relay_json(FILE *out, const sample *one) {
    const pathshm_relay_report *relay = &one->relay;
    fprintf(out,
            ",\"relay\":{\"state\":\"%s\",\"lag_us\":%" PRIu64 ",\"version\":%" PRIu64
            ",\"snapshots\":%" PRIu64 ",\"errors\":%" PRIu64 ",\"follows\":",
            pathshm_relay_state_name(relay->state), relay->lag_us, relay->version, relay->snapshots,
            relay->errors);
    if (*one->follows)
        print_json_string(out, one->follows);
    fputs(*one->follows ? "}" : "null}", out);
}

void print_sample_json(FILE *out, const sample *one) {
    fprintf(out, "{\"name\":\"%s\",\"kind\":\"%s\",\"directed\":%s", one->name,
            map_kind(&one->info), json_bool(one->info.flags & PATHSHM_MAP_DIRECTED));
    for (const figure *which = figures; which->name; which++) {
        if (which->kind == FLAG)
            fprintf(out, ",\"%s\":%s", which->name, json_bool(figure_value(one, which)));
        else
            fprintf(out, ",\"%s\":%" PRIu64, which->name, figure_value(one, which));
    }
    print_map_json(out, one);
    print_mesh_facts(out, &one->mesh, true);
    print_relay_json(out, one);
    /* A string, because many JSON readers round numbers of 64 bits. */
    fprintf(out, ",\"generation\":\"%" PRIu64 "\",\"kernel\":\"%s\"}\n", one->info.generation,
            one->stats.kernel);
}

static void print_map_text(FILE *out, const sample *one) {
    const pathshm_info *info = &one->info;
    const pathshm_frame *frame = &one->frame;
    print_mesh_facts(out, &one->mesh, false);
    if (info->moves == 8)
        fprintf(out, "  rules     corners %s, diagonal %.6g\n", corner_names[info->corners % 3],
                info->diagonal);
    if (info->hex)
        fprintf(out, "  rules     hexagons %s\n", hex_names[info->hex % 5]);
    if (frame->tile_width > 0 || frame->origin_x || frame->origin_y)
        fprintf(out, "  frame     origin %d,%d, tiles of %.15gx%.15g\n", frame->origin_x,
                frame->origin_y, frame->tile_width, frame->tile_height);
    for (uint32_t i = 0; i < info->profiles; i++) {
        fputs("  profile   ", out);
        print_plain(out, one->profiles[i].name, "");
        fputc(':', out);
        print_rules(out, &one->profiles[i]);
        fputc('\n', out);
    }
}

static void print_sharing_text(FILE *out, const sample *one) {
    const pathshm_stats *stats = &one->stats;
    fprintf(out, "  state     %016" PRIx64 "\n", stats->state_hash);
    if (stats->regions_without_room)
        fprintf(out, "  room      shared memory is full; stale for that: %u\n",
                stats->regions_without_room);
    if (stats->named_views) {
        fprintf(out, "  views     %u; layers: %u with matrices, %u without room; ",
                stats->named_views, stats->view_layers, stats->view_layers_without_room);
        print_bytes(out, stats->view_bytes);
        fputs(" of ", out);
        print_bytes(out, stats->view_bytes_cap);
        fputc('\n', out);
    }
    if (*one->follows) {
        fputs("  follows   ", out);
        print_plain(out, one->follows, "");
        fputs(one->relay.state ? "\n" : ", but no relay is running\n", out);
    }
    if (one->relay.state)
        fprintf(out,
                "  relay     %s, version %" PRIu64 ", lag %.1f ms, %" PRIu64 " snapshots, %" PRIu64
                " errors\n",
                pathshm_relay_state_name(one->relay.state), one->relay.version,
                (double)one->relay.lag_us / 1000, one->relay.snapshots, one->relay.errors);
}

void print_sample_text(FILE *out, const sample *one) {
    const pathshm_stats *stats = &one->stats;
    fprintf(out, "%s: ", one->name);
    print_map_summary(out, &one->info);
    fprintf(out, "\n  regions   %u, %u stale\n", one->info.regions, stats->stale_regions);
    fprintf(out, "  edits     version %" PRIu64 ", repaired to %" PRIu64 ", %" PRIu64 " pending\n",
            stats->version, stats->repaired_version, stats->pending_edits);
    fprintf(out, "  repairer  %s\n", stats->repairer_alive ? "alive" : "none");
    fprintf(out, "  repairs   %" PRIu64 " entries searched, %" PRIu64 " regions refilled\n",
            stats->entries_searched, stats->regions_refilled);
    fprintf(out, "  queue     %u entries, ", stats->queue_size);
    print_count(out, stats->queue_laps, "lap");
    fprintf(out, "\n  kernel    %s\n", stats->kernel);
    print_map_text(out, one);
    print_sharing_text(out, one);
}
