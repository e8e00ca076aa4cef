/* The queries. Most return a value, or nil, and then the status. */
#include "call.h"

static int find_path(call *asked, bool to_nearest) {
    if (is_mesh(asked->cache))
        return mesh_path(asked, to_nearest);
    size_t count = 0;
    pathshm_node from = read_node(asked, 2), to = to_nearest ? 0 : read_node(asked, 3);
    const pathshm_node *targets = to_nearest ? read_nodes(asked, 3, 1, &count) : NULL;
    pathshm_node first[FIRST_ROOM], *nodes = first;
    pathshm_result result;
    for (size_t room = FIRST_ROOM;; room = result.length) {
        const pathshm_options *options = call_options(asked);
        pathshm_status status =
            to_nearest
                ? pathshm_nearest(HANDLE, from, targets, count, options, nodes, room, &result)
                : pathshm_path(HANDLE, from, to, options, nodes, room, &result);
        if (call_finds(asked, status))
            break;
        if (status != PATHSHM_SHORT_BUFFER)
            return with_status(asked);
        nodes = push_array(asked->lua, result.length, sizeof *nodes);
    }
    push_nodes(asked, nodes, result.length);
    describe_path(asked, &result);
    if (to_nearest)
        set_count(asked->lua, "target", result.target + 1);
    return with_status(asked);
}

static int path(call *asked) {
    return find_path(asked, false);
}

static int nearest(call *asked) {
    return find_path(asked, true);
}

/* Makes no table, and so no garbage. */
static int path_into(call *asked) {
    path_buffer *buffer = luaL_checkudata(asked->lua, 2, BUFFER_TYPE);
    if (asked->cache->info.flags & PATHSHM_MAP_NAMES)
        return raise_error(asked->lua, PATHSHM_BAD_ARGUMENT, "a buffer can't hold names; use path");
    pathshm_node from = read_node(asked, 3), to = read_node(asked, 4);
    pathshm_result result;
    buffer->length = 0;
    if (call_finds(asked, pathshm_path(HANDLE, from, to, call_options(asked), buffer->nodes,
                                       buffer->capacity, &result))) {
        buffer->map = *asked->cache;
        buffer->length = result.length;
        lua_pushnumber(asked->lua, result.cost);
    }
    return with_status(asked);
}

static int distance(call *asked) {
    if (is_mesh(asked->cache))
        return mesh_distance(asked);
    pathshm_node from = read_node(asked, 2), to = read_node(asked, 3);
    double cost;
    if (call_finds(asked, pathshm_distance(HANDLE, from, to, call_options(asked), &cost)))
        lua_pushnumber(asked->lua, cost);
    return with_status(asked);
}

static int next_step(call *asked) {
    pathshm_node from = read_node(asked, 2), to = read_node(asked, 3), next;
    if (call_finds(asked, pathshm_next_step(HANDLE, from, to, call_options(asked), &next)))
        push_node(asked, next);
    return with_status(asked);
}

static int holds_between(call *asked, pathshm_status (*query)(pathshm *, pathshm_node, pathshm_node,
                                                              const pathshm_options *)) {
    pathshm_node from = read_node(asked, 2), to = read_node(asked, 3);
    return as_truth(asked, query(HANDLE, from, to, call_options(asked)));
}

static int reachable(call *asked) {
    return is_mesh(asked->cache) ? mesh_reachable(asked) : holds_between(asked, pathshm_reachable);
}

static int line_of_sight(call *asked) {
    return holds_between(asked, pathshm_line_of_sight);
}

static int with_costs(call *asked, const double *costs, size_t count) {
    lua_State *lua = asked->lua;
    if (asked->status != PATHSHM_OK)
        return with_status(asked);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        if (costs[i] == PATHSHM_NO_COST)
            lua_pushboolean(lua, false);
        else
            lua_pushnumber(lua, costs[i]);
        set_item(lua, i);
    }
    return with_status(asked);
}

static int distances(call *asked) {
    size_t count;
    pathshm_node from = read_node(asked, 2), *targets = read_nodes(asked, 3, 1, &count);
    double *costs = push_array(asked->lua, count, sizeof *costs);
    asked->status = pathshm_distances(HANDLE, from, targets, count, call_options(asked), costs);
    return with_costs(asked, costs, count);
}

static int flood_from(call *asked, const pathshm_node *sources, size_t source_count) {
    lua_State *lua = asked->lua;
    size_t count = asked->cache->info.nodes;
    if (asked->options.max_cost < PATHSHM_NO_LIMIT && count > FIRST_ROOM)
        count = FIRST_ROOM;
    pathshm_reached *reached;
    do {
        reached = push_array(lua, count, sizeof *reached);
        asked->status = pathshm_flood_many(HANDLE, sources, source_count, call_options(asked),
                                           reached, count, &count);
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    if (asked->status != PATHSHM_OK)
        return with_status(asked);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(lua, 0, 3);
        set_node(asked, "node", reached[i].node);
        set_node(asked, "next", reached[i].next);
        set_real(lua, "cost", reached[i].cost);
        set_item(lua, i);
    }
    return with_status(asked);
}

static int flood(call *asked) {
    pathshm_node source = read_node(asked, 2);
    return flood_from(asked, &source, 1);
}

static int flood_many(call *asked) {
    size_t count;
    const pathshm_node *sources = read_nodes(asked, 2, 1, &count);
    return flood_from(asked, sources, count);
}

