/* Movement rules, profiles, named views, arcs and fences, from the command line. */
#include "support/program.h"

#define COST(trip, cost) \
    assert_prints("pathshm query $CACHE --distance " trip, 0, "found, cost " cost "\n")
#define NO_WAY(trip) assert_prints("pathshm query $CACHE --distance " trip, 1, "unreachable\n")
#define LEVEL(size, body) "<map " size " tilewidth='16' tileheight='16'>" body "</map>"
#define TILES(properties, csv)                                                                    \
    "<tileset firstgid='1'><tile id='1'><properties>" properties "</properties></tile></tileset>" \
    "<layer name='ground'><data encoding='csv'>" csv "</data></layer>"

START_TEST(rules_shape_the_moves) {
    cache_from_rows(".#/#.", "--corners squeeze --diagonal 1.5");
    COST("0,0 1,1", "1.5");
    assert_mentions("pathshm stat $CACHE", "corners squeeze, diagonal 1.5\n");
    cache_from_rows("../../..", "--hex even-r");
    COST("0,0 1,1", "1");
    assert_prints("pathshm render $CACHE", 0, " . . \n. .  \n . . \n");
    assert_mentions("pathshm stat $CACHE --json", "\"hex\":\"even-r\"");
    assert_prints("pathshm render $CACHE - | head -c 4 | tail -c 3", 0, "PNG");
}

START_TEST(profiles_have_their_own_costs) {
    cache_from_text("1551\n1111\n",
                    "--costs --moves 4 --profile boat:5=1,*=wall --profile ox:size=2");
    COST("1,0 2,0 --profile boat", "1");
    COST("0,0 2,0 --profile ox", "10");
    assert_prints("pathshm render $CACHE --profile boat", 0, "-..-\n----\n");
    assert_mentions("pathshm node $CACHE 0,0 --profile boat", "0,0 closed to the profile");
    assert_mentions("pathshm stat $CACHE", "boat:size=1,5=1,*=wall\n  profile   ox:size=2\n");
    assert_refused("pathshm query $CACHE --batch --profile eel </dev/null", "eel");
    assert_refused("pathshm build $CACHE-2 map --costs --profile boat:5=wet", "wet");
}

START_TEST(a_named_view_is_seen_only_by_its_name) {
    cache_from_rows("...", "");
    assert_prints("pathshm view create $CACHE red blue && pathshm view list $CACHE --json", 0,
                  "[\"blue\",\"red\"]\n");
    assert_mentions("pathshm block $CACHE 1,0 --view red", "version");
    NO_WAY("0,0 2,0 --view red");
    COST("0,0 2,0 --view blue", "2");
    assert_prints("pathshm blocks $CACHE; pathshm blocks $CACHE --view red", 0,
                  "1,0 blocked, cost 1\n");
    assert_prints("pathshm render $CACHE --view red", 0, ".X.\n");
    assert_prints("pathshm view destroy $CACHE red && pathshm view list $CACHE", 0, "blue\n");
    assert_refused("pathshm block $CACHE 1,0 --view red", "red");
    assert_refused("pathshm view create $CACHE", "usage");
    assert_refused("pathshm view create $CACHE green blue", "\"blue\" already");
    assert_refused("pathshm view create $CACHE green 'a b'", "can't name a view");
    assert_refused("pathshm view destroy $CACHE blue green", "no view named \"green\"");
    assert_prints("pathshm view list $CACHE", 0, "blue\n");
}

START_TEST(arcs_close_and_come_back) {
    cache_from_text("from,to,weight\na,b,1\nb,c,1\na,c,5\n", "--one-way");
    const char *hash = "pathshm stat $CACHE | grep state";
    shell("%s >before", hash);
    assert_prints("pathshm arc $CACHE a b closed --one-way; pathshm arc $CACHE a c 3 >/dev/null", 0,
                  "version 1\n");
    COST("a b", "4");
    COST("b a", "1");
    assert_prints("pathshm blocks $CACHE --arcs | sort", 0,
                  "a to b, closed\na to c, weight 3\nc to a, weight 3\n");
    assert_mentions("pathshm node $CACHE a --json", "{\"to\":\"b\",\"weight\":null}");
    assert_refused("pathshm arc $CACHE a b built --if-version 1", "version");
    assert_refused("pathshm arc $CACHE a b shut", "\"shut\"");
    ck_assert_int_ne(shell("%s | cmp -s - before", hash).status, 0);
    shell("pathshm arc $CACHE a b built --if-version $(pathshm stat $CACHE --prometheus | sed -n "
          "'s/^pathshm_version.* //p');"
          " pathshm arc $CACHE a c built");
    ck_assert_int_eq(shell("%s | cmp -s - before", hash).status, 0);
}

