/* Connections that break at any byte, and kills in the middle of traffic. */
#include "cache/handle.h"
#include "relay/hosts.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

enum {
    MOST_ENDS = 64,
    MOST_BYTES = 12000,
    REQUESTS = 400
};

static struct sockaddr_un address_of(const char *file) {
    struct sockaddr_un place = {.sun_family = AF_UNIX};
    snprintf(place.sun_path, sizeof place.sun_path, "%s", test_path(file));
    return place;
}

/* Passes on what `from` has, up to the connection's last byte. */
static bool pass_on(int from, int to, uint32_t *bytes_left) {
    char bytes[MOST_BYTES];
    ssize_t got = read(from, bytes, *bytes_left);
    return got > 0 && send(to, bytes, got, MSG_NOSIGNAL) == got && (*bytes_left -= got) > 0;
}

/* The socket "lossy" leads to the server, and cuts each connection after a random count of bytes.
 */
static pid_t start_lossy_socket(rng random) {
    struct sockaddr_un near = address_of("lossy"), far = address_of("socket");
    struct pollfd ends[MOST_ENDS + 1];
    uint32_t bytes_left[MOST_ENDS / 2] = {0};
    for (int i = 0; i <= MOST_ENDS; i++)
        ends[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    int door = ends[MOST_ENDS].fd = socket(AF_UNIX, SOCK_STREAM, 0);
    ck_assert(bind(door, (struct sockaddr *)&near, sizeof near) == 0 && listen(door, 64) == 0);
    pid_t child = test_fork();
    if (child > 0) {
        close(door);
        return child;
    }
    while (poll(ends, MOST_ENDS + 1, -1) > 0) {
        int unused = -1;
        for (int i = 0; i < MOST_ENDS; i++) {
            if (ends[i].fd < 0) {
                unused = i & ~1;
            } else if (ends[i].revents &&
                       !pass_on(ends[i].fd, ends[i ^ 1].fd, &bytes_left[i / 2])) {
                close(ends[i].fd);
                close(ends[i ^ 1].fd);
                ends[i].fd = ends[i ^ 1].fd = -1;
            }
        }
        if (ends[MOST_ENDS].revents && unused >= 0) {
            ends[unused].fd = accept(door, NULL, NULL);
            ends[unused + 1].fd = socket(AF_UNIX, SOCK_STREAM, 0);
            bytes_left[unused / 2] = 1 + rng_below(&random, MOST_BYTES);
            if (connect(ends[unused + 1].fd, (struct sockaddr *)&far, sizeof far) != 0)
                break;
        }
    }
    _exit(1);
}

/* Any kind of edit, away from the first row. One in a view that is absent fails. */
static void edit_anything(pathshm *cache, rng *random) {
    uint32_t kind = rng_below(random, 8);
    pathshm_node node = 16 + rng_below(random, 24);
    pathshm_change view = {.kind =
                               rng_below(random, 4) ? PATHSHM_CHANGE_VIEW : PATHSHM_CHANGE_NO_VIEW,
                           .named_view = "a"};
    view.named_view[0] = "ab"[rng_below(random, 2)];
    pathshm_edit edit = {.action = 1 + rng_below(random, PATHSHM_UNCOVER), .node = node};
    edit.value = edit.action == PATHSHM_SET_COST ? 1 + rng_below(random, 9) : 0;
    pathshm_arc_edit step = {.action =
                                 rng_below(random, 2) ? PATHSHM_ARC_CLOSE : PATHSHM_ARC_RESTORE,
                             .from = node,
                             .to = node + 8};
    pathshm_restatement of_view = PATHSHM_RESTATEMENT_INIT;
    of_view.changes = &view;
    of_view.count = 1;
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.edits = &edit;
    batch.edit_count = 1;
    batch.arc_edits = &step;
    batch.arc_edit_count = kind == 1;
    batch.named_view = kind > 4 ? view.named_view : NULL;
    if (kind == 0)
        pathshm_restate(cache, &of_view, NULL);
    else
        pathshm_apply_batch(cache, &batch, NULL);
}

static pid_t start_editor(const host *primary, rng random) {
    pid_t child = test_fork();
    pathshm *cache;
    if (child > 0)
        return child;
    if (pathshm_attach(primary->name, PATHSHM_WRITE, &cache, NULL) != PATHSHM_OK)
        _exit(1);
    for (;; usleep(rng_below(&random, 500)))
        edit_anything(cache, &random);
}

static void restart_relay(host *one, const char *command) {
    ck_assert_int_eq(end_companion(&one->relay, SIGKILL), 128 + SIGKILL);
    start_relay(one, command);
}

/* The lists of edits, which don't depend on the hash. */
static void assert_same_edits(const host *primary, const host *follower) {
    ASSERT_STATUS(edit_node(primary, PATHSHM_COVER, 47), PATHSHM_OK); /* after a killed editor */
    await_equal(primary, follower);
    const host *both[] = {primary, follower};
    for (int i = 0; i < 2; i++)
        shell("pathshm watch %s --all --count 1 | grep -o '{\"kind[^}]*}' | sort >edits%d",
              both[i]->name, i);
    assert_prints("grep -q node edits0 && cmp edits0 edits1", 0, "");
    ck_assert(!has_logged(follower, "can't be applied") && !has_logged(follower, "malformed"));
}

START_TEST(requests_count_once_wherever_a_connection_breaks) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    rng random = rng_seeded(1);
    pid_t lossy = start_lossy_socket(rng_seeded(2)), editor = start_editor(&primary, rng_seeded(3));
    restart_relay(&primary, "publish --server lossy --log-bytes 1000");
    shell(CLIENT "-r %d xadd world:requests '*' edit 'cover 0,0 1,0' >ids", REQUESTS);
    for (int round = 0; round < 60; round++) {
        restart_relay(&primary, "publish --server lossy --log-bytes 1000");
        restart_relay(&follower, "follow --server lossy");
        usleep(rng_below(&random, 40000));
    }
    restart_relay(&primary, "publish");
    restart_relay(&follower, "follow");
    SOON(strcmp(shell(CLIENT "xlen world:requests").out, "0\n") == 0);
    end_child(editor);
    end_child(lossy);
    assert_same_edits(&primary, &follower);
    ck_assert(node_of(&follower, 0).covers == REQUESTS && node_of(&follower, 1).covers == REQUESTS);
    outcome replies =
        shell("sed 's/.*/lrange world:reply:& 0 -1/' ids | " CLIENT "| grep -c '^ok [0-9]*$'");
    ck_assert_int_eq(strtol(replies.out, NULL, 10), REQUESTS);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(all_converges_after_kills_during_edits_of_every_kind) {
    host primary, follower;
    companion server = start_pair(&primary, &follower, "publish --log-bytes 1000");
    rng random = rng_seeded(4);
    for (int round = 0; round < 5; round++) {
        pid_t editor = start_editor(&primary, rng_seeded(5 + round));
        for (int kills = 0; kills < 4; kills++) {
            usleep(rng_below(&random, 30000));
            uint32_t victim = rng_below(&random, 3);
            if (victim == 0) {
                restart_relay(&primary, "publish --log-bytes 1000");
            } else if (victim == 1) {
                restart_relay(&follower, "follow");
            } else {
                end_companion(&server, SIGKILL);
                server = start_server("");
            }
        }
        end_child(editor);
        assert_same_edits(&primary, &follower);
    }
    end_hosts(&primary, &follower);
}

END_TEST

/* Kills editors that act as the follower's relay, until one leaves a batch to be finished. */
static void leave_half_a_batch(const host *follower, rng random) {
    const segment *shared = follower->cache->shared;
    while (committed_by_now(shared) == applied_version(shared)) {
        pid_t child = test_fork();
        if (child == 0) {
            pathshm *cache = host_of_cache(follower->name).cache;
            pathshm_change cost = {.kind = PATHSHM_CHANGE_NODE};
            pathshm_restatement batch = PATHSHM_RESTATEMENT_INIT;
            batch.flags = PATHSHM_RESTATE_FOLLOWING;
            batch.changes = &cost;
            batch.count = 1;
            for (;; pathshm_restate(cache, &batch, NULL))
                cost.cost = cost.cost == 2 ? 3 : 2;
        }
        usleep(rng_below(&random, 5000));
        end_child(child);
    }
}

START_TEST(a_follower_finishes_a_killed_relays_batch_without_complaint) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    end_companion(&follower.relay, SIGKILL);
    leave_half_a_batch(&follower, rng_seeded(6));
    start_relay(&follower, "follow");
    assert_same_edits(&primary, &follower);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(edits_during_a_slow_snapshot_need_no_other) {
    companion server = start_server("");
    host primary = new_host("--queue-size 256"), follower = new_host("");
    start_relay(&primary, "publish");
    SOON(report_of(&primary).state == PATHSHM_RELAY_PUBLISHING);
    start_relay(&follower, "follow");
    SOON(report_of(&follower).state == PATHSHM_RELAY_FOLLOWING);
    /* The server holds back writes, so the next term's snapshot waits while the feed is lapped. */
    end_companion(&primary.relay, SIGKILL);
    assert_prints(CLIENT "client pause 4000 write", 0, "OK\n");
    start_relay(&primary, "publish");
    SOON(strstr(shell(CLIENT "client list").out, "flags=xb"));
    for (int i = 0; i < 300; i++, usleep(2000))
        ASSERT_STATUS(edit_node(&primary, PATHSHM_COVER, 0), PATHSHM_OK);
    assert_prints(CLIENT "client unpause", 0, "OK\n");
    await_equal(&primary, &follower);
    SOON(report_of(&primary).version == 300);
    ck_assert_uint_eq(report_of(&primary).snapshots, 1);
    end_hosts(&primary, &follower);
    end_companion(&server, SIGKILL);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, requests_count_once_wherever_a_connection_breaks);
    tcase_add_test(tests, all_converges_after_kills_during_edits_of_every_kind);
    tcase_add_test(tests, a_follower_finishes_a_killed_relays_batch_without_complaint);
    tcase_add_test(tests, edits_during_a_slow_snapshot_need_no_other);
}
