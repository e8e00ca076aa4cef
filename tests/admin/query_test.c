/* The commands that ask for paths. The library's own tests judge the paths; these check that each
 * option reaches it, and how answers are written. */
#include "support/program.h"

#define QUERY "pathshm query $CACHE "

START_TEST(a_query_answers_in_text_or_json) {
    cache_from_rows("..../###.", "");
    assert_prints(QUERY "0,0 2,0", 0, "found, cost 2, source line\n0,0 1,0 2,0\n");
    assert_prints(QUERY "0,0 1,0 --json", 0,
                  "{\"status\":\"found\",\"cost\":1,\"source\":\"line\",\"path\":[[0,0],[1,0]]}\n");
    assert_prints(QUERY "0,0 3,1 --distance --json", 0, "{\"status\":\"found\",\"cost\":4}\n");
    assert_prints(QUERY "0,0 3,1 --next", 0, "found, next 1,0\n");
    assert_prints(QUERY "0,0 3,1 --reachable", 0, "found\n");
}

END_TEST

START_TEST(no_path_is_status_1_and_a_partial_one_is_0) {
    cache_from_rows("..#.", "");
    assert_prints(QUERY "0,0 3,0", 1, "unreachable\n");
    assert_prints(QUERY "2,0 2,0 --json", 1, "{\"status\":\"start_blocked\"}\n");
    assert_prints(QUERY "0,0 2,0 --distance", 1, "goal_blocked\n");
    assert_prints(QUERY "0,0 3,0 --partial --distance", 0, "partial, cost 1\n");
    assert_prints(QUERY "0,0 3,0 --range 2 --distance", 0, "found, cost 1\n");
    assert_prints(QUERY "0,0 1,0 --view-block 0,0 --next", 1, "start_blocked\n");
    assert_prints(QUERY "0,0 1,0 --view-block 0,0 --leave-blocked-start --next", 0,
                  "found, next 1,0\n");
}

END_TEST

START_TEST(limits_have_outcomes_of_their_own) {
    cache_from_rows("..#../..#../.....", "--region-size 4");
    assert_prints(QUERY "0,0 3,0 --max-cost 4", 1, "over_limit\n");
    assert_prints(QUERY "0,0 3,0 --max-cost 4 --reachable", 1, "over_limit\n");
    assert_prints(QUERY "0,0 3,0 --mode bstar --budget 1", 1, "over_budget\n");
    assert_mentions(QUERY "0,0 3,0 --mode bstar --budget 999", "source bstar, expanded ");
}

END_TEST

START_TEST(views_and_avoided_nodes_are_private) {
    cache_from_rows(".../.#./...", "--open-walls --moves 4");
    assert_prints(QUERY "0,0 2,0 --distance --avoid 1,0", 0, "found, cost 6\n");
    assert_prints(QUERY "0,0 2,0 --distance --avoid 1,0 --avoid 2,2:0,2", 1, "unreachable\n");
    assert_prints(QUERY "0,0 2,0 --distance --view-cover 1,0 --view-unblock 1,1", 0,
                  "found, cost 4\n");
    assert_prints(QUERY "0,0 2,0 --distance --view-cost 3@1,0", 0, "found, cost 4\n");
    assert_prints(QUERY "0,0 2,0 --distance", 0, "found, cost 2\n");
}

END_TEST

START_TEST(shapes_can_be_checked_as_held_paths) {
    cache_from_rows(".#./...", "");
    assert_prints(QUERY "0,0 2,1 --shape any-angle | tail -1", 0, "0,0 0,1 2,1\n");
    assert_prints(QUERY "0,0 2,0 --shape turns | tail -1 | tee held", 0, "0,0 0,1 2,1 2,0\n");
    assert_prints("pathshm check-path $CACHE --shape turns - <held", 0, "clear\n");
    assert_prints("pathshm check-path $CACHE --shape turns - --avoid 1,1 <held", 1,
                  "cut, index 2, node 2,1\n");
    assert_refused("pathshm check-path $CACHE -", "no nodes");
    assert_prints("pathshm sight $CACHE 0,1 2,1", 0, "clear\n");
    assert_prints("pathshm sight $CACHE 0,0 2,0 --json", 1, "{\"status\":\"cut\"}\n");
}

END_TEST

START_TEST(many_targets) {
    cache_from_rows("....#.", "");
    assert_mentions("pathshm nearest $CACHE 1,0 5,0 3,0 0,0", "found, target 0,0, cost 1,");
    assert_prints("pathshm nearest $CACHE 1,0 5,0", 1, "unreachable\n");
    assert_prints("pathshm distances $CACHE 0,0 3,0:5,0", 0, "3,0 3\n4,0 none\n5,0 none\n");
    assert_prints("echo 1,0 5,0 | pathshm distances $CACHE 0,0 - --json", 0,
                  "{\"status\":\"found\",\"nodes\":[{\"node\":[1,0],\"cost\":1},"
                  "{\"node\":[5,0],\"cost\":null}]}\n");
    assert_prints("pathshm flood $CACHE 0,0 --max-cost 2", 0, "0,0 0 0,0\n1,0 1 0,0\n2,0 2 1,0\n");
    assert_prints("pathshm flood $CACHE 4,0", 1, "start_blocked\n");
    assert_refused("pathshm distances $CACHE 0,0 1,0 9,0", "9,0");
}

END_TEST

