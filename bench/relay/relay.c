/* Each edit is a batch of its own, with its number as the mark, which the relays carry along. A
 * process on each follower sleeps in pathshm_wait() and notes when each mark arrives. So a lag runs
 * from before the edit on the primary until a game on the follower has woken and can see it. */
#include "relay.h"

#include "../common/generate.h"
#include "../common/histogram.h"
#include "../common/measure.h"
#include "../common/report.h"
#include "../common/run.h"
#include "../common/site.h"

#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <pathshm_live.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_HOSTS 129
#define MOST_EDITS 1e8
#define PATIENCE_S 20

static const char help[] =
    "usage: pathshm-bench relay [OPTION...]\n\n"
    "Times edits from a primary to its followers, through a server that it starts on a private\n"
    "socket: valkey-server or redis-server, from the PATH.\n\n"
    "  --followers N      caches that follow (4)\n"
    "  --rate N           single-cell batches a second (1000, and then 20000)\n"
    "  --seconds S        the length of each run (3)\n"
    "  --nodes N          nodes in the generated map (50000)\n"
    "  --repair           also run a repairer on every cache\n"
    "  --json             print one line of JSON\n";

typedef struct fleet {
    double followers, rate, seconds, nodes;
    bool repair, json;
    grid map;
    char names[MOST_HOSTS][96]; /* the primary's is first */
    pathshm *caches[MOST_HOSTS];
    pid_t server, relays[MOST_HOSTS], repairers[MOST_HOSTS];
} fleet;

static pid_t start_server(void) {
    pid_t child = run_fork();
    if (child > 0)
        return child;
    /* It saves nothing, and finds nothing of this name to load. */
    const char *words[] = {
        "valkey-server", "--port", "0", "--unixsocket", run_scratch_file(), "--unixsocketperm",
        "600",           "--save", "",  "--dbfilename", run_cache_name(),   NULL};
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execvp(words[0], (char **)words);
    words[0] = "redis-server";
    execvp(words[0], (char **)words);
    fail("neither valkey-server nor redis-server is on the PATH");
}

/* Starts a program from this one's folder. */
static pid_t start_program(const char *const *words) {
    pid_t child = run_fork();
    if (child > 0)
        return child;
    char path[PATH_MAX + 32];
    if (realpath("/proc/self/exe", path)) {
        snprintf(strrchr(path, '/') + 1, 32, "%s", words[0]);
        execv(path, (char **)words);
    }
    fail("can't run %s", words[0]);
}

static void wait_a_little(double since_s, const char *for_what) {
    if (now_s() - since_s > PATIENCE_S || waitpid(-1, NULL, WNOHANG) > 0)
        fail("gave up waiting for %s", for_what);
    usleep(2000);
}

static pathshm_relay_report report_of(pathshm *cache) {
    pathshm_relay_report report;
    must(cache, pathshm_get_relay_report(cache, &report, NULL));
    return report;
}

static pathshm_state state_of(pathshm *cache) {
    pathshm_state state;
    pathshm_status status;
    while ((status = pathshm_get_state(cache, &state)) == PATHSHM_BUSY)
        continue;
    must(cache, status);
    return state;
}

static void start_hosts(fleet *hosts) {
    pathshm_error error;
    pathshm_map *map;
    if (pathshm_map_grid(hosts->map.width, hosts->map.height, hosts->map.cells, &map, &error) < 0)
        fail("%s", error.message);
    unlink(run_scratch_file());
    hosts->server = start_server();
    for (double since = now_s(); access(run_scratch_file(), F_OK) != 0;)
        wait_a_little(since, "the server");
    for (int i = 0; i <= hosts->followers; i++) {
        char *name = hosts->names[i];
        snprintf(name, sizeof hosts->names[i], "%s-%d", run_cache_name(), i);
        if (pathshm_build(name, map, NULL, &error) < 0)
            fail("%s", error.message);
        hosts->caches[i] = attach(name, PATHSHM_WRITE);
        hosts->relays[i] = start_program(
            (const char *[]){"pathshm-relay", i ? "follow" : "publish", name, "--quiet", "--server",
                             run_scratch_file(), "--stream", "bench", NULL});
        if (hosts->repair)
            hosts->repairers[i] =
                start_program((const char *[]){"pathshm-repair", "--quiet", name, NULL});
        uint32_t ready = i ? PATHSHM_RELAY_FOLLOWING : PATHSHM_RELAY_PUBLISHING;
        for (double since = now_s(); report_of(hosts->caches[i]).state != ready;)
            wait_a_little(since, "a relay");
    }
    pathshm_map_destroy(map);
}

