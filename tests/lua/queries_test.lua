local help = ...
local pathshm = require "pathshm"
local expect, raises = help.expect, help.raises
local tests = {}

function tests.path_and_its_shapes()
    local cache = help.build("S#./..G")
    local path, status = cache:path({ 0, 0 }, { x = 2, y = 1 })
    expect("0,0 0,1 1,1 2,1; ok; 3; every_node", path, status, path.cost, path.shape)
    expect("0,0 0,1 2,1; ok", cache:path("0,0", "2,1", { shape = "turns" }))
    expect("0,0 0,1 2,1; ok", cache:path("0,0", "2,1", { shape = "any_angle" }))
    expect("3; ok", cache:distance({ 0, 0 }, { 2, 1 }))
    expect("0,1; ok", cache:next_step({ 0, 0 }, { 2, 1 }))
    expect("true; ok", cache:reachable({ 0, 0 }, { 2, 1 }))
    expect("false; cut", cache:line_of_sight({ 0, 0 }, { 2, 1 }))
    expect("true; ok", cache:line_of_sight({ 0, 1 }, { 2, 1 }))
end

function tests.outcomes_are_values()
    local cache = help.build("..#.")
    expect("nil; unreachable", cache:path({ 0, 0 }, { 3, 0 }))
    expect("nil; goal_blocked", cache:distance({ 0, 0 }, { 2, 0 }))
    expect("nil; start_blocked", cache:next_step({ 2, 0 }, { 0, 0 }))
    expect("0,0 1,0; partial", cache:path({ 0, 0 }, { 3, 0 }, { partial = true }))
    expect("false; partial", cache:reachable({ 0, 0 }, { 3, 0 }, { partial = true }))
end

function tests.options_reach_the_library()
    local cache = help.build("S.#G./..#../.....")
    local start, goal = { 0, 0 }, { 3, 0 }
    expect("nil; over_limit", cache:path(start, goal, { max_cost = 4 }))
    expect("nil; unreachable", cache:path(start, goal, { avoid = { { 2, 2 } } }))
    expect("0,0 1,0; ok", cache:path(start, goal, { range = 2 }))
    expect("nil; over_budget", cache:path(start, goal, { mode = "bstar", budget = 1 }))
    local memory = pathshm.memory(4)
    local first = cache:path(start, goal, { mode = "bstar", memory = memory })
    local second = cache:path(start, goal, { mode = "bstar", memory = memory, avoid = {} })
    expect("bstar; true", first.source, second.cost <= first.cost)
    assert(cache:block(start))
    expect("false; start_blocked", cache:reachable(start, goal))
    expect("true; ok", cache:reachable(start, goal, { leave_blocked_start = true }))
end

