/* Followers converge on the primary, whoever is killed and whatever the stream holds. */
#include "relay/hosts.h"

static void churn(const host *primary, rng *random, int batches) {
    for (int i = 0; i < batches; i++) {
        pathshm_edit edit = {.action = 1 + rng_below(random, PATHSHM_COVER),
                             .node = 16 + rng_below(random, 32)};
        edit.value = edit.action == PATHSHM_SET_COST ? 1 + rng_below(random, 9) : 0;
        ASSERT_STATUS(pathshm_apply(primary->cache, &edit, 1, NULL), PATHSHM_OK);
        usleep(rng_below(random, 200));
    }
}

static void assert_same_nodes(const host *primary, const host *follower) {
    await_equal(primary, follower);
    for (pathshm_node node = 0; node < 48; node++) {
        pathshm_node_state wanted = node_of(primary, node), got = node_of(follower, node);
        ck_assert(got.blocked == wanted.blocked && got.covers == wanted.covers &&
                  got.cost == wanted.cost);
    }
}

START_TEST(all_converges_after_a_kill_of_any_party) {
    host primary, follower;
    companion server = start_pair(&primary, &follower, "publish --log-bytes 1000");
    rng random = rng_seeded(1);
    for (int round = 0; round < 9; round++) {
        churn(&primary, &random, 20);
        companion *victims[] = {&primary.relay, &follower.relay, &server};
        ck_assert_int_eq(end_companion(victims[round % 3], SIGKILL), 128 + SIGKILL);
        churn(&primary, &random, 5 + round * 10); /* At last more than the feed holds. */
        if (round % 3 == 0)
            start_relay(&primary, "publish --log-bytes 1000");
        else if (round % 3 == 1)
            start_relay(&follower, "follow");
        else
            server = start_server("");
        churn(&primary, &random, 20);
        assert_same_nodes(&primary, &follower);
    }
    static const char *const mishaps[] = {"flushall", "client kill type normal"};
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(shell(CLIENT "%s", mishaps[i]).status, 0);
        churn(&primary, &random, 20);
        assert_same_nodes(&primary, &follower);
    }
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(the_stream_is_trimmed_and_laggards_start_from_a_snapshot) {
    host primary, follower;
    start_pair(&primary, &follower, "publish --log-bytes 1000");
    rng random = rng_seeded(2);
    kill(follower.relay.pid, SIGSTOP);
    churn(&primary, &random, 300);
    ck_assert_int_lt(strtol(shell(CLIENT "xlen world").out, NULL, 10), 30);
    kill(follower.relay.pid, SIGCONT);
    assert_same_nodes(&primary, &follower);
    kill(primary.relay.pid, SIGSTOP);
    churn(&primary, &random, 150); /* The feed is lapped. */
    kill(primary.relay.pid, SIGCONT);
    assert_same_nodes(&primary, &follower);
    SOON(report_of(&follower).version == state_of(&primary).version);
    ck_assert_uint_ge(report_of(&follower).snapshots, 2);
    ck_assert_uint_eq(report_of(&follower).errors + report_of(&primary).errors, 0);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(a_follower_sees_whole_batches_and_takes_no_edit) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    ASSERT_STATUS(edit_node(&follower, PATHSHM_BLOCK, 0), PATHSHM_DENIED);
    ASSERT_CONTAINS(pathshm_last_error(follower.cache), "the stream world");
    uint64_t open = state_of(&primary).hash, shut = 0;
    for (int i = 0; i < 200; i++) {
        pathshm_edit wall = {i % 2 ? PATHSHM_UNBLOCK : PATHSHM_BLOCK, 0, 24, 8, 2};
        ASSERT_STATUS(pathshm_apply(primary.cache, &wall, 1, NULL), PATHSHM_OK);
        shut = i ? shut : state_of(&primary).hash;
        usleep(50);
        uint64_t seen = state_of(&follower).hash;
        ck_assert(seen == open || seen == shut);
    }
    end_hosts(&primary, &follower);
    ck_assert_int_eq(shell("pathshm block %s 0,0", follower.name).status, 2);
    ck_assert_int_eq(shell("pathshm-relay unfollow %s", follower.name).status, 0);
    ck_assert_int_eq(shell("pathshm block %s 0,0", follower.name).status, 0);
}

END_TEST

