/* After n edits, the blocked cells are those from oldest(n) to before newest(n). */
#include "churn.h"

#include "../common/run.h"

#include <stdlib.h>

#define FEWEST_CELLS (2 * CHURN_HELD)

static size_t oldest(size_t made) {
    return made / 2;
}

static size_t newest(size_t made) {
    return CHURN_HELD + (made + 1) / 2;
}

static bool is_held(const churn *stream, size_t from, size_t end, pathshm_node cell) {
    for (size_t i = from; i < end; i++)
        if (stream->cells[i] == cell)
            return true;
    return false;
}

churn churn_create(const site *place, size_t edits, twister *random) {
    if (place->open_count < FEWEST_CELLS)
        fail("a stream of edits needs a map of at least %d open cells", FEWEST_CELLS);
    churn stream = {allocate(newest(edits), sizeof(pathshm_node)), edits};
    for (size_t i = 0; i < newest(edits);) {
        stream.cells[i] = site_random_cell(place, random);
        i += !is_held(&stream, i > CHURN_HELD ? i - CHURN_HELD : 0, i, stream.cells[i]);
    }
    return stream;
}

void churn_destroy(churn *stream) {
    free(stream->cells);
}

pathshm_edit churn_edit(const churn *stream, size_t number) {
    if (number % 2 == 0)
        return (pathshm_edit){.action = PATHSHM_BLOCK, .node = stream->cells[newest(number)]};
    return (pathshm_edit){.action = PATHSHM_UNBLOCK, .node = stream->cells[oldest(number)]};
}

void churn_set_held(const churn *stream, pathshm *cache, size_t made, uint16_t action) {
    for (size_t i = oldest(made); i < newest(made); i++) {
        pathshm_edit edit = {.action = action, .node = stream->cells[i]};
        must(cache, pathshm_apply(cache, &edit, 1, NULL));
    }
}

bool churn_allows(const churn *stream, const grid *map, overlap during, const answer *given) {
    size_t from = oldest(during.last), end = newest(during.first);
    for (size_t i = 0; i < given->length; i++) {
        pathshm_node here = given->path[i], before = given->path[i ? i - 1 : 0];
        /* On a straight step, the two cells "beside" it are its ends. */
        if (is_held(stream, from, end, here) ||
            is_held(stream, from, end, grid_node(map, grid_x(map, here), grid_y(map, before))) ||
            is_held(stream, from, end, grid_node(map, grid_x(map, before), grid_y(map, here))))
            return false;
    }
    return true;
}

static void mirror_ever_held(const churn *stream, grid *map, overlap during, uint16_t action) {
    size_t last = during.last < stream->edits ? during.last : stream->edits;
    for (size_t i = oldest(during.first); i < newest(last); i++)
        mirror_edits(map, &(pathshm_edit){.action = action, .node = stream->cells[i]}, 1);
}

trip churn_dearest(const churn *stream, site *place, overlap during, const trip *journey) {
    mirror_ever_held(stream, &place->map, during, PATHSHM_BLOCK);
    trip dearest = site_trip(place, journey->from, journey->to);
    mirror_ever_held(stream, &place->map, during, PATHSHM_UNBLOCK);
    return dearest;
}
