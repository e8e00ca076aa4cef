#include "track.h"

#include "../common/lines.h"
#include "../common/run.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_SIDE 8192 /* so that an open grid is within PATHSHM_MAX_NODES */

typedef struct reading {
    track course;
    lines scenario;
    grid *patches;
    size_t patch_count;
    grid patched, edited; /* the map after the patches so far, and after the edits so far */
} reading;

/* Makes room for one more item, doubling whenever `count` reaches a power of two. */
static void *with_room(void *items, size_t count, size_t size) {
    return count & (count - 1) ? items : reallocate(items, 2 * count, size);
}

static void expect(lines *reader, const char *word) {
    if (!lines_next(reader) || !lines_starts(reader, word))
        lines_fail(reader, "\"%s\" was expected", word);
}

static int expect_side(lines *reader, const char *word, int most) {
    expect(reader, word);
    return lines_whole(reader, 1, 1, most);
}

static grid read_patch(lines *reader, const track *course) {
    int height = expect_side(reader, "height", course->height);
    grid patch = grid_create(expect_side(reader, "width", course->width), height, CELL_WALL);
    expect(reader, "map");
    for (int y = 0; y < patch.height; y++) {
        if (!lines_next(reader) || strlen(reader->words[0]) != (size_t)patch.width)
            lines_fail(reader, "a row of %d cells was expected", patch.width);
        for (int x = 0; x < patch.width; x++)
            patch.cells[grid_node(&patch, x, y)] =
                strchr(".GS", reader->words[0][x]) ? CELL_OPEN : CELL_BLOCKED;
    }
    return patch;
}

static void read_patches(reading *state, const char *name) {
    const char *beside = state->scenario.file, *slash = strrchr(beside, '/');
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s%s", slash && *name != '/' ? (int)(slash + 1 - beside) : 0,
             beside, name);
    lines reader = lines_open(file);
    expect(&reader, "type");
    expect(&reader, "patches");
    for (int left = lines_whole(&reader, 1, 0, INT_MAX); left > 0; left--) {
        expect(&reader, "patch");
        lines_whole(&reader, 1, (int)state->patch_count, (int)state->patch_count);
        state->patches = with_room(state->patches, state->patch_count, sizeof(grid));
        state->patches[state->patch_count++] = read_patch(&reader, &state->course);
    }
    lines_close(&reader);
}

static void read_header(reading *state) {
    lines *reader = &state->scenario;
    expect(reader, "version");
    state->course.height = expect_side(reader, "height", LONGEST_SIDE);
    state->course.width = expect_side(reader, "width", LONGEST_SIDE);
    expect(reader, "cost");
    if (reader->count != 3 || strcmp(reader->words[2], "octile") != 0)
        lines_fail(reader, "only \"cost 1 octile\" can be checked");
    expect(reader, "patch");
    if (reader->count != 2)
        lines_fail(reader, "one file name was expected");
    read_patches(state, reader->words[1]);
    expect(reader, "commands");
}

/* P bucket patch x y */
static void lay_patch(reading *state) {
    const lines *reader = &state->scenario;
    size_t number = (size_t)lines_whole(reader, 2, 0, INT_MAX);
    if (number >= state->patch_count)
        lines_fail(reader, "there is no patch %zu", number);
    const grid *patch = &state->patches[number];
    grid *map = &state->patched;
    int left = lines_whole(reader, 3, 0, map->width - patch->width);
    int top = lines_whole(reader, 4, 0, map->height - patch->height);
    for (int y = 0; y < patch->height; y++)
        memcpy(&map->cells[grid_node(map, left, top + y)], &patch->cells[grid_node(patch, 0, y)],
               (size_t)patch->width);
}

static void begin_round(reading *state) {
    track *course = &state->course;
    size_t before = course->edit_count;
    for (pathshm_node node = 0; node < grid_size(&state->patched); node++) {
        uint8_t cell = state->patched.cells[node];
        if (cell == state->edited.cells[node])
            continue;
        state->edited.cells[node] = cell;
        course->edits = with_room(course->edits, course->edit_count, sizeof(pathshm_edit));
        course->edits[course->edit_count++] = (pathshm_edit){
            .action = cell == CELL_OPEN ? PATHSHM_UNBLOCK : PATHSHM_BLOCK, .node = node};
    }
    course->rounds = with_room(course->rounds, course->round_count, sizeof(track_round));
    course->rounds[course->round_count++] = (track_round){course->edit_count - before, 0};
}

/* Q bucket x y x y cost */
static void add_query(reading *state) {
    track *course = &state->course;
    trip query;
    query.from = lines_cell(&state->scenario, 2, &state->patched);
    query.to = lines_cell(&state->scenario, 4, &state->patched);
    query.cost = lines_number(&state->scenario, 6);
    if (query.cost < 0)
        query.cost = NO_PATH;
    course->trips = with_room(course->trips, course->trip_count, sizeof(trip));
    course->trips[course->trip_count++] = query;
    course->rounds[course->round_count - 1].trips++;
}

static void read_commands(reading *state) {
    lines *reader = &state->scenario;
    for (bool in_round = false; lines_next(reader);) {
        bool query = lines_starts(reader, "Q");
        if (query && !in_round)
            begin_round(state);
        if (query)
            add_query(state);
        else if (lines_starts(reader, "P"))
            lay_patch(state);
        else
            lines_fail(reader, "a line starts with P or Q, not \"%.40s\"", reader->words[0]);
        in_round = query;
    }
    if (state->course.trip_count == 0)
        fail("%s: there is no query", reader->file);
}

track track_read(const char *file) {
    reading state = {.scenario = lines_open(file)};
    read_header(&state);
    state.patched = grid_create(state.course.width, state.course.height, CELL_OPEN);
    state.edited = grid_copy(&state.patched);
    read_commands(&state);
    lines_close(&state.scenario);
    for (size_t i = 0; i < state.patch_count; i++)
        grid_destroy(&state.patches[i]);
    free(state.patches);
    grid_destroy(&state.patched);
    grid_destroy(&state.edited);
    return state.course;
}

void track_destroy(track *course) {
    free(course->rounds);
    free(course->edits);
    free(course->trips);
}
