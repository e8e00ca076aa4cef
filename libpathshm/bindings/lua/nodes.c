/* Nodes, points and records from Lua and back: a cell is {x, y}, a graph's node its id or name. */
#include "call.h"

/* Pushes table[name] or else table[position], and tells whether either is there. */
static bool push_member(lua_State *lua, int table, const char *name, int position) {
    if (lua_getfield(lua, table, name) != LUA_TNIL)
        return true;
    lua_pop(lua, 1);
    return lua_geti(lua, table, position) != LUA_TNIL;
}

bool read_integer(lua_State *lua, int table, const char *name, int position, lua_Integer *value) {
    bool present = push_member(lua, table, name, position);
    if (present)
        *value = read_whole(lua, -1, name);
    lua_pop(lua, 1);
    return present;
}

pathshm_node read_node(const call *asked, int index) {
    lua_State *lua = asked->lua;
    index = lua_absindex(lua, index);
    pathshm_node node = PATHSHM_NO_NODE;
    lua_Integer x, y;
    int type = lua_type(lua, index);
    if (type == LUA_TNUMBER) {
        check_status(asked, node_of_id(asked->cache, read_whole(lua, index, "an id"), &node));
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
    lua_Integer last = (lua_Integer)list_length(lua, list, "nodes");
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

void set_node(const call *asked, const char *name, pathshm_node node) {
    push_node(asked, node);
    lua_setfield(asked->lua, -2, name);
}

void read_point(lua_State *lua, int index, bool needs_z, double point[3]) {
    static const char *const axes[] = {"x", "y", "z"};
    index = lua_absindex(lua, index);
    if (!lua_istable(lua, index))
        luaL_error(lua, "a position is {x, y, z}, and not this %s", luaL_typename(lua, index));
    for (int i = 0; i < 3; i++) {
        point[i] = push_member(lua, index, axes[i], i + 1) || i < 2 || needs_z
                       ? read_real(lua, -1, axes[i])
                       : 0;
        lua_pop(lua, 1);
    }
}

void push_point(lua_State *lua, const double point[3]) {
    lua_createtable(lua, 3, 0);
    for (size_t i = 0; i < 3; i++) {
        lua_pushnumber(lua, point[i]);
        set_item(lua, i);
    }
}

void push_record(lua_State *lua, const field *fields, const void *record) {
    lua_newtable(lua);
    for (; fields->name; fields++) {
        char hash[HASH_TEXT_SIZE];
        field_value value = field_get(fields, record, hash);
        if (value.type == VALUE_NONE)
            continue;
        if (value.type == VALUE_INTEGER)
            lua_pushinteger(lua, value.integer);
        else if (value.type == VALUE_ID)
            push_id(lua, value.integer);
        else if (value.type == VALUE_TRUTH)
            lua_pushboolean(lua, (int)value.integer);
        else if (value.type == VALUE_REAL)
            lua_pushnumber(lua, value.reals[0]);
        else if (value.type == VALUE_POINT)
            push_point(lua, value.reals);
        else
            lua_pushstring(lua, value.text);
        lua_setfield(lua, -2, fields->name);
    }
}

void describe_path(const call *asked, const pathshm_result *result) {
    lua_State *lua = asked->lua;
    set_real(lua, "cost", result->cost);
    set_word(lua, "source", pathshm_source_name(result->source));
    set_word(lua, "shape", shape_words[asked->options.shape]);
    set_count(lua, "expanded", result->expanded);
    set_id(lua, "stamp", result->stamp);
    set_id(lua, "generation", asked->cache->info.generation);
}

void push_nodes(const call *asked, const pathshm_node *nodes, size_t count) {
    lua_createtable(asked->lua, (int)count, 8);
    for (size_t i = 0; i < count; i++) {
        push_node(asked, nodes[i]);
        set_item(asked->lua, i);
    }
}
