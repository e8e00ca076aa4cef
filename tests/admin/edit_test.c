/* The commands that edit, and those that read edits back. */
#include "support/program.h"

START_TEST(edits_are_independent_and_can_be_read_back) {
    cache_from_rows("..../...#", "");
    assert_prints("pathshm blocks $CACHE --json", 0, "[]\n");
    assert_mentions("pathshm block $CACHE 0,0 0,0", "version ");
    assert_mentions("pathshm cost $CACHE 9 0,0:1,0 --json", "{\"version\":");
    assert_mentions("pathshm cover $CACHE 3,0:2,1 2,1 && pathshm uncover $CACHE 2,0:3,0",
                    "version");
    assert_prints("pathshm blocks $CACHE", 0,
                  "0,0 blocked, cost 9 (built 1)\n1,0 open, cost 9 (built 1)\n"
                  "2,1 2 covers, cost 1\n");
    assert_mentions("pathshm node $CACHE 3,1 2,1 --json",
                    "[{\"node\":[3,1],\"open\":false,\"wall\":true},{\"node\":[2,1],\"open\":false,"
                    "\"wall\":false,\"blocked\":false,\"covers\":2,\"cost\":1,\"built_cost\":1,");
    assert_mentions("pathshm unblock $CACHE 0,0 && pathshm node $CACHE 0,0", "0,0 open, cost 9");
}

END_TEST

START_TEST(a_node_shows_its_arcs) {
    cache_from_text("p sp 3 2\na 1 2 5\na 2 3 7\n", "");
    assert_mentions("pathshm node $CACHE 1", "\n  to 2, weight 5\n");
    assert_mentions("pathshm node $CACHE 2 --json", ",\"arcs\":[{\"to\":3,\"weight\":7}]}]\n");
}

END_TEST

START_TEST(a_bad_batch_changes_nothing) {
    cache_from_rows("..../...#", "");
    assert_refused("pathshm block $CACHE 0,0 9,9", "9,9");
    assert_refused("pathshm block $CACHE 0,0:4,0", "4,0");
    assert_refused("printf '0,0 1,0\\n\\n2,x\\n' | pathshm block $CACHE -",
                   "standard input, line 3");
    assert_refused("printf '0,0\\0 1,0' | pathshm block $CACHE -", "NUL");
    assert_refused("pathshm unblock $CACHE 3,1", "--open-walls");
    assert_mentions("pathshm cover $CACHE 0,0", "version");
    assert_refused("pathshm uncover $CACHE 0,0 1,0", "1,0");
    assert_prints("pathshm blocks $CACHE", 0, "0,0 1 cover, cost 1\n");
}

END_TEST

START_TEST(a_huge_batch_comes_from_standard_input) {
    cache_from_rows("..../...#", "");
    assert_mentions("{ yes '0,0 1,0\r' | head -200000; printf 2,1; } | pathshm block $CACHE 3,0 -",
                    "version ");
    assert_prints("pathshm blocks $CACHE | cut -d' ' -f1 | xargs", 0, "0,0 1,0 3,0 2,1\n");
}

END_TEST

START_TEST(sync_needs_a_repairer_only_when_there_is_work) {
    cache_from_rows("..../...#", "");
    assert_prints("pathshm sync $CACHE", 0, "");
    assert_mentions("pathshm block $CACHE 1,0", "version 1");
    assert_prints("pathshm sync $CACHE 0", 0, "");
    assert_refused("pathshm sync $CACHE", "repair");
    assert_refused("pathshm sync $CACHE 1 --timeout 0.01", "pathshm: ");
}

END_TEST

START_TEST(edits_of_several_kinds_form_one_batch) {
    cache_from_rows("..../....", "--moves 4 --one-way");
    assert_refused("printf 'block 0,1\\narc 0,0 1,0 shut\\n' | pathshm edit $CACHE -",
                   "line 2: an arc is closed");
    assert_refused("pathshm edit $CACHE 'block 0,1' 'arc 0,0 3,1 closed'", "no step or link");
    assert_refused("pathshm edit $CACHE 'cost 0 1,1'", "from 1 to 255");
    assert_refused("pathshm edit $CACHE 'cover'", "no AREA");
    assert_refused("pathshm edit $CACHE 'arc 0,0 1,0 closed both'", "[--one-way]");
    assert_refused("pathshm edit $CACHE 'burn 0,0'", "not \"burn\"");
    assert_prints("pathshm blocks $CACHE; pathshm blocks $CACHE --arcs", 0, "");
    assert_mentions(
        "printf '# the siege\\r\\n\\r\\ncost 3 3,0:3,1\\r\\narc 0,0 1,0 closed --one-way' |"
        " pathshm edit $CACHE 'block 0,1' -",
        "version");
    assert_prints("pathshm blocks $CACHE; pathshm blocks $CACHE --arcs", 0,
                  "3,0 open, cost 3 (built 1)\n0,1 blocked, cost 1\n3,1 open, cost 3 (built 1)\n"
                  "0,0, no step to 1,0\n");
    assert_prints("pathshm watch $CACHE --since 0 --count 1 | grep -o '\"kind\"' | wc -l", 0,
                  "4\n");
}

/* The tool has attached, and knows the old map's width, while it waits for its input. */
START_TEST(an_edit_keeps_its_place_when_the_map_is_replaced_under_it) {
    static const char *const commands[][2] = {{"block", "1,1"}, {"edit", "block 1,1"}};
    cache_from_rows(".../...", "");
    outcome done = shell(
        "mkfifo in; pathshm %s $CACHE - <in >/dev/null & exec 3>in;"
        " until grep -q \"pathshm.$CACHE\" /proc/$!/maps; do sleep 0.01; done;"
        " printf '.....\\n.....\\n' >wide; pathshm build $CACHE wide --replace >/dev/null 3>&-;"
        " echo '%s' >&3; exec 3>&-; wait $! && pathshm blocks $CACHE",
        commands[_i][0], commands[_i][1]);
    ck_assert_str_eq(done.out, "1,1 blocked, cost 1\n");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, edits_of_several_kinds_form_one_batch);
    tcase_add_loop_test(tests, an_edit_keeps_its_place_when_the_map_is_replaced_under_it, 0, 2);
    tcase_add_test(tests, edits_are_independent_and_can_be_read_back);
    tcase_add_test(tests, a_node_shows_its_arcs);
    tcase_add_test(tests, a_bad_batch_changes_nothing);
    tcase_add_test(tests, a_huge_batch_comes_from_standard_input);
    tcase_add_test(tests, sync_needs_a_repairer_only_when_there_is_work);
}
