/* Both kernels against plain definitions, at every length round the vector's and the word's. */
#include "matrix/kernel/kernel.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    LONGEST = 140,
    ROOM = LONGEST + 3 * VECTOR,
    ROWS = 19
};

typedef struct trial {
    const kernel_ops *kernel;
    size_t count;
    uint32_t storage[3][ROOM];
    const uint32_t *a, *b, *c; /* with noise on both sides, which must not matter */
    rng random;
} trial;

/* Small numbers, so that sums often tie. */
static uint32_t random_entry(rng *random) {
    uint32_t roll = rng_below(random, 16);
    return roll < 3    ? UNREACHED
           : roll == 3 ? UNREACHED - rng_below(random, 4)
                       : rng_below(random, 7);
}

static void begin(trial *run, int index) {
    run->kernel = index % 2 && avx2_kernel() ? avx2_kernel() : &portable_kernel;
    run->random = rng_seeded(index);
    run->a = run->storage[0] + VECTOR;
    run->b = run->storage[1] + VECTOR;
    run->c = run->storage[2] + VECTOR;
    run->count = 0;
}

static bool next_length(trial *run) {
    for (size_t i = 0; i < 3 * ROOM; i++)
        run->storage[i / ROOM][i % ROOM] = random_entry(&run->random);
    return ++run->count <= LONGEST;
}

START_TEST(sums_and_searches) {
    trial run;
    for (begin(&run, _i); next_length(&run);) {
        uint32_t least = UNREACHED, cost = rng_below(&run.random, 3), wanted = run.c[0] ^ 1;
        bool explained = false;
        size_t first = run.count;
        for (size_t j = run.count; j--;) {
            least = MIN(least, run.a[j] + run.b[j]);
            explained |= run.a[j] < cost && run.a[j] + run.b[j] <= cost;
            first = run.c[j] == wanted ? j : first;
        }
        ck_assert_uint_eq(run.kernel->least_sum(run.a, run.b, run.count), least);
        ck_assert_uint_eq(run.kernel->explains(run.a, run.b, run.count, cost), explained);
        ck_assert_uint_eq(run.kernel->find(run.c, run.count, wanted), first);
    }
}

START_TEST(marks) {
    trial run;
    for (begin(&run, _i); next_length(&run);) {
        uint64_t equal[3] = {0}, less[3] = {0}, wanted_equal[3] = {0}, wanted_less[3] = {0};
        uint32_t add = rng_below(&run.random, 3);
        for (size_t j = 0; j < run.count; j++) {
            wanted_equal[j / 64] |= (uint64_t)(run.a[j] + add == run.b[j] && run.b[j] < UNREACHED)
                                    << j % 64;
            wanted_less[j / 64] |= (uint64_t)(run.a[j] + add < run.b[j]) << j % 64;
        }
        run.kernel->mark_equal(equal, run.a, add, run.b, run.count);
        run.kernel->mark_less(less, run.a, add, run.b, run.count);
        ck_assert_mem_eq(equal, wanted_equal, sizeof equal);
        ck_assert_mem_eq(less, wanted_less, sizeof less);
    }
}

START_TEST(thinning) {
    trial run;
    for (begin(&run, _i); next_length(&run);) {
        seed seeds[ROOM] = {{0}}, wanted[ROOM] = {{0}};
        size_t count = 0;
        for (uint32_t j = 0; j < run.count; j++) {
            uint32_t cost = run.a[j];
            bool behind = j > 0 && run.a[j - 1] < cost && run.a[j - 1] + run.b[j - 1] <= cost;
            bool ahead =
                j + 1 < run.count && run.a[j + 1] < cost && run.a[j + 1] + run.c[j] <= cost;
            if (cost < UNREACHED && !behind && !ahead)
                wanted[count++] = (seed){j, cost};
        }
        ck_assert_uint_eq(run.kernel->thin(run.a, run.b, run.c, run.count, seeds), count);
        ck_assert_mem_eq(seeds, wanted, count * sizeof *seeds);
    }
}

