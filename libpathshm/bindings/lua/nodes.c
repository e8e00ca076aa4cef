/* Nodes from Lua and back: a cell is {x, y}, a graph's node its id or its name. */
#include "call.h"

#include <string.h>

void *push_array(lua_State *lua, size_t count, size_t size) {
    if (count > SIZE_MAX / 2 / size)
        luaL_error(lua, "the list is too long");
    return lua_newuserdatauv(lua, count * size, 0);
}

static lua_Integer to_integer(lua_State *lua, int index, const char *what) {
    int is_integer;
    lua_Integer value = lua_tointegerx(lua, index, &is_integer);
    if (!is_integer)
        luaL_error(lua, "%s must be a whole number, and not %s", what,
                   luaL_tolstring(lua, lua_absindex(lua, index), NULL));
    return value;
}

bool read_integer(lua_State *lua, int table, const char *name, int position, lua_Integer *value) {
    int top = lua_gettop(lua);
    bool present =
        lua_getfield(lua, table, name) != LUA_TNIL || lua_geti(lua, table, position) != LUA_TNIL;
    if (present)
        *value = to_integer(lua, -1, name);
    lua_settop(lua, top);
    return present;
}

pathshm_node read_node(const call *asked, int index) {
    lua_State *lua = asked->lua;
    index = lua_absindex(lua, index);
    pathshm_node node = PATHSHM_NO_NODE;
    lua_Integer x, y;
    int type = lua_type(lua, index);
    if (type == LUA_TNUMBER) {
        check_status(asked, node_of_id(asked->cache, to_integer(lua, index, "an id"), &node));
    } else if (type == LUA_TSTRING && strlen(lua_tostring(lua, index)) == lua_rawlen(lua, index)) {
        check_status(asked,
                     pathshm_node_parse(asked->cache->handle, lua_tostring(lua, index), &node));
    } else if (type == LUA_TTABLE && read_integer(lua, index, "x", 1, &x) &&
               read_integer(lua, index, "y", 2, &y)) {
        check_status(asked, node_of_cell(asked->cache, x, y, &node));
    } else {
        luaL_error(lua, "a node is {x, y}, an id or a name, and not this %s",
                   luaL_typename(lua, index));
    }
    return node;
}

pathshm_node *read_nodes(const call *asked, int list, lua_Integer first, size_t *count) {
    lua_State *lua = asked->lua;
    list = lua_absindex(lua, list);
    if (!lua_istable(lua, list))
        luaL_error(lua, "expected a list of nodes, and got a %s", luaL_typename(lua, list));
    lua_Integer last = luaL_len(lua, list);
    *count = last < first ? 0 : (size_t)(last - first + 1);
    pathshm_node *nodes = push_array(lua, *count, sizeof *nodes);
    for (size_t i = 0; i < *count; i++) {
        lua_geti(lua, list, first + (lua_Integer)i);
        nodes[i] = read_node(asked, -1);
        lua_pop(lua, 1);
    }
    return nodes;
}

void push_node(const call *asked, pathshm_node node) {
    lua_State *lua = asked->lua;
    const numbering *map = asked->cache;
    if (has_cells(map)) {
        uint32_t x = node % map->info.width, y = node / map->info.width;
        lua_createtable(lua, 2, 0);
        lua_pushinteger(lua, x);
        lua_rawseti(lua, -2, 1);
        lua_pushinteger(lua, y);
        lua_rawseti(lua, -2, 2);
    } else if (has_ids(map)) {
        lua_pushinteger(lua, map->first_id + node);
    } else {
        char name[PATHSHM_NAME_MAX] = "";
        pathshm_status status = pathshm_node_name(map->handle, node, name, sizeof name);
        /* After a replacement the query is asked again anyway. */
        if (status != PATHSHM_OK && !numbering_is_stale(map))
            check_status(asked, status);
        lua_pushstring(lua, name);
    }
}
