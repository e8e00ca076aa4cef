/* Which trips B* remembers. */
#include "query/bstar/memory.h"
#include "support/test.h"

START_TEST(the_memory_holds_as_many_trips_as_asked) {
    pathshm_memory *memory = pathshm_memory_create(50);
    for (pathshm_node to = 0; to < 50; to++)
        memory_recall(memory, 1, 7, to)->cost = 100 + to;
    for (pathshm_node to = 50; to--;)
        ck_assert_uint_eq(memory_recall(memory, 1, 7, to)->cost, 100 + to);
    /* One more takes the place of the least recently made, which is now 49. */
    ck_assert_uint_eq(memory_recall(memory, 1, 7, 50)->cost, 0);
    for (pathshm_node to = 0; to < 50; to++)
        ck_assert_uint_eq(memory_recall(memory, 1, 7, to)->cost, to < 49 ? 100 + to : 0);
    pathshm_memory_destroy(memory);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_memory_holds_as_many_trips_as_asked);
}
