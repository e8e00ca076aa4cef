/* The queries. Most return a value, or nil, and then the status. */
#include "call.h"

#include <string.h>

#define HANDLE (asked->cache->handle)

static const char *const shapes[] = {SHAPE_WORDS};

/* The value, if there is one, is on top. */
static int with_status(call *asked) {
    if (!call_finds(asked, asked->status))
        luaL_pushfail(asked->lua);
    lua_pushstring(asked->lua, pathshm_status_name(asked->status));
    return 2;
}

static void push_path(call *asked, const pathshm_node *nodes, const pathshm_result *result) {
    lua_State *lua = asked->lua;
    lua_createtable(lua, (int)result->length, 8);
    for (size_t i = 0; i < result->length; i++) {
        push_node(asked, nodes[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    set_real(lua, "cost", result->cost);
    set_word(lua, "source", pathshm_source_name(result->source));
    set_word(lua, "shape", shapes[asked->options.shape]);
    set_count(lua, "expanded", result->expanded);
    set_count(lua, "stamp", result->stamp);
    set_count(lua, "generation", asked->cache->info.generation);
}

static int find_path(call *asked, bool to_nearest) {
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
    push_path(asked, nodes, &result);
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

static int distance(call *asked) {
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
    asked->status = query(HANDLE, from, to, call_options(asked));
    lua_pushboolean(asked->lua, asked->status == PATHSHM_OK);
    lua_pushstring(asked->lua, pathshm_status_name(asked->status));
    return 2;
}

static int reachable(call *asked) {
    return holds_between(asked, pathshm_reachable);
}

static int line_of_sight(call *asked) {
    return holds_between(asked, pathshm_line_of_sight);
}

static int distances(call *asked) {
    lua_State *lua = asked->lua;
    size_t count;
    pathshm_node from = read_node(asked, 2), *targets = read_nodes(asked, 3, 1, &count);
    double *costs = push_array(lua, count, sizeof *costs);
    if (!call_finds(asked,
                    pathshm_distances(HANDLE, from, targets, count, call_options(asked), costs)))
        return with_status(asked);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        if (costs[i] == PATHSHM_NO_COST)
            lua_pushboolean(lua, false);
        else
            lua_pushnumber(lua, costs[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return with_status(asked);
}

static void set_node(call *asked, const char *name, pathshm_node node) {
    push_node(asked, node);
    lua_setfield(asked->lua, -2, name);
}

static int flood(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_node source = read_node(asked, 2);
    size_t count = asked->cache->info.nodes;
    if (asked->options.max_cost < PATHSHM_NO_LIMIT && count > FIRST_ROOM)
        count = FIRST_ROOM;
    pathshm_reached *reached;
    do {
        reached = push_array(lua, count, sizeof *reached);
        asked->status = pathshm_flood(HANDLE, source, call_options(asked), reached, count, &count);
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    if (asked->status != PATHSHM_OK)
        return with_status(asked);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(lua, 0, 3);
        set_node(asked, "node", reached[i].node);
        set_node(asked, "next", reached[i].next);
        set_real(lua, "cost", reached[i].cost);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return with_status(asked);
}

static lua_Integer held_number(lua_State *lua, const char *name) {
    lua_getfield(lua, 2, name);
    lua_Integer number = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return number;
}

static void adopt_held_shape(call *asked) {
    if (lua_getfield(asked->lua, 2, "shape") == LUA_TSTRING)
        for (uint32_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++)
            if (strcmp(lua_tostring(asked->lua, -1), shapes[shape]) == 0)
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
    lua_Integer first = luaL_optinteger(lua, 3, 1), checked_from = held_number(lua, "checked_from");
    luaL_argcheck(lua, first >= 1, 3, "a path starts at 1");
    adopt_held_shape(asked);
    uint64_t held = held_number(lua, checked_from && first >= checked_from ? "checked" : "stamp");
    uint64_t stamp = held;
    size_t count, cut = 0;
    if (held && held_number(lua, "generation") != (lua_Integer)asked->cache->info.generation) {
        asked->status = PATHSHM_CUT; /* its cells need not even be on the new map */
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
        set_count(lua, "checked", stamp);
        set_count(lua, "checked_from", first);
    }
    luaL_pushfail(lua);
    return 1;
}

static int node(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_node which = read_node(asked, 2);
    pathshm_node_state state;
    if (!call_finds(asked, pathshm_get_node(HANDLE, call_options(asked)->view, which, &state)))
        return 0;
    lua_newtable(lua);
    NODE_FIELDS(SET_COUNT, SET_FLAG, state)
    set_real(lua, "x", state.x);
    set_real(lua, "y", state.y);
    return 1;
}

const method query_methods[] = {
    {"path", path, 4},
    {"nearest", nearest, 4},
    {"distance", distance, 4},
    {"next_step", next_step, 4},
    {"reachable", reachable, 4},
    {"line_of_sight", line_of_sight, 4},
    {"distances", distances, 4},
    {"flood", flood, 3},
    {"first_cut", first_cut, 4},
    {"node", node, 3},
    {0},
};
