/* Edits, to a cache or to a view. */
#include "call.h"

#include <string.h>

static void check_fault(lua_State *lua, const char *fault) {
    if (fault)
        report_error(lua, PATHSHM_BAD_ARGUMENT, fault);
}

static pathshm_edit read_edit(const call *asked, uint16_t action, int place, lua_Integer cost) {
    lua_State *lua = asked->lua;
    pathshm_edit edit = {.action = action, .node = read_node(asked, place)};
    lua_Integer width, height = 0;
    if (lua_istable(lua, place) && read_integer(lua, place, "width", 3, &width)) {
        read_integer(lua, place, "height", 4, &height);
        check_fault(lua, edit_set_size(&edit, width, height));
    }
    if (action == PATHSHM_SET_COST)
        check_fault(lua, edit_set_cost(&edit, cost));
    return edit;
}

static int commit(call *asked, const pathshm_edit *edits, size_t count) {
    uint64_t version = 0;
    pathshm *handle = asked->cache->handle;
    asked->status = call_options(asked)->view
                        ? pathshm_view_apply(handle, *asked->view, edits, count)
                        : pathshm_apply(handle, edits, count, &version);
    if (asked->status == PATHSHM_OK && numbering_has_changed(asked->cache))
        return report_error(asked->lua, PATHSHM_GONE, RENUMBERED_MESSAGE);
    if (asked->view)
        lua_pushboolean(asked->lua, true);
    else
        lua_pushinteger(asked->lua, (lua_Integer)version);
    return 1;
}

static int edit_places(call *asked, uint16_t action) {
    lua_State *lua = asked->lua;
    lua_Integer cost = action == PATHSHM_SET_COST ? luaL_checkinteger(lua, 2) : 0;
    int first = action == PATHSHM_SET_COST ? 3 : 2, count = lua_gettop(lua) - first + 1;
    pathshm_edit *edits = push_array(lua, count, sizeof *edits);
    for (int i = 0; i < count; i++)
        edits[i] = read_edit(asked, action, first + i, cost);
    return commit(asked, edits, count);
}

static uint16_t read_action(lua_State *lua, int edit, size_t number) {
    static const char *const actions[] = {ACTION_WORDS, NULL};
    if (lua_istable(lua, edit) && lua_geti(lua, edit, 1) == LUA_TSTRING)
        for (uint16_t i = 0; actions[i]; i++)
            if (strcmp(lua_tostring(lua, -1), actions[i]) == 0)
                return PATHSHM_BLOCK + i;
    return luaL_error(lua,
                      "edit %I must be {action, place}, with the action block, unblock, set_cost, "
                      "cover or uncover",
                      (lua_Integer)number);
}

static int apply(call *asked) {
    lua_State *lua = asked->lua;
    luaL_checktype(lua, 2, LUA_TTABLE);
    size_t count = (size_t)luaL_len(lua, 2);
    pathshm_edit *edits = push_array(lua, count, sizeof *edits);
    int edit = lua_gettop(lua) + 1;
    for (size_t i = 0; i < count; i++) {
        lua_geti(lua, 2, (lua_Integer)i + 1);
        uint16_t action = read_action(lua, edit, i + 1);
        lua_Integer cost = 0;
        read_integer(lua, edit, "cost", 3, &cost);
        lua_geti(lua, edit, 2);
        edits[i] = read_edit(asked, action, lua_gettop(lua), cost);
        lua_settop(lua, edit - 1);
    }
    return commit(asked, edits, count);
}

static int block(call *asked) {
    return edit_places(asked, PATHSHM_BLOCK);
}

static int unblock(call *asked) {
    return edit_places(asked, PATHSHM_UNBLOCK);
}

static int set_cost(call *asked) {
    return edit_places(asked, PATHSHM_SET_COST);
}

static int cover(call *asked) {
    return edit_places(asked, PATHSHM_COVER);
}

static int uncover(call *asked) {
    return edit_places(asked, PATHSHM_UNCOVER);
}

const method edit_methods[] = {
    {"apply", apply, 0},
    {"block", block, 0},
    {"unblock", unblock, 0},
    {"set_cost", set_cost, 0},
    {"cover", cover, 0},
    {"uncover", uncover, 0},
    {0},
};