START_TEST(a_fence_closes_the_diagonals_that_touch_it) {
    cache_from_text(LEVEL("width='2' height='3'",
                          "<objectgroup name='walls'><object x='17' y='1'>"
                          "<polyline points='0,0 0,30'/></object></objectgroup>"),
                    "--fences");
    COST("0,0 1,0", "5");
    assert_mentions("pathshm node $CACHE 0,1 --json", "\"fenced\":[");
    assert_prints("pathshm render $CACHE", 0, "||\n||\n..\n");
    assert_mentions("pathshm stat $CACHE", "origin 0,0, tiles of 16x16\n");
    shell("pathshm arc $CACHE 0,0 1,0 open");
    COST("0,0 1,0", "1");
    assert_mentions("pathshm blocks $CACHE --arcs", "0,0, no step to 1,1\n");
}

START_TEST(a_fence_parts_hexagons) {
    cache_from_text(LEVEL("orientation='hexagonal' hexsidelength='8' width='2' height='2'",
                          "<objectgroup name='walls'><object y='14'><polyline points='0,0 "
                          "40,0'/></object></objectgroup>"),
                    "--fences");
    NO_WAY("1,0 0,1");
    COST("0,1 1,1", "1");
}

START_TEST(tiles_may_be_crossed_one_way) {
    cache_from_text(
        LEVEL("width='2' height='2'", TILES("<property name='stop_up' value='true'/>", "1,1,2,2")),
        "--side-property 'stop_*'");
    NO_WAY("0,0 1,1");
    COST("1,1 0,0", "1.41422");
    cache_from_text(LEVEL("width='3' height='1'", TILES("<property name='in' value='left, right'/>"
                                                        "<property name='out' value='east'/>",
                                                        "1,2,1")),
                    "--enter-property in --exit-property out");
    COST("0,0 2,0", "2");
    COST("2,0 1,0", "1");
    NO_WAY("1,0 0,0");
}

START_TEST(a_build_says_what_it_chose_and_what_it_dropped) {
    const char *name = cache_from_rows("...", "");
    const char *level =
        LEVEL("width='2' height='1'", "<objectgroup name='Wall'/><objectgroup name='Collisions'/>");
    test_file("level", level, strlen(level));
    outcome built = shell(
        "pathshm block %s 0,0 2,0 && pathshm build $CACHE level --replace --keep-edits", name);
    ASSERT_CONTAINS(built.out, "; walls from \"Collisions\"\n1 edit dropped:\n  ");
    ASSERT_CONTAINS(built.err, "pathshm: warning: level: taken for art, not walls: \"Wall\"");
    assert_prints("pathshm blocks $CACHE", 0, "0,0 blocked, cost 1\n");
}

START_TEST(a_unit_can_ask_about_its_surroundings) {
    cache_from_rows(".....#.", "");
    assert_prints("pathshm flood $CACHE 0,0 4,0 --max-cost 1 | sort", 0,
                  "0,0 0 0,0\n1,0 1 0,0\n3,0 1 4,0\n4,0 0 4,0\n");
    assert_prints(
        "for s in $(seq 20); do pathshm random $CACHE 0,0 --max-cost 1 --seed $s; done | sort -u",
        0, "found, node 0,0, cost 0\nfound, node 1,0, cost 1\n");
    assert_prints("pathshm would-cut $CACHE 0,0 1,0 6,0 4,0 --block 2,0", 1,
                  "cut, index 3, node 4,0\n");
    assert_prints("pathshm would-cut $CACHE 0,0 1,0 --block 2,0", 0, "clear\n");
    assert_prints("pathshm would-cut $CACHE 0,0 4,0 --edit 'arc 1,0 2,0 closed'", 1,
                  "cut, index 1, node 4,0\n");
    assert_prints("pathshm would-cut $CACHE 0,0 4,0 --edit 'cover 1,0' --range 2", 0, "clear\n");
    assert_refused("pathshm would-cut $CACHE 0,0 4,0 --edit 'burn 1,0'", "not \"burn\"");
    COST("0,0 6,0 --range 2", "4");
    NO_WAY("0,0 6,0 --range 2 --need-sight");
    assert_refused("pathshm query $CACHE 0,0 4,0 --need-sight", "needs --range");
    COST("0,0 4,0 --view-block 0,0:1,0 --leave-blocked-area --repeatable", "4");
    assert_prints("pathshm sight $CACHE 0,0 3,0 --view-block 2,0:3,0 --see-blocked-goal", 0,
                  "clear\n");
}

