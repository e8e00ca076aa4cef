#include "survey.h"

#include "../common/run.h"
#include "../paths/repairs.h"

#include <stdlib.h>

enum {
    WIDEST_GATE = 16,
    GATES_APART = 20,
    GATE_DRAWS = 2000,
    BOX_REACH = 3
};

void laps_add(laps *times, double start_s) {
    double us = us_since(start_s);
    if (!(times->count & (times->count - 1)))
        times->us = reallocate(times->us, 2 * times->count + 1, sizeof *times->us);
    times->us[times->count++] = us;
}

summary laps_summary(laps *times) {
    summary all = summarise(times->us, times->count);
    free(times->us);
    *times = (laps){0};
    return all;
}

pathshm_result find_path(survey *run, pathshm_node from, pathshm_node to,
                         const pathshm_options *options) {
    pathshm_result found;
    pathshm_status status =
        pathshm_path(run->cache, from, to, options, run->path, run->place->info.nodes, &found);
    must(run->cache, status);
    return status <= PATHSHM_PARTIAL ? found : (pathshm_result){.cost = NO_PATH};
}

static bool is_near_a_gate(const survey *run, box line) {
    const grid *map = &run->place->map;
    for (size_t i = 0; i < run->gate_count; i++)
        if (abs(grid_x(map, run->gates[i].node) - line.x) < GATES_APART &&
            abs(grid_y(map, run->gates[i].node) - line.y) < GATES_APART)
            return true;
    return false;
}

void find_gates(survey *run) {
    const grid *map = &run->place->map;
    twister *random = &run->work.random;
    for (int draw = 0; draw < GATE_DRAWS && run->gate_count < MOST_GATES; draw++) {
        const trip *row = &run->work.trips[random_below(random, (uint32_t)run->work.count)];
        uint32_t length = (uint32_t)find_path(run, row->from, row->to, NULL).length;
        if (!length)
            continue;
        box line = grid_run(map, run->path[random_below(random, length)], draw % 2);
        if (line.width * line.height <= WIDEST_GATE && !is_near_a_gate(run, line))
            run->gates[run->gate_count++] = edit_of_box(map, line, PATHSHM_BLOCK);
    }
}

size_t box_round(const grid *map, pathshm_node centre, pathshm_edit sides[BOX_SIDES]) {
    int x = grid_x(map, centre) - BOX_REACH, y = grid_y(map, centre) - BOX_REACH;
    int last = 2 * BOX_REACH;
    box walls[BOX_SIDES] = {{x, y, last + 1, 1},
                            {x, y + last, last + 1, 1},
                            {x, y, 1, last + 1},
                            {x + last, y, 1, last + 1}};
    size_t count = 0;
    for (size_t i = 0; i < BOX_SIDES; i++) {
        box shown = grid_clip(map, walls[i]);
        if (shown.width > 0 && shown.height > 0)
            sides[count++] = edit_of_box(map, shown, PATHSHM_BLOCK);
    }
    return count;
}

void edit_as(survey *run, pathshm_edit *edits, size_t count, uint16_t action, bool repair) {
    set_actions(edits, count, action);
    site_edit(run->place, edits, count);
    if (repair)
        site_repair(run->place);
}

pathshm_view *view_of(survey *run, const pathshm_edit *edits, size_t count) {
    pathshm_view *view;
    must(run->cache, pathshm_view_create(run->cache, &view));
    must(run->cache, pathshm_view_apply(run->cache, view, edits, count));
    return view;
}
