/* A server or a primary that comes back with nothing, or with old data. */
#include "relay/hosts.h"

static void promote(host *old, host *heir) {
    assert_mentions("pathshm-relay promote $CACHE" STREAM, "");
    ck_assert_int_eq(end_companion(&heir->relay, 0), 0);
    ck_assert_int_eq(end_companion(&old->relay, 0), 2);
    start_relay(heir, "publish");
    start_relay(old, "follow");
}

static void reboot(host *one) {
    end_companion(&one->relay, SIGKILL);
    pathshm_detach(one->cache);
    ck_assert_int_eq(
        shell("pathshm destroy %s && pathshm build %s map", one->name, one->name).status, 0);
    *one = host_of_cache(one->name);
}

START_TEST(a_token_outlasts_the_servers_data_or_the_relay) {
    host primary, follower;
    companion server = start_pair(&primary, &follower, "publish");
    assert_prints(ASK "--token a cover 0,0", 0, "version 2\n");
    assert_prints(ASK "--token b cover 0,0", 0, "version 3\n");
    end_companion(&server, SIGKILL);
    start_server("");
    assert_prints(ASK "--token a cover 0,0", 0, "version 2\n");
    assert_prints(ASK "--token c cover 0,0", 0, "version 4\n");
    end_companion(&primary.relay, SIGKILL);
    start_relay(&primary, "publish");
    assert_prints(ASK "--token c cover 0,0", 0, "version 4\n");
    ck_assert_uint_eq(node_of(&primary, 0).covers, 3);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(a_request_that_was_withdrawn_does_not_hold_up_old_ones) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    assert_mentions(ASK "cover 0,0", "version");
    assert_mentions(
        "printf '%s\\n' multi 'del world:requests' 'xadd world:requests 1-1 edit x' "
        "'xadd world:requests 9000000000000-0 edit x' 'xdel world:requests 9000000000000-0' exec "
        "'blpop world:reply:1-1 9' | " CLIENT,
        "error its id is below");
    assert_prints(ASK "cover 0,0", 0, "version 3\n");
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(old_data_does_not_undo_a_promotion) {
    host old, heir;
    companion server = start_pair(&old, &heir, "publish");
    assert_prints(CLIENT "save", 0, "OK\n");
    promote(&old, &heir);
    assert_mentions(ASK "cover 0,0", "version");
    await_equal(&heir, &old);
    end_companion(&server, SIGKILL);
    start_server("");
    SOON(strcmp(shell(CLIENT "ping").out, "PONG\n") == 0); /* It has loaded them. */
    assert_prints("rm dump.rdb", 0, "");
    assert_mentions(ASK "cover 0,0", "version");
    SOON(node_of(&old, 0).covers == 2);
    end_hosts(&old, &heir);
}

END_TEST

START_TEST(a_primary_that_was_down_during_a_promotion_becomes_a_follower) {
    host old, heir;
    start_pair(&old, &heir, "publish");
    end_companion(&old.relay, SIGKILL);
    assert_prints("pathshm-relay promote $CACHE" STREAM, 0, "");
    start_relay(&old, "publish");
    ck_assert_int_eq(end_companion(&old.relay, 0), 2);
    ASSERT_STATUS(edit_node(&old, PATHSHM_BLOCK, 0), PATHSHM_DENIED);
    assert_prints(CLIENT "flushall", 0, "OK\n");
    start_relay(&old, "publish");
    ck_assert_int_eq(end_companion(&old.relay, 0), 2);
    end_companion(&heir.relay, SIGKILL);
    pathshm_detach(old.cache);
    pathshm_detach(heir.cache);
}

END_TEST

START_TEST(a_rebooted_primary_takes_its_edits_back_unless_told_not_to) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    uint64_t edited = state_of(&primary).hash;
    reboot(&primary);
    uint64_t bare = state_of(&primary).hash;
    start_relay(&primary, "publish");
    SOON(report_of(&primary).state == PATHSHM_RELAY_PUBLISHING);
    ck_assert(state_of(&primary).hash == edited && state_of(&follower).hash == edited);

    reboot(&primary);
    ck_assert_int_eq(shell("pathshm-relay promote %s --own-state" STREAM, primary.name).status, 0);
    start_relay(&primary, "publish");
    SOON(state_of(&follower).hash == bare);

    /* A replacement is no reboot. */
    assert_mentions(ASK "cover 0,0", "version");
    SOON(state_of(&follower).hash != bare);
    end_companion(&primary.relay, SIGKILL);
    ck_assert_int_eq(shell("pathshm build %s map --replace", primary.name).status, 0);
    start_relay(&primary, "publish");
    SOON(state_of(&follower).hash == bare);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(edits_and_requests_outlast_a_new_map_whichever_side_goes_first) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    const host *order[] = {&follower, &primary, &primary, &follower};
    for (int i = 0; i < 4; i++) {
        if (i % 2 == 0)
            assert_prints("printf '\\n........' >>map && sed -i '/^$/d' map", 0, "");
        ck_assert_int_eq(
            shell("pathshm build %s map --replace --keep-edits", order[i]->name).status, 0);
        ck_assert_uint_eq(node_of(&follower, 47).covers, 1);
        assert_mentions(ASK "cover 0,0", "version");
        if (i % 2 == 1)
            await_equal(&primary, &follower);
    }
    ck_assert_uint_eq(node_of(&follower, 0).covers, 4);
    ASSERT_STATUS(edit_node(&follower, PATHSHM_BLOCK, 0), PATHSHM_DENIED);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(a_follower_takes_what_comes_before_a_gap) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    end_companion(&primary.relay, SIGKILL);
    assert_mentions(
        CLIENT "persist world:alive && " CLIENT "xadd world $(" CLIENT
               "hget world:primary term)-999 pathshm 1 hash 1 version 9 mark 0-0 time 1 changes ''",
        "-999");
    host late = new_host("");
    start_relay(&late, "follow");
    await_equal(&primary, &late);
    SOON(report_of(&late).state == PATHSHM_RELAY_CATCHING_UP);
    pathshm_detach(primary.cache);
    end_hosts(&late, &follower);
}

