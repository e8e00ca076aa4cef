/* pathshm stat: figures for people, for scripts and for Prometheus. */
#include "session.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct sample {
    const char *name;
    bool taken;
    pathshm_info info;
    pathshm_stats stats;
} sample;

typedef struct figure {
    const char *name;
    size_t offset, size; /* within a sample */

    enum {
        GAUGE,
        COUNTER,
        FLAG
    } kind;

    const char *help;
} figure;

#define FIGURE(part, name, kind, help)                                  \
    {                                                                   \
#name, offsetof(sample, part) + offsetof(pathshm_##part, name), \
            sizeof((pathshm_##part *)0)->name, kind, help               \
    }

static const figure figures[] = {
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
    FIGURE(stats, queue_laps, COUNTER, "Times that repair fell a whole queue behind.")};

static uint64_t value_of(const sample *from, const figure *which) {
    const void *field = (const char *)from + which->offset;
    return which->size == sizeof(uint32_t) ? *(const uint32_t *)field : *(const uint64_t *)field;
}

/* Attaching each time follows a name through destruction too, and holds no old map in memory. */
static bool take_sample(sample *into, const char *name) {
    *into = (sample){.name = name};
    pathshm *cache;
    pathshm_error error;
    if (pathshm_attach(name, PATHSHM_READ, &cache, &error) < 0) {
        complain("%s", error.message);
        return false;
    }
    into->taken =
        pathshm_get_info(cache, &into->info) >= 0 && pathshm_get_stats(cache, &into->stats) >= 0;
    if (!into->taken)
        complain("%s", pathshm_last_error(cache));
    pathshm_detach(cache);
    return into->taken;
}

static void print_json(FILE *out, const sample *one) {
    fprintf(out, "{\"name\":\"%s\",\"kind\":\"%s\",\"directed\":%s", one->name,
            is_grid(&one->info) ? "grid" : "graph",
            json_bool(one->info.flags & PATHSHM_MAP_DIRECTED));
    for (const figure *which = figures; which < figures + COUNT_OF(figures); which++) {
        if (which->kind == FLAG)
            fprintf(out, ",\"%s\":%s", which->name, json_bool(value_of(one, which)));
        else
            fprintf(out, ",\"%s\":%" PRIu64, which->name, value_of(one, which));
    }
    /* A string, because many JSON readers round numbers of 64 bits. */
    fprintf(out, ",\"generation\":\"%" PRIu64 "\",\"kernel\":\"%s\"}\n", one->info.generation,
            one->stats.kernel);
}

static void print_text(FILE *out, const sample *one) {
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
}

typedef struct report {
    const call *line;
    sample *samples; /* one for each operand */
} report;

/* A name that could not be attached may be anything, so it is escaped. */
static void print_metric(FILE *out, const char *metric, const sample *one, uint64_t value) {
    fprintf(out, "%s{cache=", metric);
    print_json_string(out, one->name);
    fprintf(out, "} %" PRIu64 "\n", value);
}

static void print_prometheus(FILE *out, const sample *samples, size_t count) {
    fputs("# HELP pathshm_up Whether the cache could be read.\n# TYPE pathshm_up gauge\n", out);
    for (size_t i = 0; i < count; i++)
        print_metric(out, "pathshm_up", &samples[i], samples[i].taken);
    for (const figure *which = figures; which < figures + COUNT_OF(figures); which++) {
        bool counter = which->kind == COUNTER;
        char metric[64];
        snprintf(metric, sizeof metric, "pathshm_%s%s", which->name, counter ? "_total" : "");
        fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", metric, which->help, metric,
                counter ? "counter" : "gauge");
        for (size_t i = 0; i < count; i++)
            if (samples[i].taken)
                print_metric(out, metric, &samples[i], value_of(&samples[i], which));
    }
}

static bool print_report(FILE *out, const void *context) {
    const report *all = context;
    if (option_given(all->line, "prometheus")) {
        print_prometheus(out, all->samples, all->line->operand_count);
        return true;
    }
    for (size_t i = 0; i < all->line->operand_count; i++)
        if (all->samples[i].taken)
            (option_given(all->line, "json") ? print_json : print_text)(out, &all->samples[i]);
    return true;
}

/* Returns whether every cache could be read. */
static bool report_once(const call *line, bool redraw) {
    report all = {line, allocate(line->operand_count, sizeof(sample))};
    bool complete = true;
    fputs(redraw ? "\033[H\033[J" : "", stdout);
    for (size_t i = 0; i < line->operand_count; i++)
        complete &= take_sample(&all.samples[i], line->operands[i]);
    const char *file = option_text(line, "output");
    write_file(file ? file : "-", print_report, &all);
    flush_output();
    free(all.samples);
    return complete;
}

static int run_stat(const call *line) {
    options_exclusive(line, (const char *[]){"json", "prometheus", NULL});
    bool watch = option_given(line, "watch") || option_given(line, "interval") ||
                 option_given(line, "count");
    uint64_t left = option_whole(line, "count", 1, INT64_MAX, watch ? UINT64_MAX : 1);
    double interval = option_amount(line, "interval", 1);
    if (interval < 0.001 || interval > 86400)
        fail("--interval must be from 0.001 to 86400 seconds");
    struct timespec pause = {(time_t)interval, (long)(interval * 1e9) % 1000000000};
    bool redraw = watch && isatty(STDOUT_FILENO) && !option_given(line, "json") &&
                  !option_given(line, "output");
    for (;; nanosleep(&pause, NULL)) {
        bool complete = report_once(line, redraw);
        /* A collector wants to hear that a cache is down, and that it is back. */
        if (--left == 0 || (!complete && !option_given(line, "prometheus")))
            return complete ? EXIT_DONE : EXIT_ERROR;
    }
}

static const option_spec stat_options[] = {
    {"prometheus", NULL, "answer in Prometheus's text format"},
    {"output", "FILE", "replace FILE atomically, as a collector needs"},
    {"watch", NULL, "report again and again"},
    {"interval", "SECONDS", "watch, with this time between reports (1)"},
    {"count", "N", "watch, and stop after N reports"},
    {0}};

const command stat_command = {.name = "stat",
                              .operands = "NAME...",
                              .fewest = 1,
                              .most = ANY_NUMBER,
                              .summary = "Show a cache's size, and how repair is doing",
                              .options = {json_option, stat_options},
                              .run = run_stat};
