/* The tool's commands on a mesh, and locate on the other maps. From above, with a wall in the
 * middle:
 *
 *     z 0   0 1 2       Each square is 4 wide. 8 lies apart, at x 20.
 *           3 # 4
 *     z 12  5 6 7 */
#include "support/program.h"

#include <string.h>

#define ACROSS "pathshm query $CACHE 1,0,4 11,0,4"

static void build_yard(const char *options) {
    static const int squares[][2] = {{0, 0}, {4, 0}, {8, 0}, {0, 4}, {8, 4},
                                     {0, 8}, {4, 8}, {8, 8}, {20, 0}};
    char text[1024] = "";
    for (size_t i = 0; i < sizeof squares / sizeof *squares; i++) {
        int x = squares[i][0], z = squares[i][1];
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "v %d 0 %d\nv %d 0 %d\nv %d 0 %d\nv %d 0 %d\nf -4 -3 -2 -1\n", x, z, x + 4, z,
                 x + 4, z + 4, x, z + 4);
    }
    cache_from_text(text, options);
}

START_TEST(queries_go_by_position) {
    build_yard("");
    assert_prints(
        "pathshm query $CACHE 2,0,1 2,0.5,11 --json", 0,
        "{\"status\":\"found\",\"cost\":10,\"source\":\"line\",\"path\":[[2,0,1],[2,0,11]]}\n");
    assert_prints("pathshm query $CACHE 2,0,1 2,0,11 --shape crossings | tail -1", 0,
                  "2,0,1 2,0,4 2,0,8 2,0,11\n");
    assert_prints("pathshm query $CACHE 2,0,2 22,0,2", 1, "unreachable\n");
    assert_prints("pathshm query $CACHE 2,0,2 22,0,2 --partial | tail -1", 0, "2,0,2 12,0,2\n");
    assert_prints("pathshm query $CACHE 2,0,2 16,0,2", 1, "goal_blocked\n");
    assert_mentions("pathshm nearest $CACHE 2,0,6 10,0,6 2,0,11 22,0,2", "target 2,0,11, cost 5");
    assert_prints("pathshm sight $CACHE 2,0,6 10,0,6", 1,
                  "cut, at 4,0,6, fraction 0.25, normal -1,0,0\n");
    assert_prints("pathshm check-path $CACHE 2,0,2 2,0,6 10,0,6", 1, "cut, index 2, at 10,0,6\n");
    assert_prints("pathshm locate $CACHE 17,0,2", 0, "found, node 8, at 20,0,2, distance 3\n");
    assert_mentions("pathshm random $CACHE 22,0,2", "found, node 8, at 2");
    assert_mentions("pathshm node $CACHE 22,0,2", "area 0, vertices 20,0,0 24,0,0 24,0,4 20,0,4\n");
    assert_refused("pathshm query $CACHE 1,2 3,4", "write X,Y,Z");
    assert_refused("pathshm flood $CACHE 2,0,2", "for grids and graphs");
}

END_TEST

START_TEST(edits_go_by_shape) {
    build_yard("--profile slow:area0=3");
    assert_prints(ACROSS " --distance --profile slow", 0, "found, cost 30\n");
    assert_prints("pathshm block $CACHE 6,0,2 >version; " ACROSS " | tail -1", 0,
                  "1,0,4 4,0,8 8,0,8 11,0,4\n");
    assert_prints("pathshm cost $CACHE 2 circle:6,0,9,2.1 >version; " ACROSS " --avoid 6,0,10", 1,
                  "unreachable\n");
    assert_prints("pathshm cover $CACHE 11,-1,1:21,1,2 >version; pathshm blocks $CACHE", 0,
                  "1 blocked, cost 1\n2 1 cover, cost 1\n5 open, cost 2 (built 1)\n"
                  "6 open, cost 2 (built 1)\n7 open, cost 2 (built 1)\n8 1 cover, cost 1\n");
    assert_refused("pathshm block $CACHE 16,0,2", "no polygon is within reach");
    assert_refused("pathshm block $CACHE link:2,0,2", "no end of a link");
    assert_mentions("pathshm stat $CACHE", "polygons 9, portals 8, links 0");
    assert_mentions("pathshm stat $CACHE", "slow:size=1,area0=3\n");
    assert_mentions("pathshm render $CACHE", "XXX");
    assert_mentions("pathshm render $CACHE out.png && head -c 4 out.png", "PNG");
}

END_TEST

/* An L of three squares. The way round its corner is two lines of 3 by 4 eighths of a side. */
START_TEST(a_mesh_may_have_any_scale) {
    static const long eighths[] = {1, 1000, 100000, 50000000};
    const long eighth = eighths[_i], side = 8 * eighth;
    char text[512] = "", wanted[64];
    for (long corner = 0; corner < 9; corner++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "v %ld 0 %ld\n",
                 corner % 3 * side, corner / 3 * side);
    snprintf(text + strlen(text), sizeof text - strlen(text), "f 1 4 5 2\nf 2 5 6 3\nf 5 8 9 6\n");
    cache_from_text(text, "");
    snprintf(text, sizeof text, "pathshm query $CACHE %ld,0,%ld %ld,0,%ld --distance", 4 * eighth,
             5 * eighth, 11 * eighth, 12 * eighth);
    snprintf(wanted, sizeof wanted, "found, cost %ld\n", 10 * eighth);
    assert_prints(text, 0, wanted);
    assert_mentions("pathshm save $CACHE saved && pathshm build $CACHE saved --replace", "mesh");
    assert_prints(text, 0, wanted);
}

END_TEST

START_TEST(a_graph_keeps_its_heights) {
    shell("printf 'name,x,y,z\\ncellar,0,0,-4\\nhall,1,0,0\\nloft,0,0,4.5\\n' >places.csv");
    cache_from_text("from,to,weight\ncellar,hall,5\nhall,loft,5\n", "--coords places.csv");
    assert_prints("pathshm locate $CACHE 0,0,4 --json", 0,
                  "{\"status\":\"found\",\"node\":\"loft\",\"at\":[0,0,4.5],\"distance\":0.5}\n");
    assert_mentions("pathshm locate $CACHE 0,0,4 --view-block loft", "node hall");
    assert_prints("pathshm locate $CACHE 0,0,9 --reach 2", 1, "unreachable\n");
    assert_mentions("pathshm node $CACHE cellar", "z -4");
}

END_TEST

START_TEST(a_tiled_map_keeps_its_frame) {
    cache_from_text(
        "<map orientation=\"orthogonal\" width=\"2\" height=\"1\" tilewidth=\"32\" "
        "tileheight=\"16\" infinite=\"1\"><layer name=\"walls\"><data encoding=\"csv\">"
        "<chunk x=\"-16\" y=\"-32\" width=\"2\" height=\"1\">1,0</chunk></data></layer></map>",
        "--wall-layers walls");
    assert_mentions(
        "pathshm stat $CACHE --json",
        "\"frame\":{\"origin_x\":-16,\"origin_y\":-32,\"tile_width\":32,\"tile_height\":16}");
    assert_prints("pathshm locate $CACHE 0,0", 0, "found, node 1,0, distance 1\n");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, queries_go_by_position);
    tcase_add_test(tests, edits_go_by_shape);
    tcase_add_loop_test(tests, a_mesh_may_have_any_scale, 0, 4);
    tcase_add_test(tests, a_graph_keeps_its_heights);
    tcase_add_test(tests, a_tiled_map_keeps_its_frame);
}
