/* The change feed's two users: pathshm watch, and the sample worker. */
#include "support/program.h"

#include <unistd.h>

START_TEST(watch_prints_each_batch_and_starts_again_when_it_must) {
    cache_from_rows("........../........../........../........../........../........../..........",
                    "--queue-size 64");
    companion watch = start_companion("pathshm watch $CACHE --all");
    ck_assert_str_eq(companion_line(&watch),
                     "{\"version\":0,\"reset\":\"start\",\"changes\":[]}\n");
    static const char *const steps[][2] = {
        {"block $CACHE 1,2", "{\"version\":1,\"changes\":[{\"kind\":\"node\",\"node\":[1,2],"
                             "\"blocked\":true,\"covers\":0,\"cost\":1}]}\n"},
        {"view create $CACHE red", "[{\"kind\":\"view\",\"view\":\"red\",\"exists\":true}]"},
        {"cover $CACHE 3,3 --view red",
         "\"view\":\"red\",\"node\":[3,3],\"blocked\":null,\"covers\":1,\"cost\":null}]"},
        {"arc $CACHE 0,0 1,0 closed", "{\"kind\":\"steps\",\"node\":[1,0],\"fences\":[\"W\"]}"},
        {"cost $CACHE 5 0,0:9,6", "\"reset\":\"behind\",\"changes\":[{\"kind\":\"node\""},
        {"build $CACHE map --replace", "\"reset\":\"replaced\",\"changes\":[]"},
        {"destroy $CACHE", "destroyed"}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        ck_assert_int_eq(shell("pathshm %s", steps[i][0]).status, 0);
        const char *line = companion_line(&watch);
        ASSERT_CONTAINS(line, steps[i][1]);
    }
    ck_assert_int_eq(end_companion(&watch, 0), 2);
}

END_TEST

START_TEST(watch_goes_back_to_a_version) {
    cache_from_text("from,to,weight\n\"the \"\"inn\"\"\",mill,2\n", "");
    assert_mentions("pathshm block $CACHE mill && pathshm arc $CACHE mill 'the \"inn\"' closed",
                    "");
    assert_prints("pathshm watch $CACHE --since 0 --count 1", 0,
                  "{\"version\":1,\"changes\":[{\"kind\":\"node\",\"node\":\"mill\","
                  "\"blocked\":true,\"covers\":0,\"cost\":1}]}\n");
    assert_mentions(
        "pathshm watch $CACHE --since 1 --count 1",
        "{\"kind\":\"arc\",\"from\":\"mill\",\"to\":\"the \\\"inn\\\"\",\"weight\":null}");
    assert_refused("pathshm watch $CACHE --since 99", "--since");
}

END_TEST

/* Runs the worker while the cost of `node` keeps changing. */
static unsigned long replans_under_edits_of(pathshm_node node) {
    pathshm *cache;
    ASSERT_STATUS(pathshm_attach(getenv("CACHE"), PATHSHM_WRITE, &cache, NULL), PATHSHM_OK);
    pid_t editor = test_fork();
    if (editor == 0)
        for (uint16_t turn = 0;; turn++, usleep(100))
            pathshm_apply(cache, &(pathshm_edit){PATHSHM_SET_COST, 1 + turn % 200, node, 0, 0}, 1,
                          NULL);
    outcome run = shell("pathshm-worker $CACHE --turns 100 --rate 1000 --agents 4 --json --quiet");
    kill(editor, SIGKILL);
    pathshm_detach(cache);
    ASSERT_CONTAINS(run.out, "\"replans\":");
    return strtoul(strstr(run.out, "\"replans\":") + 10, NULL, 10);
}

START_TEST(only_agents_whose_way_was_touched_replan) {
    cache_from_rows("........................#.", "");
    ck_assert_uint_eq(replans_under_edits_of(25), 0);
    ck_assert_uint_gt(replans_under_edits_of(12), 0);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, watch_prints_each_batch_and_starts_again_when_it_must);
    tcase_add_test(tests, watch_goes_back_to_a_version);
    tcase_add_test(tests, only_agents_whose_way_was_touched_replan);
}