/* Returns the processor seconds that it used. */
static double stop_program(pid_t child) {
    struct rusage used;
    if (kill(child, SIGKILL) != 0 || wait4(child, NULL, 0, &used) != child)
        fail("a program of the run has gone");
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static void stop_hosts(fleet *hosts, json_t *row, double seconds) {
    double followers_s = 0;
    for (int i = (int)hosts->followers; i >= 0; i--) {
        if (i > 0)
            followers_s += stop_program(hosts->relays[i]);
        else
            report_figure(row, "publisher_cores", stop_program(hosts->relays[i]) / seconds);
        if (hosts->repair)
            stop_program(hosts->repairers[i]);
        pathshm_detach(hosts->caches[i]);
        pathshm_destroy(hosts->names[i], NULL);
    }
    report_figure(row, "follower_cores", followers_s / hosts->followers / seconds);
    report_figure(row, "server_cores", stop_program(hosts->server) / seconds);
}

static _Noreturn void observe(pathshm *cache, const double *made_s, size_t edits, histogram *lags) {
    pathshm_state state = state_of(cache);
    for (size_t seen = 0; seen < edits;) {
        if (pathshm_wait(cache, &state, PATIENCE_S) != PATHSHM_OK)
            fail("a follower stopped at edit %zu of %zu", seen, edits);
        state = state_of(cache);
        for (double now = now_s(); seen < state.mark[1]; seen++)
            histogram_add(lags, (now - made_s[seen]) * 1e6);
    }
    _exit(0);
}

/* Each edit flips one of the same few thousand cells, so each changes something. */
static void edit_at_rate(fleet *hosts, double rate, double *made_s, size_t edits) {
    pathshm *primary = hosts->caches[0];
    twister random;
    twister_seed(&random, 1);
    double start = now_s();
    for (size_t i = 0; i < edits; i++) {
        pathshm_edit edit = {0};
        pathshm_node_state cell = {.wall = 1};
        while (cell.wall) {
            edit.node = (uint64_t)random_below(&random, 4096) * grid_size(&hosts->map) / 4096;
            must(primary, pathshm_get_node(primary, NULL, edit.node, &cell));
        }
        edit.action = cell.blocked ? PATHSHM_UNBLOCK : PATHSHM_BLOCK;
        pathshm_batch batch = PATHSHM_BATCH_INIT;
        batch.edits = &edit;
        batch.edit_count = 1;
        batch.mark[1] = i + 1;
        double early_s = start + (double)i / rate - now_s();
        if (early_s > 0)
            usleep((useconds_t)(early_s * 1e6));
        made_s[i] = now_s();
        must(primary, pathshm_apply_batch(primary, &batch, NULL));
    }
}

static void run_at_rate(fleet *hosts, double rate, json_t *row) {
    size_t edits = (size_t)fmax(1, fmin(rate * hosts->seconds, MOST_EDITS));
    double *made_s = allocate_shared(edits, sizeof *made_s);
    histogram *lags = allocate_shared((size_t)hosts->followers + 1, sizeof *lags);
    pid_t observers[MOST_HOSTS] = {0};
    start_hosts(hosts);
    for (int i = 1; i <= hosts->followers; i++)
        if ((observers[i] = run_fork()) == 0)
            observe(hosts->caches[i], made_s, edits, &lags[i]);
    usleep(50000); /* for them to fall asleep */
    edit_at_rate(hosts, rate, made_s, edits);
    for (int i = 1, status; i <= hosts->followers; i++)
        if (waitpid(observers[i], &status, 0) < 0 || status != 0)
            fail("follower %d did not get every edit", i);
    double seconds = now_s() - made_s[0];
    uint64_t snapshots = 0;
    for (int i = 1; i <= hosts->followers; i++) {
        histogram_merge(&lags[0], &lags[i]);
        snapshots += report_of(hosts->caches[i]).snapshots;
        if (state_of(hosts->caches[i]).hash != state_of(hosts->caches[0]).hash)
            note_wrong("follower %d ends in another state", i);
    }
    report_figure(row, "asked_per_s", rate);
    report_figure(row, "edits_per_s", (double)edits / seconds);
    report_figure(row, "lag_p50_us", histogram_quantile(lags, 0.5));
    report_figure(row, "lag_p99_us", histogram_quantile(lags, 0.99));
    report_count(row, "snapshots_read", snapshots);
    stop_hosts(hosts, row, seconds);
}

static double option_value(const char *name, double least, double most) {
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= least && value <= most))
        fail("--%s takes a number from %.10g to %.10g, not \"%s\"", name, least, most, optarg);
    return value;
}

int relay_command(int count, char **words) {
    static const struct option options[] = {{"followers", 1, NULL, 'f'}, {"rate", 1, NULL, 'r'},
                                            {"seconds", 1, NULL, 's'},   {"nodes", 1, NULL, 'n'},
                                            {"repair", 0, NULL, 'p'},    {"json", 0, NULL, 'j'},
                                            {"help", 0, NULL, 'h'},      {0}};
    static fleet hosts = {.followers = 4, .seconds = 3, .nodes = 50000};
    for (int key; (key = getopt_long(count, words, ":h", options, NULL)) != -1;) {
        switch (key) { // clang-format off
        case 'f': hosts.followers = floor(option_value("followers", 1, MOST_HOSTS - 1)); break;
        case 'r': hosts.rate = option_value("rate", 1, 1e7); break;
        case 's': hosts.seconds = option_value("seconds", 0.01, 3600); break;
        case 'n': hosts.nodes = option_value("nodes", 100, 1e7); break;
        case 'p': hosts.repair = true; break;
        case 'j': hosts.json = true; break;
        case 'h': fputs(help, stdout); return 0;
        default: fail("%s: bad option; try `pathshm-bench relay --help`", words[optind - 1]);
        } // clang-format on
    }
    if (optind < count)
        fail("relay takes only options");
    unsetenv("PATHSHM_RELAY_PASSWORD"); /* It is another server's. */
    run_begin();
    hosts.map = generate_map((uint32_t)hosts.nodes, 1);
    json_t *report = json_object();
    report_figure(report, "followers", hosts.followers);
    run_at_rate(&hosts, hosts.rate > 0 ? hosts.rate : 1000, report_row(report, "runs"));
    if (hosts.rate == 0)
        run_at_rate(&hosts, 20000, report_row(report, "runs"));
    report_count(report, "wrong", wrong_answers());
    report_print(report, hosts.json);
    json_decref(report);
    grid_destroy(&hosts.map);
    run_end();
    return wrong_answers() ? EXIT_ERROR : 0;
}
