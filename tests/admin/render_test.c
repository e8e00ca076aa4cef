/* Pictures, in the terminal and as PNG files. */
#include "support/program.h"

#include <png.h>

#define RENDER "pathshm render $CACHE "

enum {
    GROUND = 0xf6f3ea,
    WALL = 0x353b48,
    BLOCKED = 0xd93636,
    EXACT_ROUTE = 0x1565e0,
    BSTAR_ROUTE = 0xf0621d,
    START = 0x15a04a,
    GOAL = 0xd6219c
};

static png_image picture;
static uint8_t pixels[200 * 200 * 3];

static void render(const char *options, uint32_t width, uint32_t height) {
    outcome drawn = shell(RENDER "out.png %s", options);
    ck_assert_msg(drawn.status == 0, "%s", drawn.err);
    picture = (png_image){.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&picture, test_path("out.png")));
    ck_assert_uint_eq(picture.width, width);
    ck_assert_uint_eq(picture.height, height);
    picture.format = PNG_FORMAT_RGB;
    ck_assert(png_image_finish_read(&picture, NULL, pixels, 0, NULL));
}

static uint32_t pixel(uint32_t x, uint32_t y) {
    const uint8_t *at = pixels + 3 * (y * picture.width + x);
    return at[0] << 16 | at[1] << 8 | at[2];
}

START_TEST(the_terminal_shows_states_and_paths) {
    cache_from_rows("...../.###./.....", "");
    assert_prints(RENDER "--from 0,1 --to 4,0", 0, "****G\nS###.\n.....\nfound, cost 5\n");
    assert_prints(RENDER "--from 0,1 --to 4,0 --shape turns --crop 1,0:4,1 --y-up", 0,
                  "###.\n***G\nfound, cost 5\n");
    assert_prints(RENDER "--from 0,0 --to 2,1", 0, "S....\n.#G#.\n.....\ngoal_blocked\n");
    assert_prints(RENDER "--view-block 0,0 --view-cover 1,0 --avoid 2,0 --view-cost 7@3,0 "
                         "--view-cost 10@4,0 --crop 0,0:4,0",
                  0, "XCA7+\n");
    assert_prints(RENDER "--regions | head -1", 0, "aaaaa\n");
    assert_prints("pathshm block $CACHE 0,0 >version; " RENDER "| head -1", 0, "X~~~~\n");
}

END_TEST

START_TEST(a_png_shows_a_grid) {
    cache_from_rows("...../.###./.....", "");
    render("--size 100 --from 0,0 --to 4,0 --view-block 0,2", 100, 60);
    ck_assert_uint_eq(pixel(10, 10), START);
    ck_assert_uint_eq(pixel(50, 10), EXACT_ROUTE);
    ck_assert_uint_eq(pixel(90, 10), GOAL);
    ck_assert_uint_eq(pixel(50, 30), WALL);
    ck_assert_uint_eq(pixel(10, 50), BLOCKED);
    ck_assert_uint_eq(pixel(50, 50), GROUND);
    render("--size 100 --regions --crop 2,0:4,2", 99, 99);
    ck_assert_uint_ne(pixel(50, 10), GROUND);
    assert_prints(RENDER "- --from 0,0 --to 4,0 | head -c 4 | tail -c 3", 0, "PNG");
}

END_TEST

START_TEST(bstar_has_its_own_colour) {
    cache_from_rows("...../.###./.....", "");
    render("--size 100 --from 0,0 --to 4,0 --mode bstar", 100, 60);
    ck_assert_uint_eq(pixel(50, 10), BSTAR_ROUTE);
    assert_mentions(RENDER "--from 0,0 --to 4,0 --compare", "exact: found, cost 4\nbstar: found");
}

END_TEST

START_TEST(a_graph_needs_coordinates) {
    static const char graph[] = "p sp 3 2\na 1 2 1\na 2 3 1\n";
    cache_from_text(graph, "");
    assert_refused(RENDER "none.png", "--coords");
    assert_prints("test -e none.png", 1, "");
    static const char places[] = "p aux sp co 3\nv 1 -8 0\nv 2 8 0\nv 3 8 8\n";
    test_file("places", places, sizeof places - 1);
    cache_from_text(graph, "--coords places");
    render("--size 200 --from 1 --to 2 --view-block 3", 200, 120);
    ck_assert_uint_eq(pixel(20, 20), START);
    ck_assert_uint_eq(pixel(100, 20), EXACT_ROUTE);
    ck_assert_uint_eq(pixel(180, 100), BLOCKED);
    ck_assert_uint_eq(pixel(100, 100), GROUND);
    assert_prints(RENDER "--from 1 --to 2 | tr -s ' *' | uniq", 0, "S*G\n .\n o\nfound, cost 1\n");
}

END_TEST

START_TEST(a_failed_write_leaves_the_old_file) {
    cache_from_rows("...../.###./.....", "");
    assert_refused("mkdir kept; echo old >kept/map.png; ulimit -f 1; " RENDER "kept/map.png",
                   "kept/map.png");
    assert_prints("cat kept/*", 0, "old\n");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_terminal_shows_states_and_paths);
    tcase_add_test(tests, a_png_shows_a_grid);
    tcase_add_test(tests, bstar_has_its_own_colour);
    tcase_add_test(tests, a_graph_needs_coordinates);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file);
}
