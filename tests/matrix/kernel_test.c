/* Each kernel's arithmetic against plain loops. tests/matrix/forms_test.c covers the codings. */
#include "matrix/kernel/kernel.h"
#include "support/test.h"

#include <string.h>

enum {
    LONGEST = 150,
    ROOM = LONGEST + 2 * TILE,
    TRIALS = 300
};

/* Random vectors, with ties and with UNREACHED, and with noise past `count`. */
typedef struct trial {
    const kernel_ops *kernel;
    size_t count;
    uint32_t a[ROOM], b[ROOM];
} trial;

static uint32_t random_cost(rng *random) {
    uint32_t kind = rng_below(random, 8);
    return kind == 0 ? UNREACHED : rng_below(random, kind == 1 ? UNREACHED : 12);
}

/* A set that this processor lacks is stood in for by the portable one. */
static trial next_trial(rng *random, int set) {
    trial run = {
        kernel_for(set) ? kernel_for(set) : &portable_kernel, rng_below(random, LONGEST), {0}, {0}};
    for (size_t j = 0; j < ROOM; j++) {
        run.a[j] = j < run.count ? random_cost(random) : rng_below(random, UINT32_MAX);
        run.b[j] = j <= run.count ? random_cost(random) : rng_below(random, UINT32_MAX);
    }
    return run;
}

START_TEST(sums_and_marks) {
    rng random = rng_seeded(_i);
    for (int i = 0; i < TRIALS; i++) {
        trial run = next_trial(&random, _i);
        uint32_t least = UNREACHED, cost = rng_below(&random, 4), add = rng_below(&random, 3);
        uint64_t marks[4][3] = {{0}};
        size_t first = run.count;
        bool explained = false;
        for (size_t j = run.count; j--;) {
            least = MIN(least, run.a[j] + run.b[j]);
            explained |= run.a[j] < cost && run.a[j] + run.b[j] <= cost;
            first = run.a[j] == cost ? j : first;
            marks[0][j / 64] |= (uint64_t)(run.a[j] + add <= run.b[j] && run.b[j] < UNREACHED)
                                << j % 64;
            marks[1][j / 64] |= (uint64_t)(run.a[j] + add < run.b[j]) << j % 64;
        }
        ck_assert_uint_eq(run.kernel->least_sum(run.a, run.b, run.count), least);
        ck_assert_uint_eq(run.kernel->explains(run.a, run.b, run.count, cost), explained);
        ck_assert_uint_eq(run.kernel->find(run.a, run.count, cost), first);
        run.kernel->mark_at_most(marks[2], run.a, add, run.b, run.count);
        run.kernel->mark_less(marks[3], run.a, add, run.b, run.count);
        ck_assert_mem_eq(marks[0], marks[2], 2 * sizeof *marks);
    }
}

START_TEST(the_cheapest_member) {
    rng random = rng_seeded(_i);
    for (int i = 0; i < TRIALS; i++) {
        trial run = next_trial(&random, _i);
        uint64_t set[3] = {0};
        size_t first = SIZE_MAX;
        for (size_t j = run.count; j--;)
            if (rng_below(&random, 3) == 0) {
                set[j / 64] |= UINT64_C(1) << j % 64;
                first = first == SIZE_MAX || run.a[j] <= run.a[first] ? j : first;
            }
        if (first != SIZE_MAX)
            ck_assert_uint_eq(run.kernel->cheapest(set, COUNT_OF(set), run.a), first);
    }
}

START_TEST(thinning_drops_the_rows_that_a_neighbour_leads_to) {
    rng random = rng_seeded(_i);
    for (int i = 0; i < TRIALS; i++) {
        trial run = next_trial(&random, _i);
        seed expected[ROOM], seeds[ROOM];
        size_t count = 0;
        for (size_t j = 0; j <= run.count; j++)
            run.b[j] = MAX(run.b[j], 1);
        for (uint32_t j = 0; j < run.count; j++) {
            bool led = (j > 0 && run.a[j - 1] + run.b[j] <= run.a[j]) ||
                       (j + 1 < run.count && run.a[j + 1] + run.b[j + 1] <= run.a[j]);
            expected[count] = (seed){j, run.a[j]};
            count += !led && run.a[j] < UNREACHED;
        }
        ck_assert_uint_eq(run.kernel->thin(run.a, run.b, run.count, seeds), count);
        ck_assert(memcmp(seeds, expected, count * sizeof *seeds) == 0);
    }
}

START_TEST(a_line_expands_over_a_mask) {
    rng random = rng_seeded(_i);
    for (int i = 0; i < TRIALS; i++) {
        trial run = next_trial(&random, _i);
        uint32_t out[ROOM], expected[ROOM];
        uint64_t mask[ROOM / 64 + 1] = {0};
        for (size_t j = 0, next = 0; j < ROOM; j++) {
            bool member = rng_below(&random, 4) < (uint32_t)i % 5;
            mask[j / 64] |= (uint64_t)member << j % 64;
            out[j] = random_cost(&random);
            expected[j] = member && j < run.count ? MIN(out[j], run.a[next]) : out[j];
            next += member;
        }
        run.kernel->lower_expanded(out, mask, run.count, run.a);
        ck_assert_mem_eq(out, expected, sizeof out);
    }
}

