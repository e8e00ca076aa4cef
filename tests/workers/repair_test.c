/* pathshm-repair as a process: roles, signals, and caches that come and go. */
#include "support/program.h"

#define EDIT_AND_SETTLE(cache) \
    "pathshm cover " cache " 1,0 && pathshm sync " cache " && pathshm check " cache

static void expect_line(companion *repairer, const char *part) {
    const char *line = companion_line(repairer);
    ASSERT_CONTAINS(line, part);
}

static companion start_repairer(const char *command, const char *first_state) {
    companion repairer = start_companion(command);
    expect_line(&repairer, first_state);
    return repairer;
}

static const int endings[] = {SIGTERM, SIGINT, SIGKILL};

START_TEST(a_standby_takes_over_however_the_repairer_ends) {
    cache_from_rows("..../...#", "");
    companion first = start_repairer("pathshm-repair $CACHE", "repairing");
    companion second = start_repairer("pathshm-repair $CACHE", "standing by");
    assert_mentions(EDIT_AND_SETTLE("$CACHE"), "0 skipped");
    ck_assert_int_eq(end_companion(&first, endings[_i]),
                     endings[_i] == SIGKILL ? 128 + SIGKILL : 0);
    expect_line(&second, "repairing");
    assert_mentions(EDIT_AND_SETTLE("$CACHE"), "0 skipped");
    ck_assert_int_eq(end_companion(&second, SIGTERM), 0);
    assert_mentions("pathshm stat $CACHE --json", "\"repairer_alive\":false");
}

END_TEST

START_TEST(a_stopped_repairer_holds_up_nobody_and_carries_on) {
    cache_from_rows("..../...#", "--moves 4");
    companion repairer = start_repairer("pathshm-repair $CACHE", "repairing");
    ck_assert_int_eq(shell("kill -STOP %d", repairer.pid).status, 0);
    assert_mentions("pathshm block $CACHE 1,0", "version");
    assert_prints("pathshm query $CACHE 0,0 2,0 --distance", 0, "found, cost 4\n");
    ck_assert_int_eq(kill(repairer.pid, SIGCONT), 0);
    assert_prints("pathshm sync $CACHE", 0, "");
    ck_assert_int_eq(end_companion(&repairer, SIGTERM), 0);
}

END_TEST

START_TEST(it_follows_a_replaced_map) {
    cache_from_rows("..../...#", "");
    companion repairer = start_repairer("pathshm-repair $CACHE", "repairing");
    assert_mentions("pathshm build $CACHE \"$ROOT/docs/examples/town.txt\" --replace", "40x14");
    assert_mentions(EDIT_AND_SETTLE("$CACHE"), "0 skipped");
    ck_assert_int_eq(end_companion(&repairer, SIGTERM), 0);
}

END_TEST

START_TEST(a_destroyed_cache_is_an_error_that_spares_the_others) {
    const char *name = cache_from_rows("..../...#", "");
    assert_mentions("pathshm build $CACHE-b map", "4x2");
    companion repairer = start_repairer("pathshm-repair $CACHE $CACHE-b", "repairing");
    expect_line(&repairer, "repairing");
    assert_prints("pathshm destroy $CACHE", 0, "");
    expect_line(&repairer, name);
    assert_mentions(EDIT_AND_SETTLE("$CACHE-b"), "0 skipped");
    assert_prints("rm /dev/shm/pathshm*$CACHE-b", 0, "");
    expect_line(&repairer, "-b");
    ck_assert_int_eq(end_companion(&repairer, 0), 2);
}

END_TEST

START_TEST(with_wait_it_serves_a_name_whenever_that_exists) {
    new_cache();
    companion repairer = start_repairer("pathshm-repair --wait $CACHE", "waiting");
    for (int life = 0; life < 2; life++)
        assert_mentions("pathshm build $CACHE \"$ROOT/docs/examples/town.txt\" && " //
                        EDIT_AND_SETTLE("$CACHE") " && pathshm destroy $CACHE",
                        "0 skipped");
    ck_assert_int_eq(end_companion(&repairer, SIGTERM), 0);
}

END_TEST

START_TEST(mistakes_are_refused_at_once) {
    cache_from_rows("..#", "");
    assert_refused("pathshm-repair", "name is needed");
    assert_refused("pathshm-repair --frob $CACHE", "--frob");
    assert_refused("pathshm-repair $CACHE $CACHE-absent", "-absent");
    assert_refused("pathshm-repair --wait a/b", "a/b");
    assert_refused("pathshm-repair --help >/dev/full", "standard output");
    assert_prints("pathshm-repair --version", 0, "pathshm-repair " PATHSHM_VERSION "\n");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_standby_takes_over_however_the_repairer_ends, 0, 3);
    tcase_add_test(tests, a_stopped_repairer_holds_up_nobody_and_carries_on);
    tcase_add_test(tests, it_follows_a_replaced_map);
    tcase_add_test(tests, a_destroyed_cache_is_an_error_that_spares_the_others);
    tcase_add_test(tests, with_wait_it_serves_a_name_whenever_that_exists);
    tcase_add_test(tests, mistakes_are_refused_at_once);
}
