#include "formats/tiled/raster.h"
#include "support/test.h"

#include <math.h>

#define SIDE 24

static void paint(void *context, uint32_t x, uint32_t y) {
    ((uint8_t *)context)[y * SIDE + x] = 1;
}

/* With no corner cutting, four moves reach whatever eight do. */
static void flood(uint8_t *cells, int x, int y) {
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || cells[y * SIDE + x])
        return;
    cells[y * SIDE + x] = 2;
    for (int way = 0; way < 4; way++)
        flood(cells, x + (way == 0) - (way == 1), y + (way == 2) - (way == 3));
}

/* On a half-cell grid half of the time, so that lines pass through corners. */
static double random_height(rng *random, bool snapped) {
    return 4 + (snapped ? rng_below(random, 32) / 2.0 : rng_below(random, 16000) / 1000.0);
}

START_TEST(a_thin_wall_has_no_holes) {
    rng random = rng_seeded(1);
    for (int round = 0; round < 4000; round++) {
        uint8_t cells[SIDE * SIDE] = {0};
        raster target = {SIDE, SIDE, SLACK, paint, cells, 0, UINT64_MAX};
        double thickness = rng_below(&random, 50) / 100.0;
        point points[10];
        for (int i = 0; i < 5; i++) {
            points[i] = (point){i * SIDE / 4.0, random_height(&random, round & 2)};
            points[9 - i] = (point){points[i].x, points[i].y + thickness};
        }
        if (round & 1)
            raster_line(&target, points, 5);
        else
            ck_assert(raster_polygon(&target, points, 10));
        flood(cells, 0, 0);
        ck_assert_msg(cells[0] == 2 && cells[SIDE * SIDE - 1] == 0, "round %d", round);
    }
}

START_TEST(a_rotated_rectangle_takes_the_cells_under_it_and_no_others) {
    rng random = rng_seeded(2);
    for (int round = 0; round < 1000; round++) {
        uint8_t cells[SIDE * SIDE] = {0};
        raster target = {SIDE, SIDE, SLACK, paint, cells, 0, UINT64_MAX};
        point middle = {random_height(&random, false), random_height(&random, false)}, corners[4];
        point half = {0.01 + rng_below(&random, 900) / 100.0,
                      0.01 + rng_below(&random, 300) / 100.0};
        double angle = rng_below(&random, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
        for (int i = 0; i < 4; i++) {
            double x = i == 1 || i == 2 ? half.x : -half.x, y = i < 2 ? -half.y : half.y;
            corners[round & 1 ? i : 3 - i] =
                (point){middle.x + x * c - y * s, middle.y + x * s + y * c};
        }
        ck_assert(raster_polygon(&target, corners, 4));
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            int row = cell / SIDE;
            double x = cell % SIDE + 0.5 - middle.x, y = row + 0.5 - middle.y;
            double outside = fmax(fabs(x * c + y * s) - half.x, fabs(y * c - x * s) - half.y);
            if (cells[cell] ? outside > (fabs(c) + fabs(s)) / 2 : outside < -1e-9)
                ck_abort_msg("round %d, cell %d", round, cell);
        }
    }
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_thin_wall_has_no_holes);
    tcase_add_test(tests, a_rotated_rectangle_takes_the_cells_under_it_and_no_others);
}