function tests.many_targets()
    local cache = help.build("....#.")
    local path = cache:nearest({ 1, 0 }, { { 5, 0 }, { 3, 0 }, { 0, 0 } })
    expect("1,0 0,0; 3", path, path.target)
    expect("false,2,1; ok", cache:distances({ 1, 0 }, { { 5, 0 }, { 3, 0 }, { 0, 0 } }))
    local reached = cache:flood({ 0, 0 }, { max_cost = 2 })
    expect("3; 2,0; 1,0; 2", #reached, reached[3].node, reached[3].next, reached[3].cost)
    expect("nil; start_blocked", cache:flood({ 4, 0 }))
end

function tests.long_answers()
    local cache = help.build(("."):rep(5000))
    local path = cache:path({ 0, 0 }, { 4999, 0 })
    expect("5000; 4999,0", #path, path[5000])
    expect("5000", #cache:pair_paths({ { { 0, 0 }, { 4999, 0 } } })[1])
    expect("5000; 4501", #cache:flood({ 0, 0 }), #cache:flood({ 0, 0 }, { max_cost = 4500 }))
end

function tests.a_buffer_is_used_again()
    local cache, buffer = help.build(".../#.#/..."), pathshm.buffer(4)
    expect("3; ok", cache:path_into(buffer, { 0, 0 }, { 1, 2 }))
    expect("4; 1; 2", #buffer, buffer:get(4))
    expect("nil; short_buffer", cache:path_into(buffer, { 0, 0 }, { 2, 2 }))
    raises("no such node", buffer.get, buffer, 1)
end

function tests.held_paths_on_a_mesh()
    local cache = help.build("v 0 0 0/v 4 0 0/v 4 0 4/v 0 0 4/v 8 0 0/v 8 0 4/f 1 2 3 4/f 2 5 6 3")
    local path = cache:path({ 1, 0, 1 }, { x = 7, y = 0, z = 1 })
    expect("nil", cache:first_cut(path))
    assert(cache:block({ 7, 0, 2, radius = 1, height = 1 }))
    expect("2", cache:first_cut(path))
    raises("z must be a number", cache.path, cache, { 1, 0 }, { 7, 0, 1 })
end

function tests.held_paths()
    local cache = help.build(".....")
    local path = cache:path({ 0, 0 }, { 4, 0 })
    expect("nil", cache:first_cut(path))
    assert(cache:block({ 1, 0 }))
    expect("2", cache:first_cut(path))
    expect("nil", cache:first_cut(path, 3))
    expect("nil", cache:first_cut(path, 4))
    expect("2", cache:first_cut(path))
    expect("4", cache:first_cut(path, 3, { avoid = { { 3, 0 } } }))
    expect("2", cache:first_cut({ { 0, 0 }, { 1, 0 } }))
    local corners = cache:path({ 2, 0 }, { 4, 0 }, { shape = "turns" })
    assert(cache:unblock({ 1, 0 }))
    expect("nil", cache:first_cut(corners))
end

function tests.graphs_by_name_and_id()
    local named = help.build("from,to,weight,oneway/gate,well,2,yes/well,Mühle,0.5,no")
    local path = named:path("gate", "Mühle")
    expect("gate,well,Mühle; 2.5", path, path.cost)
    expect("1; 3", #named:flood("gate", { toward_source = true }), #named:flood("gate"))
    raises('bad_node: no node is named "moat"', named.path, named, "gate", "moat")
    local numbered = help.build("p sp 3 2/a 1 2 7/a 2 3 1")
    expect("1,2,3; ok", numbered:path(1, 3))
    expect("2", tostring((numbered:next_step(1, 3))))
    raises("the ids are 1 to 3", numbered.path, numbered, 0, 3)
end

function tests.mistakes_raise()
    local cache = help.build("../..")
    local function ask(goal, options)
        return cache:path({ 0, 0 }, goal, options)
    end
    raises("2,0 is off the map", ask, { 2, 0 })
    raises("off the map", ask, { 2 ^ 32, 0 })
    raises("x must be a whole number", ask, { 0.5, 0 })
    raises("a node is {x, y}", ask, nil)
    raises("a node is {x, y}", ask, "1,1\0")
    raises("'oneway' is not a field", cache.apply, cache,
        { { "close", { 0, 0 }, { 1, 0 }, oneway = true } })
    raises("'max_cots' is not an option", ask, { 1, 1 }, { max_cots = 1 })
    raises("there is no mode 'fast'", ask, { 1, 1 }, { mode = "fast" })
    raises("budget is at least 1", ask, { 1, 1 }, { budget = 0 })
    raises("bad_argument", ask, { 1, 1 }, { max_cost = -1 })
    raises("pathshm.memory()", ask, { 1, 1 }, { memory = cache })
    raises("pathshm.cache expected", cache.path, {}, { 0, 0 }, { 1, 1 })
end

function tests.closing_during_a_call()
    local cache = help.build("...")
    local view = cache:view()
    local function closing(object)
        return setmetatable({}, { __index = function()
            object:close()
            return 0
        end })
    end
    raises("the view is closed", view.path, view, { 2, 0 }, closing(view))
    raises("the cache is closed", cache.path, cache, { 2, 0 }, closing(cache))
    raises("the cache is closed", cache.info, cache)
    cache:close()
end

return tests
