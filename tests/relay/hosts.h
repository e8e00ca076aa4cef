/* A server of the test's own on a private socket, and hosts that are caches with a relay each. */
#ifndef PATHSHM_TESTS_RELAY_HOSTS_H
#define PATHSHM_TESTS_RELAY_HOSTS_H

#include "support/caches.h"
#include "support/program.h"

#include <pathshm_live.h>
#include <unistd.h>

#define STREAM " --server socket --stream world "
#define CLIENT "redis-cli -s socket "
#define ASK "pathshm-relay edit" STREAM
#define ROWS "......../..##..../......../......../......../........"

#define SOON(holds)                                                                \
    for (int tries = 0; !(holds); tries++, usleep(2000))                           \
    ck_assert_msg(tries < 10000, "it never came to hold that %s\n%.3000s", #holds, \
                  shell("tail -n 5 *.log").out)

typedef struct host {
    char name[64];
    pathshm *cache;
    companion relay;
} host;

/* PATHSHM_TEST_SERVER may name another, such as a valkey-server. */
static inline companion start_server(const char *options) {
    char command[512];
    snprintf(command, sizeof command,
             "${PATHSHM_TEST_SERVER:-redis-server} --port 0 --unixsocket socket --save '' --dir . "
             "--hz 100 %s >server.log",
             options);
    companion server = start_companion(command);
    SOON(shell(CLIENT "ping").status == 0);
    return server;
}

static inline host host_of_cache(const char *name) {
    host made = {0};
    snprintf(made.name, sizeof made.name, "%s", name);
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_WRITE, &made.cache, NULL), PATHSHM_OK);
    return made;
}

static inline host new_host(const char *options) {
    return host_of_cache(cache_from_rows(ROWS, options));
}

static inline void start_relay(host *one, const char *command) {
    char line[512];
    snprintf(line, sizeof line, "pathshm-relay" STREAM "%s %s 2>>%s.log", command, one->name,
             one->name);
    one->relay = start_companion(line);
}

static inline pathshm_state state_of(const host *one) {
    pathshm_state state;
    SOON(pathshm_get_state(one->cache, &state) == PATHSHM_OK);
    return state;
}

static inline pathshm_relay_report report_of(const host *one) {
    pathshm_relay_report report;
    ASSERT_STATUS(pathshm_get_relay_report(one->cache, &report, NULL), PATHSHM_OK);
    return report;
}

static inline pathshm_node_state node_of(const host *one, pathshm_node node) {
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_get_node(one->cache, NULL, node, &state), PATHSHM_OK);
    return state;
}

static inline pathshm_status edit_node(const host *one, uint16_t action, pathshm_node node) {
    return pathshm_apply(one->cache, &(pathshm_edit){.action = action, .node = node}, 1, NULL);
}

static inline bool has_logged(const host *one, const char *text) {
    return strstr(shell("cat %s.log", one->name).out, text);
}

static inline void await_equal(const host *primary, const host *follower) {
    SOON(state_of(follower).hash == state_of(primary).hash);
}

/* A primary with an edit, and a follower that has it. */
static inline companion start_pair(host *primary, host *follower, const char *publish) {
    companion server = start_server("");
    *primary = new_host("--queue-size 64");
    *follower = new_host("--region-size 8");
    ASSERT_STATUS(edit_node(primary, PATHSHM_COVER, 47), PATHSHM_OK);
    start_relay(primary, publish);
    start_relay(follower, "follow");
    await_equal(primary, follower);
    return server;
}

/* A clean end shows that the relay was still running, and lets a sanitizer look for leaks. */
static inline void end_hosts(host *one, host *other) {
    kill(other->relay.pid, SIGTERM);
    ck_assert_int_eq(end_companion(&one->relay, SIGTERM), 0);
    ck_assert_int_eq(end_companion(&other->relay, 0), 0);
    pathshm_detach(one->cache);
    pathshm_detach(other->cache);
}

#endif
