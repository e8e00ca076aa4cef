/* Plain values to and from Lua, for the module and for its builder. */
#ifndef PATHSHM_LUA_VALUES_H
#define PATHSHM_LUA_VALUES_H

#include "compat.h"

#include <pathshm.h>
#include <string.h>

static inline int raise_error(lua_State *lua, pathshm_status status, const char *message) {
    return luaL_error(lua, "%s: %s", pathshm_status_name(status), message);
}

/* Raises a mistake of the caller's. Returns other errors as nil, a message and the status. */
static inline int report_error(lua_State *lua, pathshm_status status, const char *message) {
    if (status == PATHSHM_BAD_ARGUMENT || status == PATHSHM_BAD_NODE)
        return raise_error(lua, status, message);
    lua_pushstring(lua, message);
    lua_pushnil(lua);
    lua_insert(lua, -2);
    lua_pushstring(lua, pathshm_status_name(status));
    return 3;
}

/* Pushes a userdata with room for `count` items. */
static inline void *push_array(lua_State *lua, size_t count, size_t size) {
    if (count > SIZE_MAX / 2 / size)
        luaL_error(lua, "the list is too long");
    return lua_newuserdata(lua, count * size);
}

/* Zeroed, so that its finaliser is safe before it is filled. */
static inline void *push_object(lua_State *lua, size_t size, const char *type) {
    void *object = memset(lua_newuserdata(lua, size), 0, size);
    luaL_setmetatable(lua, type);
    return object;
}

/* Raises unless the value is a string that C reads whole. */
static inline const char *read_text(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TSTRING ||
        strlen(lua_tostring(lua, index)) != lua_rawlen(lua, index))
        luaL_error(lua, "%s must be a string without null characters", what);
    return lua_tostring(lua, index);
}

static inline double read_real(lua_State *lua, int index, const char *what) {
    if (!lua_isnumber(lua, index))
        luaL_error(lua, "%s must be a number", what);
    return lua_tonumber(lua, index);
}

static inline lua_Integer read_whole(lua_State *lua, int index, const char *what) {
    lua_Integer value;
    if (!to_whole(lua, index, &value))
        luaL_error(lua, "%s must be a whole number, and not %s", what,
                   luaL_tolstring(lua, lua_absindex(lua, index), NULL));
    return value;
}

static inline size_t list_length(lua_State *lua, int index, const char *of_what) {
    if (!lua_istable(lua, index))
        luaL_error(lua, "expected a list of %s, and got a %s", of_what, luaL_typename(lua, index));
    lua_Integer length = luaL_len(lua, index);
    return length > 0 ? (size_t)length : 0;
}

/* Pops a value into the list under it. `index` counts from 0. */
static inline void set_item(lua_State *lua, size_t index) {
    lua_rawseti(lua, -2, (int)index + 1);
}

static inline void set_count(lua_State *lua, const char *name, uint64_t value) {
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, name);
}

static inline void set_id(lua_State *lua, const char *name, uint64_t id) {
    push_id(lua, id);
    lua_setfield(lua, -2, name);
}

static inline void set_real(lua_State *lua, const char *name, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, name);
}

static inline void set_word(lua_State *lua, const char *name, const char *word) {
    lua_pushstring(lua, word);
    lua_setfield(lua, -2, name);
}

static inline void set_function(lua_State *lua, const char *name, lua_CFunction function) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
}

#endif