START_TEST(numeric_ids_are_numbers_and_large_costs_keep_their_digits) {
    cache_from_text("p sp 3 2\na 1 2 3999999999\na 2 3 3999999998\n", "");
    assert_mentions(QUERY "1 3 --json", "\"cost\":7999999997,");
    assert_mentions(QUERY "1 3 --json", "\"path\":[1,2,3]}");
    assert_prints("pathshm flood $CACHE 2 --toward", 0, "2 0 2\n1 3999999999 2\n");
    cache_from_text("from,to,weight\n10,-20,0.1\n-20,300,0.2\n", "");
    assert_mentions(QUERY "10 300 --json", "\"cost\":0.3,");
    assert_mentions(QUERY "-20 300 --json", "\"path\":[-20,300]}");
    cache_from_text("from,to,weight\n10,007,1\n", "");
    assert_mentions(QUERY "10 007 --json", "\"path\":[\"10\",\"007\"]}");
}

END_TEST

START_TEST(names_go_in_and_come_out_as_typed) {
    cache_from_text("from,to,weight\nOld Gate,\"The \"\"Inn\"\"\",1\n"
                    "\"The \"\"Inn\"\"\",O'Caf\xc3\xa9\\1,2\n",
                    "");
    static const char *const spellings[] = {"\"Old Gate\" O'Caf\xc3\xa9\\1",
                                            "'Old Gate'  \"O'Caf\\u00e9\\\\1\"\r",
                                            "Old Gate\tO'Caf\xc3\xa9\\1"};
    companion batch = start_companion(QUERY "--batch");
    for (size_t i = 0; i < 3; i++) {
        const char *answer = companion_ask(&batch, spellings[i]);
        ASSERT_CONTAINS(answer, "[\"Old Gate\",\"The \\\"Inn\\\"\",\"O'Caf\xc3\xa9\\\\1\"]}\n");
    }
    ck_assert_int_eq(end_companion(&batch, 0), 0);
    assert_prints(QUERY "'Old Gate' 'The \"Inn\"' | tail -1 | pathshm check-path $CACHE -", 0,
                  "clear\n");
    assert_prints("echo Old Gate | pathshm block $CACHE - >version && pathshm blocks $CACHE", 0,
                  "\"Old Gate\" blocked, cost 1\n");
}

END_TEST

START_TEST(a_batch_answers_every_line_even_a_bad_one) {
    cache_from_rows("..#", "");
    assert_prints(
        "printf '\\n0,0\\n0,0 1,0 1,0\\n\"0,0 1,0\\n0,0 9,9\\n0,0 1,0\\0\\n\\377 1,0\\n0,0 2,0"
        "\\n0,0 1,0' | " QUERY "--batch | iconv -f utf8 -t utf8 | cut -d'\"' -f4 | xargs",
        0, "error error error error error error error goal_blocked found\n");
}

END_TEST

START_TEST(a_batch_and_its_options_follow_a_replaced_map) {
    cache_from_rows(".../.../..#", "--moves 4");
    companion batch = start_companion(QUERY "--batch --distance --avoid 1,0 --view-block 1,1");
    ck_assert_str_eq(companion_ask(&batch, "0,0 2,0"), "{\"status\":\"unreachable\"}\n");
    assert_mentions("printf '....#\\n.....\\n.....\\n' >wider;"
                    "pathshm build $CACHE wider --replace --moves 4",
                    "5x3 grid");
    ck_assert_str_eq(companion_ask(&batch, "0,0 2,0"), "{\"status\":\"found\",\"cost\":6}\n");
    ck_assert_int_eq(end_companion(&batch, 0), 0);
}

END_TEST

START_TEST(no_answer_mixes_two_maps) {
    cache_from_rows("..#/...", "");
    companion builder =
        start_companion("sh -c 'printf \"......#\\n.......\\n\" >wide; for i in $(seq 15); do "
                        "for m in wide map; do pathshm build $CACHE $m --replace >log || exit; "
                        "done; done; touch built'");
    assert_prints("until [ -e built ]; do yes 0,1 2,1 | head -500; done | " QUERY "--batch | uniq",
                  0,
                  "{\"status\":\"found\",\"cost\":2,\"source\":\"line\",\"path\":"
                  "[[0,1],[1,1],[2,1]]}\n");
    ck_assert_int_eq(end_companion(&builder, 0), 0);
}

END_TEST

/* The cost of the last of five rounds of trips across the town. */
static double last_round_cost(const char *options) {
    outcome sum = shell("for round in 1 2 3 4 5; do for y in $(seq 0 13); do"
                        "  echo 0,$y 33,10; echo 39,$y 5,2; done; done | " QUERY
                        "--batch --mode bstar --distance %s | tail -28 |"
                        "awk -F: '{ sum += $3 } END { print sum }'",
                        options);
    return strtod(sum.out, NULL);
}

START_TEST(bstar_learns_across_a_batch) {
    new_cache();
    assert_mentions("pathshm build $CACHE \"$ROOT/docs/examples/town.txt\"", "40x14");
    double learnt = last_round_cost("--learn 256"), fresh = last_round_cost("");
    ck_assert_double_gt(learnt, 0);
    ck_assert_double_lt(learnt, fresh);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_query_answers_in_text_or_json);
    tcase_add_test(tests, no_path_is_status_1_and_a_partial_one_is_0);
    tcase_add_test(tests, limits_have_outcomes_of_their_own);
    tcase_add_test(tests, views_and_avoided_nodes_are_private);
    tcase_add_test(tests, shapes_can_be_checked_as_held_paths);
    tcase_add_test(tests, many_targets);
    tcase_add_test(tests, numeric_ids_are_numbers_and_large_costs_keep_their_digits);
    tcase_add_test(tests, names_go_in_and_come_out_as_typed);
    tcase_add_test(tests, a_batch_answers_every_line_even_a_bad_one);
    tcase_add_test(tests, a_batch_and_its_options_follow_a_replaced_map);
    tcase_add_test(tests, no_answer_mixes_two_maps);
    tcase_add_test(tests, bstar_learns_across_a_batch);
}
