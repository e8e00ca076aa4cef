/* pathshm-bench notices wrong answers. */
#include "bench/inputs.h"

static const char *const lies[] = {"cost", "leap", "unreachable", "edits"};

#define LIES ((int)(sizeof lies / sizeof *lies))

static void assert_noticed(outcome run, const char *cause) {
    ck_assert_msg(run.status == 2, "status %d: %s%s", run.status, run.out, run.err);
    ASSERT_CONTAINS(run.out, "\"wrong\":");
    ck_assert_ptr_null(strstr(run.out, "\"wrong\":0"));
    ASSERT_CONTAINS(run.err, cause);
}

START_TEST(every_command_notices_every_lie) {
    write_inputs();
    assert_noticed(shell("ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LIE=%s "
                         "LD_PRELOAD=$PATHSHM_BIN/../tests/bench/liar.so pathshm-bench %s --json",
                         lies[_i % LIES], quick_commands[_i / LIES]),
                   "pathshm-bench: wrong: ");
}

END_TEST

START_TEST(a_scenario_that_disagrees_is_reported) {
    write_inputs();
    write_text("hall.scen", "version 1\n0 hall.map 5 3 0 1 4 1 5.5\n");
    assert_noticed(shell("pathshm-bench scen hall.map hall.scen --json"),
                   "from 0,1 to 4,1, pathshm_distance gave a cost of 6; expected a cost of 5.5");
}

END_TEST

void add_tests(TCase *tests) {
    /* The last pair is left out, since bstar makes no edits. */
    tcase_add_loop_test(tests, every_command_notices_every_lie, 0, QUICK_COMMANDS * LIES - 1);
    tcase_add_test(tests, a_scenario_that_disagrees_is_reported);
}
