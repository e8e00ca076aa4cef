#include "map/state.h"

#include "base/status.h"

pathshm_status state_edit(const graph *map, pathshm_node node, const pathshm_edit *edit,
                          bool is_patch, uint32_t *state, pathshm_error *error) {
    const uint32_t sets_block = is_patch ? PATCH_SETS_BLOCK : 0;
    switch (edit->action) {
    case PATHSHM_BLOCK:
        *state |= STATE_BLOCKED | sets_block;
        break;
    case PATHSHM_UNBLOCK:
        *state = (*state & ~STATE_BLOCKED) | sets_block;
        break;
    case PATHSHM_SET_COST:
        *state = (*state & ~STATE_COST) | edit->value;
        break;
    case PATHSHM_COVER:
        if ((*state & STATE_COVERS) == STATE_COVERS)
            return FAIL(error, PATHSHM_TOO_LARGE, "%s is covered %u times, which is the limit",
                        graph_node_text(map, node).text, state_covers(*state));
        *state += STATE_COVER;
        break;
    default:
        if (!(*state & STATE_COVERS))
            return FAIL(error, PATHSHM_BAD_ARGUMENT,
                        "%s is not covered%s, so it can't be uncovered",
                        graph_node_text(map, node).text, is_patch ? " by the view itself" : "");
        *state -= STATE_COVER;
    }
    return PATHSHM_OK;
}

static pathshm_status check_rectangle(const graph *map, const pathshm_edit *edit,
                                      pathshm_error *error) {
    if (!is_grid(map))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a rectangle needs a grid, and this is a graph");
    if (!edit->width || !edit->height)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "a %ux%u rectangle has no cells", edit->width,
                    edit->height);
    point corner = grid_cell(map, edit->node);
    if (edit->width > map->facts.width - corner.x || edit->height > map->facts.height - corner.y)
        return FAIL(error, PATHSHM_BAD_NODE, "the %ux%u rectangle at %d,%d runs off the %ux%u map",
                    edit->width, edit->height, corner.x, corner.y, map->facts.width,
                    map->facts.height);
    return PATHSHM_OK;
}

static pathshm_status check_edit(const graph *map, const pathshm_edit *edit, pathshm_error *error) {
    if (edit->action < PATHSHM_BLOCK || edit->action > PATHSHM_UNCOVER)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "there is no edit action %u", edit->action);
    if (edit->action == PATHSHM_SET_COST && (edit->value < 1 || edit->value > 255))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the cost %u is not between 1 and 255",
                    edit->value);
    TRY(graph_check_node(map, edit->node, error));
    if (edit->width || edit->height)
        TRY(check_rectangle(map, edit, error));
    bool single = edit->width <= 1 && edit->height <= 1;
    if (single && edit->action == PATHSHM_UNBLOCK && !graph_has(map, edit->node))
        return FAIL(error, PATHSHM_BAD_NODE,
                    "%s is a wall, which can't be unblocked; make it a door, or build with "
                    "--open-walls",
                    graph_node_text(map, edit->node).text);
    return PATHSHM_OK;
}

pathshm_status visit_edits(const graph *map, const pathshm_edit *edits, size_t count,
                           edit_visitor *visit, void *context, pathshm_error *error) {
    if (count && !edits)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the edits are NULL");
    for (size_t i = 0; i < count; i++) {
        const pathshm_edit *edit = &edits[i];
        TRY(check_edit(map, edit, error));
        for (uint32_t y = 0; y < MAX(edit->height, 1); y++)
            for (uint32_t x = 0; x < MAX(edit->width, 1); x++) {
                pathshm_node node = edit->node + y * map->facts.width + x;
                if (graph_has(map, node))
                    TRY(visit(context, node, edit));
            }
    }
    return PATHSHM_OK;
}
