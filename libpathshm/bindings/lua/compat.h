/* The parts of Lua 5.4's C API that the module uses, for 5.3, 5.2, 5.1 and LuaJIT too. */
#ifndef PATHSHM_LUA_COMPAT_H
#define PATHSHM_LUA_COMPAT_H

#include <inttypes.h>
#include <lauxlib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#if LUA_VERSION_NUM < 502
#define luaL_checkversion(lua) ((void)0)
#define lua_rawlen lua_objlen
#define luaL_len(lua, index) ((lua_Integer)lua_objlen(lua, index))
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#define luaL_setmetatable(lua, type) (luaL_getmetatable(lua, type), lua_setmetatable(lua, -2))
#define lua_absindex compat_absindex
#define luaL_testudata compat_testudata
#define luaL_tolstring compat_tolstring

static inline int compat_absindex(lua_State *lua, int index) {
    return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(lua) + 1 + index;
}

static inline void *compat_testudata(lua_State *lua, int index, const char *type) {
    void *object = lua_touserdata(lua, index);
    if (!object || !lua_getmetatable(lua, index))
        return NULL;
    luaL_getmetatable(lua, type);
    bool same = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return same ? object : NULL;
}

static inline const char *compat_tolstring(lua_State *lua, int index, size_t *length) {
    if (lua_isstring(lua, index))
        lua_pushvalue(lua, index);
    else
        lua_pushstring(lua, luaL_typename(lua, index));
    return lua_tolstring(lua, -1, length);
}
#endif

#if LUA_VERSION_NUM < 503
#define lua_getfield(lua, table, name) (lua_getfield(lua, table, name), lua_type(lua, -1))

static inline int lua_geti(lua_State *lua, int table, lua_Integer position) {
    table = lua_absindex(lua, table);
    lua_pushinteger(lua, position);
    lua_gettable(lua, table);
    return lua_type(lua, -1);
}
#endif

/* Whether the value is a whole number. Before 5.3, Lua itself would round one that is not. */
static inline bool to_whole(lua_State *lua, int index, lua_Integer *whole) {
#if LUA_VERSION_NUM >= 503
    int is_whole;
    *whole = lua_tointegerx(lua, index, &is_whole);
    return is_whole;
#else
    double number = lua_tonumber(lua, index);
    *whole = number > -0x1p63 && number < 0x1p63 ? (lua_Integer)number : 0;
    return lua_isnumber(lua, index) && (double)*whole == number;
#endif
}

/* All 64 bits of a stamp or a generation: an integer, or text where numbers are doubles. */
static inline void push_id(lua_State *lua, uint64_t id) {
#if LUA_VERSION_NUM >= 503
    lua_pushinteger(lua, (lua_Integer)id);
#else
    char text[24];
    lua_pushlstring(lua, text, snprintf(text, sizeof text, "%" PRIu64, id));
#endif
}

/* 0 for what is not one. */
static inline uint64_t to_id(lua_State *lua, int index) {
#if LUA_VERSION_NUM >= 503
    return (uint64_t)lua_tointeger(lua, index);
#else
    return lua_type(lua, index) == LUA_TSTRING ? strtoull(lua_tostring(lua, index), NULL, 10) : 0;
#endif
}

#endif