START_TEST(bad_entries_are_reported_and_change_nothing) {
    static const struct {
        const char *fields, *report;
    } entries[] = {
        {"junk 1", "not of pathshm's protocol"},
        {"pathshm 1 hash 1 version 9 mark 0-0 time 1 changes \"node 1 1\\n\"",
         "line 1 of its changes"},
        {"pathshm 1 hash 1 version 9 mark 0-0 time 1 changes \"node 1 1 1 0\\n\"",
         "can't be applied"},
        {"pathshm 1 hash 1 version 9 mark 0-0 time 1 changes \"arc 4000000000 1 nan\\n\"",
         "4000000000"},
        {"pathshm 1 hash 1 version 9 mark 0-0 time 1 changes \"$(seq -s x 300000)\"",
         "its changes is \"1x2x"}};

    host primary, follower;
    start_pair(&primary, &follower, "publish");
    for (int i = 0; i < 5; i++) {
        kill(primary.relay.pid, SIGSTOP);
        shell(CLIENT "<<END\nxadd world * %s\nEND", entries[i].fields);
        SOON(has_logged(&follower, entries[i].report));
        ck_assert_uint_eq(state_of(&follower).hash, state_of(&primary).hash);
        kill(primary.relay.pid, SIGCONT);
        ASSERT_STATUS(edit_node(&primary, PATHSHM_COVER, 40), PATHSHM_OK);
        assert_same_nodes(&primary, &follower);
    }
    ck_assert_uint_ge(report_of(&follower).errors, 5);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(another_map_is_refused_until_both_have_it) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    host stranger = host_of_cache(cache_from_rows(ROWS "/........", ""));
    assert_refused("pathshm-relay follow $CACHE" STREAM, "another map");
    assert_refused("pathshm-relay publish $CACHE" STREAM, "the primary of the stream world is");
    ASSERT_STATUS(edit_node(&stranger, PATHSHM_BLOCK, 0), PATHSHM_OK);
    pathshm_detach(stranger.cache);
    uint64_t before = state_of(&follower).hash;
    ck_assert_int_eq(shell("pathshm build %s map --replace", primary.name).status, 0);
    ASSERT_STATUS(edit_node(&primary, PATHSHM_BLOCK, 5), PATHSHM_OK);
    SOON(report_of(&follower).state == PATHSHM_RELAY_REFUSED);
    ck_assert_uint_eq(state_of(&follower).hash, before);
    ck_assert_int_eq(shell("pathshm build %s map --replace", follower.name).status, 0);
    assert_same_nodes(&primary, &follower);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(a_promoted_follower_has_all_and_the_old_primary_is_fenced) {
    host old, heir;
    start_pair(&old, &heir, "publish");
    end_companion(&heir.relay, SIGKILL);
    assert_mentions(ASK "cover 1,0", "version");
    assert_refused("pathshm-relay publish $CACHE" STREAM, "promote");
    assert_prints("pathshm-relay promote $CACHE" STREAM, 0, "");
    ck_assert_uint_eq(node_of(&heir, 1).covers, 1);
    ASSERT_STATUS(edit_node(&old, PATHSHM_BLOCK, 2), PATHSHM_OK);
    ck_assert_int_eq(end_companion(&old.relay, 0), 2);
    ASSERT_STATUS(edit_node(&old, PATHSHM_BLOCK, 3), PATHSHM_DENIED);
    start_relay(&heir, "publish");
    start_relay(&old, "follow");
    assert_mentions(ASK "cover 1,0", "version");
    assert_same_nodes(&heir, &old);
    ck_assert(node_of(&old, 1).covers == 2 && !node_of(&old, 2).blocked);
    end_hosts(&old, &heir);
}

END_TEST

START_TEST(the_demo_shows_two_hosts_agreeing) {
    assert_prints("\"$ROOT/workers/relay/demo\" >demo.log", 0, "");
    assert_prints("grep ^found demo.log | sort -u | wc -l", 0, "2\n");
    assert_prints("grep -c -e '^both hosts' -e 'the stream town' demo.log | grep -c '[45]'", 0,
                  "1\n");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, all_converges_after_a_kill_of_any_party);
    tcase_add_test(tests, the_stream_is_trimmed_and_laggards_start_from_a_snapshot);
    tcase_add_test(tests, a_follower_sees_whole_batches_and_takes_no_edit);
    tcase_add_test(tests, bad_entries_are_reported_and_change_nothing);
    tcase_add_test(tests, another_map_is_refused_until_both_have_it);
    tcase_add_test(tests, a_promoted_follower_has_all_and_the_old_primary_is_fenced);
    tcase_add_test(tests, the_demo_shows_two_hosts_agreeing);
}
