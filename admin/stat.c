/* pathshm stat: figures for people, for scripts and for Prometheus. */
#include "sample.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct report {
    const call *line;
    sample *samples; /* one for each operand */
} report;

/* A name that could not be attached may be anything. A label has no escape for a control
 * character, so two such names may come out alike, and a series must not be given twice. */
static char **make_labels(const sample *samples, size_t count) {
    char **labels = (char **)allocate(count, sizeof *labels);
    for (size_t i = 0, bytes; i < count; i++) {
        FILE *text = open_memstream(&labels[i], &bytes);
        if (!text)
            fail("out of memory");
        print_plain(text, samples[i].name, "\\\"");
        if (fclose(text) != 0)
            fail("out of memory");
        for (size_t earlier = 0; labels[i] && earlier < i; earlier++) {
            if (labels[earlier] && strcmp(labels[earlier], labels[i]) == 0) {
                free(labels[i]);
                labels[i] = NULL;
            }
        }
    }
    return labels;
}

typedef struct exposition {
    FILE *out;
    const sample *samples;
    char **labels; /* NULL for a repeat */
    size_t count;
} exposition;

static void begin_metric(FILE *out, const char *metric, bool counter, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", metric, help, metric,
            counter ? "counter" : "gauge");
}

static void print_figure(const exposition *all, const figure *which) {
    char metric[64];
    snprintf(metric, sizeof metric, "pathshm_%s%s", which->name,
             which->kind == COUNTER ? "_total" : "");
    begin_metric(all->out, metric, which->kind == COUNTER, which->help);
    for (size_t i = 0; i < all->count; i++)
        if (all->labels[i] && all->samples[i].taken)
            fprintf(all->out, "%s{cache=\"%s\"} %" PRIu64 "\n", metric, all->labels[i],
                    figure_value(&all->samples[i], which));
}

static void print_relay_metrics(const exposition *all) {
    static const figure counts[] = {{"relay_version", offsetof(sample, relay.version), 8, GAUGE,
                                     "The primary's version, as far as the relay has got."},
                                    {"relay_snapshots", offsetof(sample, relay.snapshots), 8,
                                     COUNTER, "Snapshots that the relay has sent or applied."},
                                    {"relay_errors", offsetof(sample, relay.errors), 8, COUNTER,
                                     "Errors that the relay has met."}};
    begin_metric(all->out, "pathshm_relay_state", false,
                 "1 for the state that the cache's relay is in.");
    for (size_t i = 0; i < all->count; i++)
        for (uint32_t state = 0;
             all->labels[i] && all->samples[i].taken && state <= PATHSHM_RELAY_REFUSED; state++)
            fprintf(all->out, "pathshm_relay_state{cache=\"%s\",state=\"%s\"} %d\n", all->labels[i],
                    pathshm_relay_state_name(state), all->samples[i].relay.state == state);
    begin_metric(all->out, "pathshm_relay_lag_seconds", false,
                 "The lag of a running relay's last batch.");
    for (size_t i = 0; i < all->count; i++)
        if (all->labels[i] && all->samples[i].taken && all->samples[i].relay.state)
            fprintf(all->out, "pathshm_relay_lag_seconds{cache=\"%s\"} %.6f\n", all->labels[i],
                    (double)all->samples[i].relay.lag_us / 1e6);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        print_figure(all, &counts[i]);
}

static void print_prometheus(FILE *out, const sample *samples, size_t count) {
    exposition all = {out, samples, make_labels(samples, count), count};
    begin_metric(out, "pathshm_up", false, "Whether the cache could be read.");
    for (size_t i = 0; i < count; i++)
        if (all.labels[i])
            fprintf(out, "pathshm_up{cache=\"%s\"} %d\n", all.labels[i], samples[i].taken);
    for (const figure *which = figures; which->name; which++)
        print_figure(&all, which);
    print_relay_metrics(&all);
    for (size_t i = 0; i < count; i++)
        free(all.labels[i]);
    free((void *)all.labels);
}

static bool print_report(FILE *out, const void *context) {
    const report *all = context;
    if (option_given(all->line, "prometheus")) {
        print_prometheus(out, all->samples, all->line->operand_count);
        return true;
    }
    for (size_t i = 0; i < all->line->operand_count; i++)
        if (all->samples[i].taken)
            (option_given(all->line, "json") ? print_sample_json
                                             : print_sample_text)(out, &all->samples[i]);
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