START_TEST(arcs_and_steps_may_start_closed) {
    shell("printf 'from,to,oneway\\nb,a,yes\\n' >arcs; echo 0,0,1,0 >steps; echo 2,1 >ids; echo "
          "a,z >bad");
    cache_from_text("from,to\na,b\n", "--closed arcs");
    NO_WAY("b a");
    COST("a b", "1");
    assert_refused("pathshm build $CACHE-2 map --closed bad",
                   "bad, line 1: there is no node \"z\"");
    cache_from_text("p sp 2 2\na 1 2 5\na 2 1 5\n", "--closed ids");
    NO_WAY("1 2");
    cache_from_rows("../..", "--moves 4 --closed steps");
    COST("1,0 0,0", "3");
}

/* A river with a ford, which the red team's boom closes. */
#define RIVER "--costs --hex odd-q --one-way --profile foot:5=wall --profile boat:5=1,3=1,*=wall"

static void assert_river_as_edited(void) {
    COST("0,1 4,1 --profile foot", "7");
    COST("4,1 0,1 --profile foot", "6");
    NO_WAY("0,1 4,1 --profile foot --view red");
    COST("2,0 2,2 --profile boat", "2");
    NO_WAY("2,0 2,2 --profile boat --view red");
    COST("2,0 2,2 --profile boat --view red --view-unblock 2,1", "2");
}

START_TEST(every_kind_of_edit_outlasts_saving_and_a_new_map) {
    cache_from_text("11511\n11311\n11511\n", RIVER);
    assert_mentions("pathshm view create $CACHE red && pathshm block $CACHE 2,1 --view red && "
                    "pathshm edit $CACHE 'arc 0,1 1,1 closed --one-way' 'block 1,0' 'cover 4,2'",
                    "version");
    assert_river_as_edited();
    assert_prints("pathshm render $CACHE --profile foot --from 4,1 --to 0,1 | tr -cd '*'", 0,
                  "***");
    assert_prints("pathshm stat $CACHE | grep state >before; pathshm save $CACHE saved && "
                  "pathshm build $CACHE saved --replace >/dev/null && pathshm check $CACHE "
                  ">/dev/null && pathshm stat $CACHE | grep state | cmp - before",
                  0, "");
    assert_river_as_edited();
    assert_mentions("printf '115111\\n113111\\n115101\\n' >new; "
                    "pathshm build $CACHE new --replace --keep-edits " RIVER,
                    "1 edit dropped:\n  4,2 (1 cover) is a wall on the new map\n");
    assert_river_as_edited();
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_kind_of_edit_outlasts_saving_and_a_new_map);
    tcase_add_test(tests, arcs_and_steps_may_start_closed);
    tcase_add_test(tests, a_unit_can_ask_about_its_surroundings);
    tcase_add_test(tests, rules_shape_the_moves);
    tcase_add_test(tests, profiles_have_their_own_costs);
    tcase_add_test(tests, a_named_view_is_seen_only_by_its_name);
    tcase_add_test(tests, arcs_close_and_come_back);
    tcase_add_test(tests, a_fence_closes_the_diagonals_that_touch_it);
    tcase_add_test(tests, a_fence_parts_hexagons);
    tcase_add_test(tests, tiles_may_be_crossed_one_way);
    tcase_add_test(tests, a_build_says_what_it_chose_and_what_it_dropped);
}
