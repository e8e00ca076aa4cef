/* The worked example of a strategy game. */
#include "support/program.h"

static unsigned long figure(const char *report, const char *name) {
    ASSERT_CONTAINS(report, name);
    return strtoul(strstr(report, name) + strlen(name), NULL, 10);
}

START_TEST(every_kind_of_unit_arrives_and_keeps_to_its_own_ground_and_gates) {
    static const char *const seen[] = {
        "infantry arrivals: ", "tank arrivals: ", "boat arrivals: ", "own gates: ",
        "detours: ",           "replans: ",       "buildings: ",     "a tick: "};
    outcome run = shell("pathshm-strategy 400 10 1000000");
    ck_assert_msg(run.status == 0, "%s", run.err);
    for (size_t i = 0; i < sizeof seen / sizeof *seen; i++)
        ck_assert_msg(figure(run.out, seen[i]) > 0, "%s0 in\n%s", seen[i], run.out);
    ck_assert_uint_eq(figure(run.out, "trespasses: "), 0);
    assert_refused("pathshm-strategy 0", "usage");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_kind_of_unit_arrives_and_keeps_to_its_own_ground_and_gates);
}
