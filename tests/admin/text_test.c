/* Names stay text in a terminal, in JSON and in metrics. */
#include "support/program.h"

#include <pathshm_live.h>
#include <time.h>

START_TEST(controls_in_names_are_escaped) {
    cache_from_text("from,to\na,x\xc2\x9b\xe2\x80\x8fy\x7f\n", "");
    assert_prints("pathshm flood $CACHE a | tail -1", 0, "\"x\\u009B\\u200Fy\\u007F\" 1 a\n");
    assert_mentions("pathshm flood $CACHE a --json", "\"x\\u009B\\u200Fy\\u007F\"");
    assert_mentions("pathshm flood $CACHE a | cut -d' ' -f1 | pathshm node $CACHE -",
                    "\\u007F\" open");
    assert_refused("pathshm node $CACHE 'q\xc2\x9b\xe2\x80\x8e\x9bz'", "q???z");
    assert_refused("pathshm 'q\xc2\x9bz'", "q?z");
}

START_TEST(a_name_may_be_typed_in_any_form) {
    cache_from_text("from,to\na,cafe\u0301\u00a0bar\n", "");
    assert_prints("pathshm query $CACHE a ' caf\u00e9\u00a0bar' --distance", 0, "found, cost 1\n");
    assert_refused("pathshm query $CACHE a 'cafe bar'", "cafe bar");
}

START_TEST(metrics_have_escaped_labels_and_no_repeats) {
    cache_from_rows("..", "");
    assert_prints("pathshm stat $CACHE $CACHE 'a\"\\\t' 'a\"\\\033' --prometheus >out 2>/dev/null;"
                  "sort out | uniq -d; grep '^pathshm_up.* 0$' out",
                  0, "pathshm_up{cache=\"a\\\"\\\\?\"} 0\n");
}

START_TEST(a_killed_writer_leaves_nothing) {
    cache_from_rows("..", "");
    assert_prints(
        "mkdir files; touch files/m.prom.pathshm-tmp; for i in 1 2 3 4 5; do"
        " timeout 0.03 pathshm stat $CACHE --prometheus --interval 0.001 --output files/m.prom;"
        "done; pathshm stat $CACHE --output files/m.prom; ls -A files",
        0, "m.prom\n");
}

START_TEST(stat_shows_a_relay_until_it_falls_silent) {
    pathshm *cache;
    ck_assert_int_eq(pathshm_attach(cache_from_rows("..", ""), PATHSHM_WRITE, &cache, NULL),
                     PATHSHM_OK);
    pathshm_relay_report report = {
        .state = PATHSHM_RELAY_FOLLOWING, .reported_us = time(NULL) * 1000000ull, .lag_us = 2500};
    ck_assert_int_eq(pathshm_follow(cache, "town \"edits\""), PATHSHM_OK);
    ck_assert_int_eq(pathshm_set_relay_report(cache, &report), PATHSHM_OK);
    assert_mentions("pathshm stat $CACHE --prometheus", "state=\"following\"} 1\n");
    assert_mentions("pathshm stat $CACHE --prometheus | grep ^pathshm_relay_lag", "} 0.002500\n");
    assert_mentions("pathshm stat $CACHE --json", "\"follows\":\"town \\\"edits\\\"\"}");
    report.reported_us -= 60000000;
    ck_assert_int_eq(pathshm_set_relay_report(cache, &report), PATHSHM_OK);
    assert_mentions("pathshm stat $CACHE", "but no relay is running");
    pathshm_detach(cache);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, controls_in_names_are_escaped);
    tcase_add_test(tests, a_name_may_be_typed_in_any_form);
    tcase_add_test(tests, metrics_have_escaped_labels_and_no_repeats);
    tcase_add_test(tests, a_killed_writer_leaves_nothing);
    tcase_add_test(tests, stat_shows_a_relay_until_it_falls_silent);
}
