/* pathshm.builder: the function behind pathshm.build(), with libpathshm-build linked in. */
#include "../common/recipe.h"
#include "values.h"

#define RECIPE_TYPE "pathshm.recipe"

static int recipe_close(lua_State *lua) {
    recipe_free(luaL_checkudata(lua, 1, RECIPE_TYPE));
    return 0;
}

static bool set_text(lua_State *lua, recipe *job, const field *which) {
    if (!lua_isstring(lua, -1))
        luaL_error(lua, "%s must be a string", which->name);
    size_t bytes;
    const char *text = lua_tolstring(lua, -1, &bytes);
    return recipe_set_bytes(job, which, text, bytes);
}

static bool set_numbers(lua_State *lua, recipe *job, const field *which) {
    size_t count = list_length(lua, -1, "numbers");
    double *numbers = push_array(lua, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        lua_geti(lua, -2, (lua_Integer)i + 1);
        numbers[i] = read_real(lua, -1, which->name);
        lua_pop(lua, 1);
    }
    return recipe_set_bytes(job, which, numbers, count * sizeof *numbers);
}

static bool set_profiles(lua_State *lua, recipe *job, const field *which) {
    size_t count = list_length(lua, -1, "profiles");
    for (size_t i = 1; i <= count; i++) {
        lua_geti(lua, -1, (lua_Integer)i);
        if (!set_text(lua, job, which))
            return false;
        lua_pop(lua, 1);
    }
    return true;
}

/* The value is on top. */
static void set(lua_State *lua, recipe *job, const char *name) {
    const field *which = recipe_field(name);
    if (!which) {
        luaL_error(lua, "'%s' is not an option of a build", name);
        return;
    }
    int top = lua_gettop(lua);
    bool taken = which->kind == FIELD_FLAG ? recipe_set_number(job, which, lua_toboolean(lua, -1))
                 : field_takes_number(which)
                     ? recipe_set_number(job, which, read_real(lua, -1, name))
                 : which->kind == FIELD_NUMBERS ? set_numbers(lua, job, which)
                 : which->kind == FIELD_PROFILE ? set_profiles(lua, job, which)
                                                : set_text(lua, job, which);
    if (!taken)
        raise_error(lua, PATHSHM_BAD_ARGUMENT, job->error.message);
    lua_settop(lua, top);
}

static void set_lines(lua_State *lua, const char *name, const char *lines) {
    lua_newtable(lua);
    const char *end;
    for (size_t i = 0; lines && (end = strchr(lines, '\n')); lines = end + 1, i++) {
        lua_pushlstring(lua, lines, end - lines);
        set_item(lua, i);
    }
    lua_setfield(lua, -2, name);
}

static int build(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TTABLE);
    recipe *job = push_object(lua, sizeof *job, RECIPE_TYPE);
    recipe_init(job);
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1))
        set(lua, job, read_text(lua, -2, "an option's name"));
    lua_pushvalue(lua, 1);
    set(lua, job, "name");
    pathshm_status status = recipe_run(job);
    if (status != PATHSHM_OK)
        return report_error(lua, status, job->error.message);
    lua_newtable(lua);
    set_word(lua, "summary", job->summary ? job->summary : "");
    set_lines(lua, "warnings", job->warnings);
    set_lines(lua, "dropped", job->dropped);
    recipe_free(job);
    return 1;
}

PATHSHM_API int luaopen_pathshm_builder(lua_State *lua);

int luaopen_pathshm_builder(lua_State *lua) {
    luaL_checkversion(lua);
    luaL_newmetatable(lua, RECIPE_TYPE);
    set_function(lua, "__gc", recipe_close);
    lua_pushcfunction(lua, build);
    return 1;
}