END_TEST

START_TEST(stat_shows_the_state_and_a_lag_that_grows_without_a_server) {
    host primary, follower;
    companion server = start_pair(&primary, &follower, "publish");
    SOON(report_of(&follower).state == PATHSHM_RELAY_FOLLOWING);
    assert_mentions("pathshm stat $CACHE", "relay     following, version 1, lag ");
    assert_mentions("pathshm stat $CACHE --json", "\"follows\":\"the stream world on socket\"");
    assert_mentions("pathshm stat $CACHE --prometheus", "state=\"following\"} 1\n");
    end_companion(&server, SIGKILL);
    SOON(report_of(&follower).lag_us > 200000 && report_of(&primary).lag_us > 200000);
    assert_mentions("pathshm stat $CACHE --prometheus", "state=\"connecting\"} 1\n");
    assert_prints("pathshm stat $CACHE --prometheus | awk '/^pathshm_relay_lag_seconds/ { print "
                  "($2 > 0.2) }'",
                  0, "1\n");
    end_hosts(&primary, &follower);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_token_outlasts_the_servers_data_or_the_relay);
    tcase_add_test(tests, a_request_that_was_withdrawn_does_not_hold_up_old_ones);
    tcase_add_test(tests, old_data_does_not_undo_a_promotion);
    tcase_add_test(tests, a_primary_that_was_down_during_a_promotion_becomes_a_follower);
    tcase_add_test(tests, a_rebooted_primary_takes_its_edits_back_unless_told_not_to);
    tcase_add_test(tests, edits_and_requests_outlast_a_new_map_whichever_side_goes_first);
    tcase_add_test(tests, a_follower_takes_what_comes_before_a_gap);
    tcase_add_test(tests, stat_shows_the_state_and_a_lag_that_grows_without_a_server);
}
