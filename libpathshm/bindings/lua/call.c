#include "call.h"

#include <string.h>

static int raise_error(lua_State *lua, pathshm_status status, const char *message) {
    return luaL_error(lua, "%s: %s", pathshm_status_name(status), message);
}

static const char *last_error(const call *asked) {
    return asked->cache->handle ? pathshm_last_error(asked->cache->handle) : "the cache is closed";
}

int report_error(lua_State *lua, pathshm_status status, const char *message) {
    if (status == PATHSHM_BAD_ARGUMENT || status == PATHSHM_BAD_NODE)
        return raise_error(lua, status, message);
    lua_pushstring(lua, message);
    luaL_pushfail(lua);
    lua_insert(lua, -2);
    lua_pushstring(lua, pathshm_status_name(status));
    return 3;
}

void check_status(const call *asked, pathshm_status status) {
    if (status != PATHSHM_OK)
        raise_error(asked->lua, status, last_error(asked));
}

bool call_finds(call *asked, pathshm_status status) {
    asked->status = status;
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

const pathshm_options *call_options(call *asked) {
    if (asked->view && !*asked->view)
        raise_error(asked->lua, PATHSHM_BAD_ARGUMENT, "the view is closed");
    asked->options.view = asked->view ? *asked->view : NULL;
    asked->options.memory = asked->memory ? *asked->memory : NULL;
    return &asked->options;
}

static uint32_t read_word(lua_State *lua, const char *option, const char *const *words) {
    for (uint32_t i = 0; words[i]; i++)
        if (lua_type(lua, -1) == LUA_TSTRING && strcmp(lua_tostring(lua, -1), words[i]) == 0)
            return i;
    return luaL_error(lua, "there is no %s '%s'", option,
                      luaL_tolstring(lua, lua_gettop(lua), NULL));
}

static double read_real(lua_State *lua, const char *option) {
    if (!lua_isnumber(lua, -1))
        luaL_error(lua, "%s must be a number", option);
    return lua_tonumber(lua, -1);
}

static uint64_t read_budget(lua_State *lua) {
    double budget = read_real(lua, "budget");
    if (!(budget >= 1))
        luaL_error(lua, "a budget is at least 1; nil is no limit");
    return budget < 0x1p63 ? (uint64_t)budget : 0;
}

static uint32_t flag_named(const char *name) {
    return strcmp(name, "partial") == 0               ? PATHSHM_ALLOW_PARTIAL
           : strcmp(name, "leave_blocked_start") == 0 ? PATHSHM_LEAVE_BLOCKED_START
           : strcmp(name, "toward_source") == 0       ? PATHSHM_TOWARD_SOURCE
                                                      : 0;
}

/* The value is on top. What must outlive the loop over the options goes under the key. */
static void read_option(call *asked, const char *name) {
    static const char *const modes[] = {MODE_WORDS, NULL}, *const shapes[] = {SHAPE_WORDS, NULL};
    lua_State *lua = asked->lua;
    pathshm_options *options = &asked->options;
    if (flag_named(name)) {
        options->flags |= lua_toboolean(lua, -1) ? flag_named(name) : 0;
    } else if (strcmp(name, "mode") == 0) {
        options->mode = read_word(lua, name, modes);
    } else if (strcmp(name, "shape") == 0) {
        options->shape = read_word(lua, name, shapes);
    } else if (strcmp(name, "max_cost") == 0) {
        options->max_cost = read_real(lua, name);
    } else if (strcmp(name, "range") == 0) {
        options->range = read_real(lua, name);
    } else if (strcmp(name, "budget") == 0) {
        options->budget = read_budget(lua);
    } else if (strcmp(name, "avoid") == 0) {
        options->avoid = read_nodes(asked, -1, 1, &options->avoid_count);
        lua_insert(lua, -3);
    } else if (strcmp(name, "memory") == 0) {
        asked->memory = luaL_testudata(lua, -1, MEMORY_TYPE);
        if (!asked->memory)
            luaL_error(lua, "memory must come from pathshm.memory()");
        lua_pushvalue(lua, -1);
        lua_insert(lua, -3);
    } else {
        luaL_error(lua, "'%s' is not an option of a query", name);
    }
}

static void read_options(call *asked, int table) {
    lua_State *lua = asked->lua;
    if (lua_isnil(lua, table))
        return;
    luaL_checktype(lua, table, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        luaL_argcheck(lua, lua_type(lua, -2) == LUA_TSTRING, table, "options have names");
        read_option(asked, lua_tostring(lua, -2));
    }
}

static numbering *find_cache(lua_State *lua, pathshm_view **view) {
    if (!view)
        return luaL_checkudata(lua, 1, CACHE_TYPE);
    lua_getiuservalue(lua, 1, 1);
    numbering *cache = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return cache;
}

int call_method(lua_State *lua) {
    const method *what = lua_touserdata(lua, lua_upvalueindex(1));
    pathshm_view **view = luaL_testudata(lua, 1, VIEW_TYPE);
    numbering *cache = find_cache(lua, view);
    for (;;) {
        call asked = {lua, cache, view, .options = PATHSHM_OPTIONS_INIT};
        check_status(&asked, numbering_refresh(cache));
        if (what->options_at) {
            lua_settop(lua, what->options_at);
            read_options(&asked, what->options_at);
        }
        int results = what->run(&asked);
        if (what->options_at && numbering_is_stale(cache))
            continue;
        if (asked.status >= 0)
            return results;
        /* From a query, nil already means that there is no path. */
        return (what->options_at ? raise_error : report_error)(lua, asked.status,
                                                               last_error(&asked));
    }
}