START_TEST(relaxing) {
    trial run;
    for (begin(&run, _i); next_length(&run);) {
        uint32_t rows[ROWS * ROOM], out[ROOM], wanted[ROOM];
        seed seeds[ROWS];
        size_t seed_count = run.count % ROWS, stride = run.count + 1;
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            rows[i] = random_entry(&run.random);
        memcpy(out, run.storage[0], sizeof out);
        memcpy(wanted, out, sizeof out);
        for (size_t k = 0; k < seed_count; k++) {
            seeds[k] = (seed){rng_below(&run.random, ROWS), random_entry(&run.random)};
            for (size_t j = 0; j < run.count; j++)
                wanted[j] = MIN(wanted[j], seeds[k].cost + rows[seeds[k].row * stride + j]);
        }
        run.kernel->relax(out, run.count, rows, stride, seeds, seed_count);
        ck_assert_mem_eq(out, wanted, run.count * sizeof *out);
    }
}

START_TEST(floyd_warshall) {
    enum {
        SIDE = 40
    };

    trial run;
    for (begin(&run, _i); next_length(&run) && run.count <= SIDE;) {
        uint32_t square[SIDE][SIDE], wanted[SIDE][SIDE];
        for (size_t i = 0; i < SIDE; i++)
            for (size_t j = 0; j < SIDE; j++)
                square[i][j] = i == j                      ? 0
                               : rng_below(&run.random, 8) ? UNREACHED
                                                           : random_entry(&run.random);
        memcpy(wanted, square, sizeof square);
        for (size_t k = 0; k < run.count; k++)
            for (size_t i = 0; i < run.count; i++)
                for (size_t j = 0; j < run.count; j++)
                    wanted[i][j] = MIN(wanted[i][j], wanted[i][k] + wanted[k][j]);
        run.kernel->close(square[0], run.count, SIDE);
        for (size_t i = 0; i < run.count; i++)
            ck_assert_mem_eq(square[i], wanted[i], run.count * sizeof(uint32_t));
    }
}

START_TEST(geometry) {
    enum {
        SHIFT = 3,
        WIDTH = 6
    };

    trial run;
    for (begin(&run, _i); next_length(&run);) {
        aim goal = {(int32_t)rng_below(&run.random, WIDTH),
                    (int32_t)rng_below(&run.random, 5),
                    SHIFT,
                    10,
                    4,
                    30};
        uint32_t places[ROOM], least = UNREACHED;
        uint64_t near = 0;
        for (size_t j = 0; j < ROOM; j++) {
            int32_t x = (int32_t)rng_below(&run.random, WIDTH),
                    y = (int32_t)rng_below(&run.random, 20);
            uint32_t dx = (uint32_t)abs(x - goal.x), dy = (uint32_t)abs(y - goal.y);
            places[j] = (uint32_t)(y << SHIFT | x);
            if (j < run.count)
                least = MIN(least, run.a[j] + MIN(10 * MAX(dx, dy) + 4 * MIN(dx, dy), goal.most));
            if (j < MIN(run.count, 64) && dx <= 1 && dy <= 1)
                near |= UINT64_C(1) << j;
        }
        ck_assert_uint_eq(run.kernel->least_bound(run.a, places, run.count, &goal), least);
        ck_assert_uint_eq(run.kernel->find_near(places, MIN(run.count, 64),
                                                (uint32_t)(goal.y << SHIFT | goal.x), SHIFT),
                          near);
    }
}

START_TEST(the_environment_can_turn_vector_code_off) {
    unsetenv("PATHSHM_KERNEL");
    ck_assert_ptr_eq(choose_kernel(), avx2_kernel() ? avx2_kernel() : &portable_kernel);
    setenv("PATHSHM_KERNEL", "portable", 1);
    ck_assert_str_eq(choose_kernel()->name, "portable");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, sums_and_searches, 0, 6);
    tcase_add_loop_test(tests, marks, 0, 6);
    tcase_add_loop_test(tests, thinning, 0, 6);
    tcase_add_loop_test(tests, relaxing, 0, 6);
    tcase_add_loop_test(tests, floyd_warshall, 0, 6);
    tcase_add_loop_test(tests, geometry, 0, 6);
    tcase_add_test(tests, the_environment_can_turn_vector_code_off);
}