static int random_reachable(call *asked) {
    pathshm_node from = read_node(asked, 2), found;
    uint64_t seed = (uint64_t)read_whole(asked->lua, 3, "a seed");
    if (call_finds(asked,
                   pathshm_random_reachable(HANDLE, from, call_options(asked), seed, &found, NULL)))
        push_node(asked, found);
    return with_status(asked);
}

static int would_cut(call *asked) {
    size_t count, cut;
    const edit_list *list = read_edits(asked, 2);
    const pathshm_node *places = read_nodes(asked, 3, 1, &count);
    asked->status = edit_list_would_cut(list, HANDLE, places, count, call_options(asked), &cut);
    if (asked->status == PATHSHM_CUT)
        lua_pushinteger(asked->lua, (lua_Integer)cut + 1);
    else
        lua_pushnil(asked->lua);
    lua_pushstring(asked->lua, pathshm_status_name(asked->status));
    return 2;
}

static uint64_t held_id(lua_State *lua, const char *name) {
    (void)lua_getfield(lua, 2, name);
    uint64_t id = to_id(lua, -1);
    lua_pop(lua, 1);
    return id;
}

static void adopt_held_shape(call *asked) {
    (void)lua_getfield(asked->lua, 2, "shape");
    int shape = word_index(shape_words, lua_tostring(asked->lua, -1));
    if (shape >= 0)
        asked->options.shape = shape;
    lua_pop(asked->lua, 1);
}

/* Asks about a path that can't be walked, which only a stamp that still holds lets pass. The list
 * then need not be read. */
static bool stamp_holds(call *asked, uint64_t stamp) {
    const pathshm_node nowhere[] = {0, PATHSHM_NO_NODE};
    size_t cut;
    return pathshm_check_path(HANDLE, nowhere, 2, call_options(asked), &stamp, &cut) == PATHSHM_OK;
}

/* A path from a query keeps its `stamp`, and gains one that holds from `checked_from` on. */
static int first_cut(call *asked) {
    lua_State *lua = asked->lua;
    luaL_checktype(lua, 2, LUA_TTABLE);
    lua_Integer first = lua_isnil(lua, 3) ? 1 : read_whole(lua, 3, "an index");
    lua_Integer checked_from = (lua_Integer)held_id(lua, "checked_from");
    luaL_argcheck(lua, first >= 1, 3, "a path starts at 1");
    adopt_held_shape(asked);
    uint64_t held = held_id(lua, checked_from && first >= checked_from ? "checked" : "stamp");
    uint64_t stamp = held;
    size_t count, cut = 0;
    if (held && held_id(lua, "generation") != asked->cache->info.generation) {
        asked->status = PATHSHM_CUT; /* its cells need not even be on the new map */
    } else if (is_mesh(asked->cache)) {
        asked->status = mesh_check_path(asked, first, &stamp, &cut);
    } else if (!held || !stamp_holds(asked, held)) {
        const pathshm_node *nodes = read_nodes(asked, 2, first, &count);
        asked->status = pathshm_check_path(HANDLE, nodes, count, call_options(asked), &stamp, &cut);
    }
    if (asked->status != PATHSHM_OK) {
        lua_pushinteger(lua, first + (lua_Integer)cut);
        return 1;
    }
    if (held && stamp != held) {
        lua_pushvalue(lua, 2);
        set_id(lua, "checked", stamp);
        set_id(lua, "checked_from", first);
    }
    lua_pushnil(lua);
    return 1;
}

static int node(call *asked) {
    pathshm_node which = read_node(asked, 2);
    pathshm_node_state state;
    if (call_finds(asked, pathshm_get_node_as(HANDLE, call_options(asked), which, &state)))
        push_record(asked->lua, node_fields, &state);
    return 1;
}

static int arcs(call *asked) {
    pathshm_node from = read_node(asked, 2);
    size_t count = 0;
    pathshm_arc *found;
    do {
        found = push_array(asked->lua, count, sizeof *found);
        asked->status = pathshm_get_arcs(HANDLE, from, found, count, &count);
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    lua_newtable(asked->lua);
    for (size_t i = 0; asked->status == PATHSHM_OK && i < count; i++) {
        lua_newtable(asked->lua);
        set_node(asked, "to", found[i].to);
        set_real(asked->lua, "weight", found[i].weight);
        set_item(asked->lua, i);
    }
    return 1;
}

static int fences(call *asked) {
    pathshm_node from = read_node(asked, 2), fenced[8];
    size_t count;
    if (call_finds(asked, pathshm_get_fences(HANDLE, from, fenced, &count)))
        push_nodes(asked, fenced, count);
    return 1;
}

const method query_methods[] = {
    {"path", path, 4},
    {"path_into", path_into, 5},
    {"nearest", nearest, 4},
    {"distance", distance, 4},
    {"next_step", next_step, 4},
    {"reachable", reachable, 4},
    {"line_of_sight", line_of_sight, 4},
    {"distances", distances, 4},
    {"flood", flood, 3},
    {"flood_many", flood_many, 3},
    {"random_reachable", random_reachable, 4},
    {"would_cut", would_cut, 4},
    {"first_cut", first_cut, 4},
    {"node", node, 3},
    {"arcs", arcs, 3},
    {"fences", fences, 3},
    {0},
};
