/* Many pairs in one call. Each returns a list of values, false where there is none, and a list of
 * statuses. */
#include "../common/pairs.h"
#include "call.h"

typedef struct pair_list {
    pathshm_pair *pairs;
    pathshm_status *statuses;
    size_t count;
} pair_list;

/* Of {start, goal}. */
static pair_list read_pairs(const call *asked) {
    lua_State *lua = asked->lua;
    pair_list list = {.count = list_length(lua, 2, "pairs")};
    list.pairs = push_array(lua, list.count, sizeof *list.pairs);
    list.statuses = push_array(lua, list.count, sizeof *list.statuses);
    for (size_t i = 0; i < list.count; i++) {
        if (lua_geti(lua, 2, (lua_Integer)i + 1) != LUA_TTABLE)
            luaL_error(lua, "pair %d must be {start, goal}", (int)i + 1);
        lua_geti(lua, -1, 1);
        lua_geti(lua, -2, 2);
        list.pairs[i].from = read_node(asked, -2);
        list.pairs[i].to = read_node(asked, -1);
        lua_pop(lua, 3);
    }
    return list;
}

/* Pushes the list of values, with false in every place. */
static bool begin_values(call *asked, const pair_list *list, pathshm_status status) {
    if (!call_finds(asked, status))
        return false;
    lua_createtable(asked->lua, (int)list->count, 0);
    for (size_t i = 0; i < list->count; i++) {
        lua_pushboolean(asked->lua, false);
        set_item(asked->lua, i);
    }
    return true;
}

static int with_statuses(lua_State *lua, const pair_list *list) {
    lua_createtable(lua, (int)list->count, 0);
    for (size_t i = 0; i < list->count; i++) {
        lua_pushstring(lua, pathshm_status_name(list->statuses[i]));
        set_item(lua, i);
    }
    return 2;
}

static int pair_distances(call *asked) {
    pair_list list = read_pairs(asked);
    double *costs = push_array(asked->lua, list.count, sizeof *costs);
    if (!begin_values(asked, &list,
                      pathshm_pair_distances(HANDLE, list.pairs, list.count, call_options(asked),
                                             costs, list.statuses)))
        return 0;
    for (size_t i = 0; i < list.count; i++) {
        if (is_found(list.statuses[i])) {
            lua_pushnumber(asked->lua, costs[i]);
            set_item(asked->lua, i);
        }
    }
    return with_statuses(asked->lua, &list);
}

static int pair_next_steps(call *asked) {
    pair_list list = read_pairs(asked);
    pathshm_node *steps = push_array(asked->lua, list.count, sizeof *steps);
    if (!begin_values(asked, &list,
                      pathshm_pair_next_steps(HANDLE, list.pairs, list.count, call_options(asked),
                                              steps, list.statuses)))
        return 0;
    for (size_t i = 0; i < list.count; i++) {
        if (is_found(list.statuses[i])) {
            push_node(asked, steps[i]);
            set_item(asked->lua, i);
        }
    }
    return with_statuses(asked->lua, &list);
}

static int pair_paths(call *asked) {
    pair_list list = read_pairs(asked);
    pathshm_result *results = push_array(asked->lua, list.count, sizeof *results);
    pathshm_node *nodes;
    pathshm_status status;
    size_t room = list.count * FIRST_ROOM_FOR_A_PAIR;
    do {
        nodes = push_array(asked->lua, room, sizeof *nodes);
        status = pathshm_pair_paths(HANDLE, list.pairs, list.count, call_options(asked), nodes,
                                    room, results, list.statuses);
    } while (status == PATHSHM_OK && (room = room_for_paths(results, list.statuses, list.count)));
    if (!begin_values(asked, &list, status))
        return 0;
    for (size_t i = 0; i < list.count; i++) {
        if (is_found(list.statuses[i])) {
            push_nodes(asked, nodes, results[i].length);
            describe_path(asked, &results[i]);
            set_item(asked->lua, i);
            nodes += results[i].length;
        }
    }
    return with_statuses(asked->lua, &list);
}

const method pair_methods[] = {
    {"pair_distances", pair_distances, 3},
    {"pair_next_steps", pair_next_steps, 3},
    {"pair_paths", pair_paths, 3},
    {0},
};
