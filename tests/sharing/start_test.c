/* A building lands on a unit in the middle of its query, which was told to step off such things. */
#include "support/rounds.h"
#include "support/victim.h"
#include "support/world.h"

enum {
    SIDE = 8,
    WALL_X = 4, /* open only in the last row */
    START = 0,
    GOAL = SIDE - 1,
    TARGETS = 6
};

#define WAY_ROUND (11 + 5 * M_SQRT2)

typedef struct unit {
    pathshm *reader, *editor;
    pathshm_options options;
} unit;

static pathshm_status edit_start(const unit *walker, uint16_t action) {
    return pathshm_apply(walker->editor, &(pathshm_edit){action, 0, START, 0, 0}, 1, NULL);
}

static pathshm_status block(void *walker) {
    return edit_start(walker, PATHSHM_BLOCK);
}

static pathshm_status block_and_repair(void *context) {
    const unit *walker = context;
    pathshm_status status = block(context);
    return status == PATHSHM_OK ? pathshm_repair(walker->editor) : status;
}

static pathshm_status expect(pathshm_status status, bool right) {
    return status == PATHSHM_OK && !right ? PATHSHM_DAMAGED : status;
}

static pathshm_status ask_path(void *context) {
    const unit *walker = context;
    pathshm_node path[SIDE * SIDE];
    pathshm_result found;
    pathshm_status status =
        pathshm_path(walker->reader, START, GOAL, &walker->options, path, SIDE * SIDE, &found);
    return expect(status, costs_agree(found.cost, WAY_ROUND));
}

static pathshm_status ask_nearest(void *context) {
    const unit *walker = context;
    pathshm_node path[SIDE * SIDE], goal = GOAL;
    pathshm_result found;
    pathshm_status status = pathshm_nearest(walker->reader, START, &goal, 1, &walker->options, path,
                                            SIDE * SIDE, &found);
    return expect(status, costs_agree(found.cost, WAY_ROUND));
}

static pathshm_status ask_distances(void *context) {
    const unit *walker = context;
    const pathshm_node targets[TARGETS] = {1, 2, 3, SIDE, 2 * SIDE, GOAL};
    double costs[TARGETS] = {0};
    pathshm_status status =
        pathshm_distances(walker->reader, START, targets, TARGETS, &walker->options, costs);
    return expect(status, costs[0] == 1 && costs_agree(costs[TARGETS - 1], WAY_ROUND));
}

static pathshm_status ask_flood(void *context) {
    const unit *walker = context;
    pathshm_options near = walker->options;
    near.max_cost = 1;
    pathshm_reached reached[3];
    size_t count;
    pathshm_status status = pathshm_flood(walker->reader, START, &near, reached, 3, &count);
    return expect(status, count == 3);
}

static pathshm_status ask_check(void *context) {
    const unit *walker = context;
    const pathshm_node held[] = {START, 1, 2};
    size_t cut;
    return pathshm_check_path(walker->reader, held, 3, &walker->options, NULL, &cut);
}

static pathshm_status ask_sight(void *context) {
    const unit *walker = context;
    return pathshm_line_of_sight(walker->reader, START, SIDE + 3, &walker->options);
}

static job *const QUERIES[] = {ask_path,  ask_nearest, ask_distances,
                               ask_flood, ask_check,   ask_sight};

START_TEST(the_start_counts_as_open_wherever_its_block_lands) {
    world model = world_grid(SIDE, SIDE, 8);
    for (unsigned y = 0; y + 1 < SIDE; y++)
        model.spots[y * SIDE + WALL_X].wall = true;
    const char *name = world_build(&model, NULL);
    unit walker = {test_attach(name, PATHSHM_READ), test_attach(name, PATHSHM_WRITE),
                   PATHSHM_OPTIONS_INIT};
    walker.options.flags = PATHSHM_LEAVE_BLOCKED_START;
    for (unsigned call = 0, calls = 1; call < calls; call++) {
        ASSERT_STATUS(edit_start(&walker, PATHSHM_UNBLOCK), PATHSHM_OK);
        ASSERT_STATUS(pathshm_repair(walker.editor), PATHSHM_OK);
        calls = interrupt(QUERIES[_i / 2], call, _i % 2 ? block : block_and_repair, &walker);
    }
    pathshm_detach(walker.reader);
    pathshm_detach(walker.editor);
    world_free(&model);
}

void add_tests(TCase *tests) {
    add_rounds(tests, the_start_counts_as_open_wherever_its_block_lands,
               2 * sizeof QUERIES / sizeof *QUERIES);
}
