/* pathshm-worker, and the demo that runs everything together. */
#include "support/program.h"

#define TOWN "\"$ROOT/docs/examples/town.txt\""

static unsigned long figure(const char *report, const char *name) {
    char key[32];
    snprintf(key, sizeof key, "\"%s\":", name);
    ASSERT_CONTAINS(report, key);
    return strtoul(strstr(report, key) + strlen(key), NULL, 10);
}

static const char *play(const char *options) {
    outcome run = shell("pathshm-worker $CACHE --turns 400 --seed 1 --json --quiet %s", options);
    ck_assert_msg(run.status == 0, "%s: %s", options, run.err);
    return run.out;
}

static void build_town(void) {
    new_cache();
    assert_mentions("pathshm build $CACHE " TOWN, "40x14");
}

START_TEST(agents_arrive_and_go_round_each_other_without_editing) {
    build_town();
    const char *report = play("");
    ck_assert_uint_gt(figure(report, "arrivals"), 100);
    ck_assert_uint_gt(figure(report, "detours"), 0);
    ck_assert_uint_eq(figure(report, "replans"), 0);
    ck_assert_uint_eq(figure(play("--agents 1"), "detours"), 0);
    assert_mentions("pathshm stat $CACHE --json", "\"version\":0,");
    assert_mentions("pathshm-worker $CACHE --seconds 0.05 --rate 100", " queries/s; ");
}

END_TEST

START_TEST(every_kind_of_query_gets_agents_there) {
    static const char *const kinds[] = {
        "--mode bstar --learn 64", "--shape turns", "--shape any-angle",
        "--view 30 --partial",     "--range 3",     "--nearest 8"};
    build_town();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const char *report = play(kinds[i]);
        ck_assert_uint_gt(figure(report, "arrivals"), 100);
        ck_assert_uint_eq(figure(report, "replans"), 0);
    }
}

END_TEST

START_TEST(limits_and_views_leave_some_without_a_path) {
    build_town();
    ck_assert_uint_eq(figure(play("--agents 1"), "no_path"), 0);
    ck_assert_uint_gt(figure(play("--agents 1 --max-cost 5"), "no_path"), 0);
    ck_assert_uint_gt(figure(play("--agents 1 --mode bstar --budget 5"), "no_path"), 0);
    ck_assert_uint_gt(figure(play("--agents 1 --view 250"), "no_path"), 0);
    ck_assert_uint_eq(figure(play("--agents 1 --view 250 --partial"), "no_path"), 0);
}

END_TEST

START_TEST(it_walks_graphs_and_bears_hopeless_maps) {
    cache_from_text("p sp 4 4\na 1 2 1\na 2 3 1\na 3 4 0\na 4 1 2\n", "");
    ck_assert_uint_gt(figure(play("--agents 1"), "arrivals"), 50);
    ck_assert_uint_gt(figure(play("--agents 40"), "queries"), 0);
    assert_refused("pathshm-worker $CACHE --mode bstar", "pathshm-worker: ");
    cache_from_rows("#.", "");
    assert_mentions("pathshm block $CACHE 1,0", "version");
    ck_assert_uint_gt(figure(play(""), "no_path"), 0);
}

END_TEST

/* Runs `command` between reports, until the figure `name` reaches `least`. */
static void provoke(companion *worker, const char *command, const char *name, unsigned least) {
    do
        assert_mentions(command, "");
    while (figure(companion_line(worker), name) < least);
}

START_TEST(agents_replan_after_edits_and_move_to_a_new_map) {
    build_town();
    companion worker = start_companion("pathshm-worker $CACHE --json --view 3 --seed 1");
    provoke(&worker,
            "pathshm block $CACHE 23,3 23,11 && sleep 0.2 && pathshm unblock $CACHE 23,3 23,11",
            "replans", 1);
    provoke(&worker,
            "printf 'p sp 2 1\\na 1 2 1\\n' >tiny && for i in 1 2 3; do for m in tiny " TOWN "; do "
            "pathshm build $CACHE \"$m\" --replace || exit; done; done",
            "maps", 3);
    ck_assert_int_eq(end_companion(&worker, SIGTERM), 0);
}

END_TEST

START_TEST(edits_that_touch_no_path_cause_no_replanning) {
    cache_from_rows("......#./......##/......##", "");
    assert_mentions("pathshm block $CACHE 7,0 && pathshm view create $CACHE red", "");
    companion worker = start_companion("pathshm-worker $CACHE --json --agents 3 --seed 1");
    provoke(&worker,
            "for i in 2 3 4 5 6 7 8 9; do pathshm cost $CACHE $i 7,0 && "
            "pathshm cost $CACHE $i 0,0:5,2 --view red && sleep 0.02 || exit; done",
            "arrivals", 1);
    ck_assert_uint_eq(figure(companion_line(&worker), "replans"), 0);
    provoke(&worker, "pathshm cost $CACHE 2 0,0:5,2 && pathshm cost $CACHE 1 0,0:5,2", "replans",
            1);
    ck_assert_int_eq(end_companion(&worker, SIGTERM), 0);
}

END_TEST

START_TEST(mistakes_are_refused) {
    cache_from_rows("..#", "");
    assert_refused("pathshm-worker", "name is needed");
    assert_refused("pathshm-worker $CACHE-absent", "-absent");
    assert_refused("pathshm-worker $CACHE --agents 0", "--agents must be");
    assert_refused("pathshm-worker $CACHE --agents 1.5", "whole number");
    assert_refused("pathshm-worker $CACHE --shape round", "round");
    assert_refused("pathshm-worker $CACHE --turns 1 >/dev/full", "standard output");
}

END_TEST

START_TEST(the_demo_shows_a_path_changing_and_the_throughput) {
    assert_prints("PATHSHM_DEMO_SECONDS=1 \"$ROOT/workers/demo\" >demo.log", 0, "");
    assert_prints("grep ^found demo.log | sort -u | wc -l", 0, "2\n");
    assert_prints("grep -c '^together: [1-9]' demo.log", 0, "1\n");
    assert_prints("pathshm list | grep \"^$(grep -o '^demo-[0-9]*' demo.log | head -1) \"", 1, "");
}

END_TEST

START_TEST(the_demo_cleans_up_when_interrupted) {
    companion demo = start_companion("\"$ROOT/workers/demo\"");
    while (!strstr(companion_line(&demo), "found"))
        continue;
    ck_assert_int_eq(end_companion(&demo, SIGINT), 130);
    ck_assert_int_eq(shell("pathshm stat demo-%d", demo.pid).status, 2);
    ck_assert_str_eq(shell("grep -lsaP 'demo-%d\\x00' /proc/[0-9]*/cmdline", demo.pid).out, "");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, agents_arrive_and_go_round_each_other_without_editing);
    tcase_add_test(tests, every_kind_of_query_gets_agents_there);
    tcase_add_test(tests, limits_and_views_leave_some_without_a_path);
    tcase_add_test(tests, it_walks_graphs_and_bears_hopeless_maps);
    tcase_add_test(tests, agents_replan_after_edits_and_move_to_a_new_map);
    tcase_add_test(tests, edits_that_touch_no_path_cause_no_replanning);
    tcase_add_test(tests, mistakes_are_refused);
    tcase_add_test(tests, the_demo_shows_a_path_changing_and_the_throughput);
    tcase_add_test(tests, the_demo_cleans_up_when_interrupted);
}
