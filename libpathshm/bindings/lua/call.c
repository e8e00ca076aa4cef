#include "call.h"

bool call_finds(call *asked, pathshm_status status) {
    asked->status = status;
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

int with_status(call *asked) {
    if (!call_finds(asked, asked->status))
        lua_pushnil(asked->lua);
    lua_pushstring(asked->lua, pathshm_status_name(asked->status));
    return 2;
}

int as_truth(call *asked, pathshm_status status) {
    asked->status = status;
    lua_pushboolean(asked->lua, status == PATHSHM_OK);
    lua_pushstring(asked->lua, pathshm_status_name(status));
    return 2;
}

int done(call *asked, pathshm_status status) {
    lua_pushboolean(asked->lua, call_finds(asked, status));
    return 1;
}

const pathshm_options *call_options(call *asked) {
    if (asked->view && !*asked->view)
        raise_error(asked->lua, PATHSHM_BAD_ARGUMENT, "the view is closed");
    asked->options.view = asked->view ? *asked->view : NULL;
    asked->options.memory = asked->memory ? *asked->memory : NULL;
    return &asked->options;
}

static uint32_t read_word(lua_State *lua, const char *option, const char *const *words) {
    const char *word = luaL_tolstring(lua, lua_gettop(lua), NULL);
    int index = word_index(words, word);
    if (index < 0)
        luaL_error(lua, "there is no %s '%s'", option, word);
    lua_pop(lua, 1);
    return index;
}

static uint64_t read_budget(lua_State *lua) {
    double budget = read_real(lua, -1, "budget");
    if (!(budget >= 1))
        luaL_error(lua, "a budget is at least 1; nil is no limit");
    return budget < 0x1p63 ? (uint64_t)budget : 0;
}

/* Keeps the value on top alive, under the key. */
static void anchor(lua_State *lua) {
    lua_pushvalue(lua, -1);
    lua_insert(lua, -3);
}

/* The value is on top. What must outlive the loop over the options goes under the key. */
static void read_option(call *asked, const char *name) {
    lua_State *lua = asked->lua;
    pathshm_options *options = &asked->options;
    int flag = word_index(flag_words, name);
    if (flag >= 0) {
        options->flags |= (uint32_t)lua_toboolean(lua, -1) << flag;
    } else if (strcmp(name, "profile") == 0) {
        options->profile = read_text(lua, -1, name);
        anchor(lua);
    } else if (strcmp(name, "named_view") == 0) {
        options->named_view = read_text(lua, -1, name);
        anchor(lua);
    } else if (strcmp(name, "reach") == 0) {
        read_point(lua, -1, true, options->reach);
    } else if (strcmp(name, "mode") == 0) {
        options->mode = read_word(lua, name, mode_words);
    } else if (strcmp(name, "shape") == 0) {
        options->shape = read_word(lua, name, shape_words);
    } else if (strcmp(name, "max_cost") == 0) {
        options->max_cost = read_real(lua, -1, name);
    } else if (strcmp(name, "range") == 0) {
        options->range = read_real(lua, -1, name);
    } else if (strcmp(name, "budget") == 0) {
        options->budget = read_budget(lua);
    } else if (strcmp(name, "avoid") == 0) {
        options->avoid = read_nodes(asked, -1, 1, &options->avoid_count);
        lua_insert(lua, -3);
    } else if (strcmp(name, "memory") == 0) {
        asked->memory = luaL_testudata(lua, -1, MEMORY_TYPE);
        if (!asked->memory)
            luaL_error(lua, "memory must come from pathshm.memory()");
        anchor(lua);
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
    lua_getuservalue(lua, 1);
    lua_rawgeti(lua, -1, 1);
    numbering *cache = lua_touserdata(lua, -1);
    lua_pop(lua, 2);
    return cache;
}

int call_method(lua_State *lua) {
    const method *what = lua_touserdata(lua, lua_upvalueindex(1));
    pathshm_view **view = luaL_testudata(lua, 1, VIEW_TYPE);
    numbering *cache = find_cache(lua, view);
    int arguments = what->options_at ? what->options_at : lua_gettop(lua);
    for (;;) {
        call asked = {lua, cache, view, .name = what->name, .options = PATHSHM_OPTIONS_INIT};
        check_status(&asked, numbering_refresh(cache));
        lua_settop(lua, arguments);
        /* Lua promises 20 free slots, and the options alone may anchor several. */
        luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
        if (what->options_at)
            read_options(&asked, what->options_at);
        int results = what->run(&asked);
        if (asked.again || (what->options_at && numbering_is_stale(cache)))
            continue;
        if (asked.status >= 0)
            return results;
        /* From a query, nil already means that there is no path. */
        return (what->options_at ? raise_error : report_error)(lua, asked.status,
                                                               last_error(&asked));
    }
}
