/* pathshm watch: the change feed, as a line of JSON for each batch. */
#include "nodes.h"

#include <inttypes.h>
#include <pathshm_live.h>
#include <stdlib.h>
#include <sys/param.h>

#define WAIT_SECONDS 1

typedef struct watcher {
    session tool;
    pathshm_state shown, read; /* as far as was printed, and as far as the answer in hand goes */
    const char *reset;         /* why the next line is the whole list; else NULL */
    pathshm_change *changes;
    size_t capacity;
    uint64_t lines_left, lines_read;
} watcher;

static void print_fences(FILE *out, unsigned fences) {
    static const char *const headings[] = {"E", "SE", "S", "SW", "W", "NW", "N", "NE"};
    fputs(",\"fences\":[", out);
    for (unsigned heading = 0; heading < COUNT_OF(headings); heading++)
        if (fences >> heading & 1)
            fprintf(out, "\"%s\"%s", headings[heading], fences >> heading > 1 ? "," : "");
    fputc(']', out);
}

static void print_change(session *tool, const pathshm_change *change) {
    static const char *const kinds[] = {"", "node", "arc", "steps", "view", "view"};
    FILE *out = tool->out;
    fprintf(out, "{\"kind\":\"%s\"", kinds[change->kind]);
    if (*change->named_view) {
        fputs(",\"view\":", out);
        print_json_string(out, change->named_view);
    }
    if (change->kind == PATHSHM_CHANGE_VIEW || change->kind == PATHSHM_CHANGE_NO_VIEW) {
        fprintf(out, ",\"exists\":%s}", json_bool(change->kind == PATHSHM_CHANGE_VIEW));
        return;
    }
    fputs(change->kind == PATHSHM_CHANGE_ARC ? ",\"from\":" : ",\"node\":", out);
    print_node(tool, change->node);
    if (change->kind == PATHSHM_CHANGE_NODE) {
        fprintf(out, ",\"blocked\":%s,\"covers\":%u",
                change->sets_block ? json_bool(change->blocked) : "null", change->covers);
        fprintf(out, change->cost ? ",\"cost\":%u" : ",\"cost\":null", change->cost);
    } else if (change->kind == PATHSHM_CHANGE_STEPS) {
        print_fences(out, change->fences);
    } else {
        fputs(",\"to\":", out);
        print_node(tool, change->to);
        fputs(change->weight < 0 ? ",\"weight\":null" : ",\"weight\":", out);
        if (change->weight >= 0)
            print_cost(tool, change->weight);
    }
    fputc('}', out);
}

/* Ends a line with the changes from `first` up to `end`. */
static void print_changes(watcher *watch, size_t first, size_t end) {
    fputs("\"changes\":[", watch->tool.out);
    for (size_t i = first; i < end; i++) {
        fputs(i > first ? "," : "", watch->tool.out);
        print_change(&watch->tool, &watch->changes[i]);
    }
    fputs("]}\n", watch->tool.out);
    watch->lines_read++;
}

static pathshm_status read_changes(watcher *watch, size_t *count) {
    pathshm *cache = watch->tool.cache;
    for (*count = 1;; *count = MAX(*count, watch->capacity + 1)) {
        watch->changes =
            make_room(watch->changes, &watch->capacity, *count, sizeof *watch->changes);
        watch->read = watch->shown;
        pathshm_status status =
            watch->reset
                ? pathshm_list_edits(cache, watch->changes, watch->capacity, count, &watch->read)
                : pathshm_changes(cache, &watch->read, watch->changes, watch->capacity, count);
        if (status != PATHSHM_SHORT_BUFFER)
            return status;
    }
}

static int answer_news(void *context) {
    watcher *watch = context;
    FILE *out = watch->tool.out;
    size_t count;
    watch->lines_read = 0;
    pathshm_status status = read_changes(watch, &count);
    if (!watch->reset && (status == PATHSHM_BEHIND || status == PATHSHM_GONE)) {
        watch->reset = status == PATHSHM_BEHIND ? "behind" : "replaced";
        status = read_changes(watch, &count);
    }
    if (status == PATHSHM_BUSY || !session_accept(&watch->tool, status))
        return EXIT_DONE;
    if (watch->reset) {
        fprintf(out, "{\"version\":%" PRIu64 ",\"reset\":\"%s\",", watch->read.version,
                watch->reset);
        print_changes(watch, 0, count);
        return EXIT_DONE;
    }
    for (size_t first = 0, end = 0; first < count && watch->lines_read < watch->lines_left;
         first = end) {
        while (end < count && watch->changes[end].version == watch->changes[first].version)
            end++;
        fprintf(out, "{\"version\":%" PRIu64 ",", watch->changes[first].version);
        print_changes(watch, first, end);
    }
    return EXIT_DONE;
}

static int run_watch(const call *line) {
    options_exclusive(line, (const char *[]){"all", "since", NULL});
    watcher watch = {.reset = option_given(line, "all") ? "start" : NULL,
                     .lines_left = option_whole(line, "count", 1, INT64_MAX, UINT64_MAX)};
    session *tool = &watch.tool;
    session_open(tool, line, PATHSHM_READ);
    tool->json = true;
    pathshm_status status;
    while ((status = pathshm_get_state(tool->cache, &watch.shown)) == PATHSHM_BUSY)
        continue;
    session_require(tool, status);
    watch.shown.version = option_whole(line, "since", 0, watch.shown.version, watch.shown.version);
    for (;;) {
        session_answer(tool, answer_news, &watch);
        session_require(tool, PATHSHM_OK);
        flush_output();
        if (!watch.reset || watch.lines_read > 0) {
            watch.shown = watch.read;
            watch.reset = NULL;
        }
        if ((watch.lines_left -= watch.lines_read) == 0)
            break;
        if (!watch.reset)
            status = pathshm_wait(tool->cache, &watch.shown, WAIT_SECONDS);
        session_require(tool, status == PATHSHM_TIMEOUT ? PATHSHM_OK : status);
    }
    free(watch.changes);
    session_close(tool);
    return EXIT_DONE;
}

static const option_spec watch_options[] = {
    {"all", NULL, "begin with a line that lists every edit so far"},
    {"since", "VERSION", "begin with the batches after this one"},
    {"count", "N", "stop after N lines"},
    {0}};

const command watch_command = {
    .name = "watch",
    .operands = "NAME",
    .fewest = 1,
    .most = 1,
    .summary = "Print a line of JSON for each batch of edits, as it happens",
    .details = "A change says what a thing is now. A line with \"reset\" lists every edit, and\n"
               "stands for all lines before it: one comes after falling behind, or a new map.",
    .options = {json_option, watch_options},
    .run = run_watch};