START_TEST(closing_a_square_is_floyd_warshall) {
    enum {
        SIDE = 3 * VECTOR
    };

    rng random = rng_seeded(_i);
    for (int trials = 0; trials < TRIALS / 10; trials++) {
        trial run = next_trial(&random, _i);
        uint32_t square[SIDE][SIDE], expected[SIDE][SIDE];
        size_t count = run.count % SIDE;
        for (size_t i = 0; i < SIDE; i++)
            for (size_t j = 0; j < SIDE; j++)
                square[i][j] = i == j                  ? 0
                               : rng_below(&random, 6) ? UNREACHED
                                                       : random_cost(&random);
        memcpy(expected, square, sizeof square);
        for (size_t via = 0; via < count; via++)
            for (size_t i = 0; i < count; i++)
                for (size_t j = 0; j < count; j++)
                    expected[i][j] = MIN(expected[i][j], expected[i][via] + expected[via][j]);
        run.kernel->close(square[0], count, SIDE);
        for (size_t i = 0; i < count; i++)
            ck_assert_mem_eq(square[i], expected[i], count * sizeof **square);
    }
}

START_TEST(near_places_are_those_round_a_cell) {
    rng random = rng_seeded(_i);
    for (int i = 0; i < TRIALS; i++) {
        trial run = next_trial(&random, _i);
        size_t count = run.count % 64 + 1;
        uint64_t near = 0;
        for (size_t j = 0; j < count; j++) {
            uint32_t x = rng_below(&random, 4), y = rng_below(&random, 6);
            run.a[j] = y << 16 | x;
            near |= (uint64_t)(x <= 1 && y >= 2 && y <= 4) << j;
        }
        ck_assert_uint_eq(run.kernel->find_near(run.a, count, 3 << 16), near);
    }
}

/* The values round each limit of 16 bits are where the vector and the scalar tests could part. */
START_TEST(a_coding_fits_just_the_entries_that_it_gives_back) {
    static const uint32_t edges[] = {0, UINT16_MAX, 2 * UINT16_MAX, UNREACHED - 2};
    const metric unit = {GRID_UNIT | 338 << 16, false};
    const uint32_t from = 5 << 16 | 9, to[TILE] = {40 << 16 | 2},
                   direct = metric_cost(unit, from, *to);
    const kernel_ops *kernel = next_trial(&(rng){0}, _i).kernel;
    for (size_t i = 0; i < COUNT_OF(edges) * 2 * 7; i++) {
        uint32_t entries[TILE] = {
            entry_of_cost(edges[i / 14] + (i / 7 % 2 ? direct : 4) + i % 7 - 4)};
        entry_run run = {entries, to, from, 1};
        unsigned fitting = codings_fitting(*entries, direct, 1);
        ck_assert_uint_eq(kernel->fit(&run, EVERY_CODING, unit, 1), fitting);
        for (coding code = 0; code <= CODING_WIDE; code++) {
            uint32_t codes[TILE] = {0};
            kernel->encode(&run, code, unit, codes);
            ck_assert_uint_eq(decode_entry(code, codes, 0, unit, &from, to) == *entries,
                              fitting >> code & 1);
            ck_assert(coding_bytes(code) != 2 || codes[0] == encode_entry(code, *entries, direct));
        }
    }
}

START_TEST(the_environment_can_name_a_narrower_kernel) {
    const kernel_ops *named = next_trial(&(rng){0}, _i).kernel;
    setenv("PATHSHM_KERNEL", named->name, 1);
    ck_assert_ptr_eq(choose_kernel(), named);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, sums_and_marks, 0, INSTRUCTION_SETS);
    tcase_add_loop_test(tests, the_cheapest_member, 0, INSTRUCTION_SETS);
    tcase_add_loop_test(tests, thinning_drops_the_rows_that_a_neighbour_leads_to, 0,
                        INSTRUCTION_SETS);
    tcase_add_loop_test(tests, a_line_expands_over_a_mask, 0, INSTRUCTION_SETS);
    tcase_add_loop_test(tests, closing_a_square_is_floyd_warshall, 0, INSTRUCTION_SETS);
    tcase_add_loop_test(tests, near_places_are_those_round_a_cell, 0, INSTRUCTION_SETS);
    tcase_add_loop_test(tests, a_coding_fits_just_the_entries_that_it_gives_back, 0,
                        INSTRUCTION_SETS);
    tcase_add_loop_test(tests, the_environment_can_name_a_narrower_kernel, 0, INSTRUCTION_SETS);
}
