/* pathshm-bench runs, refuses bad input, and leaves nothing behind. */
#include "bench/inputs.h"

#include <glob.h>
#include <jansson.h>
#include <unistd.h>

static json_t *report_of(const char *command) {
    write_inputs();
    outcome run = shell("pathshm-bench %s --json", command);
    ck_assert_msg(run.status == 0, "%s: %s", command, run.err);
    json_t *report = json_loads(run.out, 0, NULL);
    ck_assert_msg(report != NULL, "not JSON: %s", run.out);
    return report;
}

static double figure(const json_t *report, const char *key) {
    ck_assert_msg(json_is_number(json_object_get(report, key)), "there is no figure %s", key);
    return json_number_value(json_object_get(report, key));
}

START_TEST(each_command_prints_a_table_and_has_help) {
    write_inputs();
    outcome run = shell("pathshm-bench %s | tr -s ' '", quick_commands[_i]);
    ck_assert_str_eq(run.err, "");
    ASSERT_CONTAINS(run.out, "\nwrong 0\n");
    run = shell("pathshm-bench %s --help", quick_commands[_i]);
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "--json");
}

END_TEST

START_TEST(scen_has_the_headline_figures) {
    json_t *report = report_of("scen hall.map hall.scen --full");
    const char *keys[] = {"path_us",    "path_p99_us", "distance_us", "block_us",
                          "unblock_us", "build_s",     "bytes",       "load_s"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        ck_assert_double_gt(figure(report, keys[i]), 0);
    ck_assert_double_eq(figure(report, "nodes"), 12);
    ck_assert_double_eq(figure(report, "rows"), 2);
    ck_assert_double_eq(figure(report, "wrong"), 0);
    json_decref(report);
}

END_TEST

START_TEST(dynamic_counts_the_cells_that_patches_change) {
    json_t *report = report_of("dynamic track");
    ck_assert_double_eq(figure(report, "paths"), 3);
    ck_assert_double_eq(figure(report, "batches"), 2);
    ck_assert_double_eq(figure(report, "edits"), 4);
    json_decref(report);
}

END_TEST

START_TEST(other_worlds_are_timed_and_checked) {
    const char *commands[] = {"grounds --nodes 2000 --side 40 --rows 20 --cells 2 --passes 1",
                              "units --nodes 2000 --views 3 --rows 20 --cells 2 --passes 1",
                              "editors --nodes 2000 --editors 3 --seconds 0.05"};
    const char *tables[] = {"grounds", "profiles", "editors"};
    const size_t rows[] = {6, 12, 3};
    json_t *report = report_of(commands[_i]);
    ck_assert_uint_eq(json_array_size(json_object_get(report, tables[_i])), rows[_i]);
    ck_assert_double_eq(figure(report, "wrong"), 0);
    json_decref(report);
}

END_TEST

START_TEST(generated_maps_follow_the_seed_and_the_size) {
    double nodes[3];
    const char *commands[] = {"scen --nodes 5000 --rows 1 --cells 1 --passes 1",
                              "throughput --nodes 5000 --rows 1 --seconds 0.01 --attached 0",
                              "scen --nodes 5000 --rows 1 --cells 1 --passes 1 --seed 2"};
    for (int i = 0; i < 3; i++) {
        json_t *report = report_of(commands[i]);
        nodes[i] = figure(report, "nodes");
        ck_assert_double_eq_tol(nodes[i], 5000, 1000);
        json_decref(report);
    }
    ck_assert_double_eq(nodes[0], nodes[1]);
    ck_assert_double_ne(nodes[0], nodes[2]);
}

END_TEST

static const struct {
    const char *bad, *arguments, *cause;
} refusals[] = {
    {"", "", "a command is needed"},
    {"", "race", "\"race\" is not a command"},
    {"", "scen hall.map", "scen takes [MAP SCEN]"},
    {"", "scen --fast", "--fast: unknown option"},
    {"", "scen --rows", "--rows needs a value"},
    {"", "scen --rows 1.5", "--rows takes a whole number"},
    {"", "scen --rate 5", "--rate is not an option of scen"},
    {"", "throughput --workers 1,,2", "--workers takes a whole number"},
    {"", "throughput hall.map hall.scen", "at least 32 open cells"},
    {"", "scen absent hall.scen", "absent"},
    {"", "scen hall.map absent", "absent: No such file"},
    {"", "scen hall.map bad", "bad: no row has a path"},
    {"p sp 2 1\na 1 2 3\n", "scen bad hall.scen", "only a grid"},
    {"version 1\n0 m 5 3 0 0 9 0 9\n", "scen hall.map bad", "bad, line 2: 9,0 is off the 5x3 map"},
    {"0 m 5 3 0 0 1 1 2\n", "scen hall.map bad", "bad, line 1: the start or the goal is not open"},
    {"0 m 5 3 0 0 4 0 far\n", "bstar hall.map bad", "\"far\" is not a number"},
    {"", "dynamic hall.scen", "hall.scen, line 2: \"height\" was expected"},
    {TRACK_HEADER "P 0 2 0 0\n", "dynamic bad", "bad, line 7: there is no patch 2"},
    {TRACK_HEADER "P 0 0 0 1\n", "dynamic bad", "bad, line 7: field 5 is 1"},
    {TRACK_HEADER "Q 0 0 0 1\n", "dynamic bad", "bad, line 7: field 6 is missing"},
};

START_TEST(bad_input_gets_one_line) {
    char command[128];
    write_inputs();
    write_text("bad", refusals[_i].bad);
    snprintf(command, sizeof command, "pathshm-bench %s", refusals[_i].arguments);
    assert_refused(command, refusals[_i].cause);
}

END_TEST

static bool has_cache(pid_t run) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/dev/shm/pathshm*bench-%d-*", (int)run);
    glob_t found = {0};
    bool any = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return any;
}

static const int endings[] = {SIGINT, SIGTERM, SIGKILL};

/* The output ends only when the last of its processes has. */
START_TEST(an_ended_run_leaves_no_cache_and_no_process) {
    companion run = start_companion("pathshm-bench throughput --nodes 300 --seconds 1000");
    while (!has_cache(run.pid))
        usleep(1000);
    usleep(100000);
    ck_assert_int_eq(kill(run.pid, endings[_i]), 0);
    ck_assert_int_eq(fgetc(run.out), EOF);
    ck_assert_int_eq(end_companion(&run, 0), 128 + endings[_i]);
    ck_assert(!has_cache(run.pid));
}

END_TEST

START_TEST(a_failed_run_leaves_no_cache) {
    write_inputs();
    companion run = start_companion("pathshm-bench scen hall.map walls");
    const char *line = companion_line(&run);
    ASSERT_CONTAINS(line, "walls, line 1");
    ck_assert_int_eq(end_companion(&run, 0), 2);
    ck_assert(!has_cache(run.pid));
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_command_prints_a_table_and_has_help, 0, QUICK_COMMANDS);
    tcase_add_test(tests, scen_has_the_headline_figures);
    tcase_add_test(tests, dynamic_counts_the_cells_that_patches_change);
    tcase_add_loop_test(tests, other_worlds_are_timed_and_checked, 0, 3);
    tcase_add_test(tests, generated_maps_follow_the_seed_and_the_size);
    tcase_add_loop_test(tests, bad_input_gets_one_line, 0, sizeof refusals / sizeof *refusals);
    tcase_add_loop_test(tests, an_ended_run_leaves_no_cache_and_no_process, 0, 3);
    tcase_add_test(tests, a_failed_run_leaves_no_cache);
}
