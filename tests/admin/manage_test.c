/* The commands that make, describe, save and remove whole caches. */
#include "support/program.h"

START_TEST(build_says_what_it_understood) {
    new_cache();
    assert_mentions("pathshm build $CACHE \"$ROOT/docs/examples/town.txt\"",
                    ": text, 40x14 grid, 8 moves, ");
    assert_mentions("printf '1,0,5,7\\n1,0,1,1\\n' | pathshm build $CACHE - --replace --format csv "
                    "--walls 0 --doors 7 --costs --moves 4 --threads 1 --queue-size 64",
                    ": csv, 4x2 grid, 4 moves, 5 open nodes, 1 door, 2 islands, ");
    assert_mentions("pathshm node $CACHE 2,0", "2,0 open, cost 5");
    assert_mentions("pathshm stat $CACHE --json", "\"queue_size\":64,");
}

END_TEST

START_TEST(build_takes_coordinates_and_links) {
    assert_prints("printf 'p aux sp co 2\\nv 1 0 0\\nv 2 30 40\\n' >places;"
                  "printf 'from,to,weight\\n\"0,0\",\"2,0\",5\\n' >links",
                  0, "");
    cache_from_text("p sp 2 1\na 1 2 50\n", "--coords places");
    assert_mentions("pathshm node $CACHE 2", ", x 30, y 40");
    assert_mentions("pathshm stat $CACHE", "directed graph with coordinates, 2 open nodes, 1 arc,");
    cache_from_rows(".#.", "--links links");
    assert_prints("pathshm query $CACHE 0,0 2,0 --distance", 0, "found, cost 5\n");
}

END_TEST

START_TEST(build_picks_tiled_layers_and_properties) {
    static const char tiled[] =
        "<map orientation='orthogonal' width='3' height='1' tilewidth='8' tileheight='8'>"
        "<tileset firstgid='1' tilecount='3'>"
        "<tile id='0'><properties><property name='solid' type='bool' "
        "value='true'/></properties></tile>"
        "<tile id='1'><properties><property name='gate' type='bool' "
        "value='true'/></properties></tile>"
        "<tile id='2'><properties><property name='mud' type='int' value='6'/></properties></tile>"
        "</tileset>"
        "<layer name='a' width='3' height='1'><data encoding='csv'>0,1,0</data></layer>"
        "<layer name='b' width='3' height='1'><data encoding='csv'>2,0,0</data></layer>"
        "<layer name='c' width='3' height='1'><data encoding='csv'>0,0,3</data></layer></map>";
    cache_from_text(tiled, "--wall-layers a --door-layers c");
    assert_prints("pathshm render $CACHE", 0, ".#X\n");
    cache_from_text(tiled, "--wall-property solid --door-property gate --cost-property mud");
    assert_prints("pathshm render $CACHE", 0, "X#6\n");
}

END_TEST

START_TEST(build_sets_permissions) {
    cache_from_rows("..#", "");
    assert_prints("stat -c %a /dev/shm/pathshm*$CACHE", 0, "600\n");
    cache_from_rows("..#", "--perm 640 --group $(id -g)");
    assert_prints("stat -c %a /dev/shm/pathshm*$CACHE", 0, "640\n");
}

END_TEST

START_TEST(a_saved_cache_comes_back_with_its_edits) {
    cache_from_rows("..../...#", "");
    assert_prints("pathshm block $CACHE 1,0 >version && pathshm save $CACHE saved", 0, "");
    assert_refused("pathshm build $CACHE-2 saved --walls x", "--walls does not apply");
    assert_mentions("pathshm build $CACHE-2 saved", ": saved cache, 4x2 grid");
    assert_prints("pathshm blocks $CACHE-2", 0, "1,0 blocked, cost 1\n");
    assert_mentions("pathshm check $CACHE-2", "sound: ");
    assert_mentions("pathshm check $CACHE-2 --fix --json", "{\"sound\":true,");
    assert_refused("pathshm save $CACHE absent/saved", "absent/saved");
}

END_TEST

START_TEST(list_and_destroy_cope_with_a_damaged_cache) {
    cache_from_rows("..#", "");
    assert_mentions("pathshm list | grep $CACHE", " 3x1 grid, 8 moves, 2 open nodes, 1 island, ");
    assert_mentions("pathshm list --json | tr '}' '\\n' | grep $CACHE", "\"grid\",\"nodes\":2,");
    assert_mentions("truncate -s 10 /dev/shm/pathshm*$CACHE;"
                    "pathshm list --json | tr '}' '\\n' | grep $CACHE",
                    "\"error\":");
    assert_refused("pathshm check $CACHE", "test-");
    assert_refused("pathshm destroy $CACHE-absent $CACHE", "-absent");
    assert_prints("pathshm list | grep $CACHE", 1, "");
}

END_TEST

START_TEST(stat_has_three_forms) {
    cache_from_rows("..../...#", "");
    assert_mentions("pathshm stat $CACHE --json", "\"nodes\":7,");
    assert_mentions("pathshm block $CACHE 0,0; pathshm stat $CACHE", "repaired to 0, 1 pending");
    assert_mentions("pathshm stat $CACHE --json", "\"stale_regions\":1,\"repairer_alive\":false,");
    assert_mentions("PATHSHM_KERNEL=portable pathshm stat $CACHE --json",
                    "\"kernel\":\"portable\"");
    assert_prints("pathshm stat $CACHE --json --interval 0.001 --count 3 | wc -l", 0, "3\n");
    assert_refused("pathshm stat $CACHE $CACHE-x --prometheus --output out.prom", "-x");
    assert_prints(
        "grep -E 'pathshm_(up|queue_laps)' out.prom | grep -v HELP | sed s/$CACHE/c/", 0,
        "# TYPE pathshm_up gauge\npathshm_up{cache=\"c\"} 1\npathshm_up{cache=\"c-x\"} 0\n"
        "# TYPE pathshm_queue_laps_total counter\n"
        "pathshm_queue_laps_total{cache=\"c\"} 0\n");
}

END_TEST

START_TEST(watch_follows_a_live_cache_until_it_is_gone) {
    cache_from_rows("..../...#", "");
    companion watcher = start_companion("pathshm stat $CACHE --json --watch --interval 0.02");
    ck_assert_ptr_nonnull(strstr(companion_line(&watcher), "\"version\":0,"));
    assert_mentions("pathshm block $CACHE 0,0", "version 1");
    while (!strstr(companion_line(&watcher), "\"version\":1,"))
        continue;
    assert_prints("pathshm destroy $CACHE", 0, "");
    while (!strstr(companion_line(&watcher), "pathshm: "))
        continue;
    ck_assert_int_eq(end_companion(&watcher, 0), 2);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, build_says_what_it_understood);
    tcase_add_test(tests, build_takes_coordinates_and_links);
    tcase_add_test(tests, build_picks_tiled_layers_and_properties);
    tcase_add_test(tests, build_sets_permissions);
    tcase_add_test(tests, a_saved_cache_comes_back_with_its_edits);
    tcase_add_test(tests, list_and_destroy_cope_with_a_damaged_cache);
    tcase_add_test(tests, stat_has_three_forms);
    tcase_add_test(tests, watch_follows_a_live_cache_until_it_is_gone);
}
