local help = ...
local pathshm = require "pathshm"
local expect, raises = help.expect, help.raises
local tests = {}

-- What another Lua process prints, with the cache attached as `cache`.
local function elsewhere(name, code)
    local command = [[%s -e 'cache = assert(require("pathshm").attach("%s", "w")) %s']]
    return (help.run(command:format(help.lua, name, code)):gsub("%s+", " "):gsub(" $", ""))
end

function tests.edits_cross_processes()
    local cache, name = help.build("S.G")
    assert(cache:block({ 1, 0 }))
    expect("nil unreachable", elsewhere(name, "print(cache:distance({0, 0}, {2, 0}))"))
    elsewhere(name, "assert(cache:unblock({1, 0}))")
    expect("2; ok", cache:distance({ 0, 0 }, { 2, 0 }))
    help.tool("cost " .. name .. " 3 1,0")
    expect("4; 3", cache:distance({ 0, 0 }, { 2, 0 }), cache:node({ 1, 0 }).cost)
end

function tests.views_are_private()
    local cache, name = help.build("S.G")
    local view = cache:view()
    expect("true", view:block({ 1, 0 }))
    expect("nil; unreachable", view:path({ 0, 0 }, { 2, 0 }))
    expect("true; false", view:node({ 1, 0 }).blocked, cache:node({ 1, 0 }).blocked)
    expect("true ok", elsewhere(name, "print(cache:reachable({0, 0}, {2, 0}))"))
    view:clear()
    elsewhere(name, "assert(cache:set_cost(2, {1, 0}))")
    expect("3; ok", view:distance({ 0, 0 }, { 2, 0 }))
end

function tests.a_view_keeps_its_cache()
    local view = help.build("S.G"):view()
    collectgarbage()
    expect("2; ok", view:distance({ 0, 0 }, { 2, 0 }))
end

function tests.batches_are_whole_or_absent()
    local cache = help.build(".../...")
    assert(cache:cover({ 0, 0, 2, 2 }, { x = 1, y = 0, width = 2, height = 1 }))
    expect("2; 0", cache:node({ 1, 0 }).covers, cache:node({ 2, 1 }).covers)
    assert(cache:apply({ { "uncover", { 0, 0, 2, 2 } }, { "set_cost", { 0, 0 }, 9 } }))
    expect("1; 9", cache:node({ 1, 0 }).covers, cache:node({ 0, 0 }).cost)
    raises("bad_", cache.apply, cache, { { "block", { 0, 1 } }, { "uncover", { 0, 1 } } })
    raises("edit 2 must be", cache.apply, cache, { { "block", { 0, 1 } }, { "melt", { 0, 1 } } })
    raises("1 to 255", cache.set_cost, cache, 65537, { 0, 1 })
    raises("at least 1", cache.block, cache, { 0, 1, 0, 0 })
    expect("true; 1", cache:node({ 0, 1 }).open, cache:node({ 0, 1 }).cost)
end

function tests.failures_are_returned()
    local _, name = help.build("S.G")
    expect("no_cache", select(3, pathshm.attach(name .. "-missing")))
    local reader = assert(pathshm.attach(name))
    local done, message, status = reader:block({ 1, 0 })
    expect("nil; denied; true", done, status, message:find("reading only") ~= nil)
end

function tests.repair_and_sync()
    local cache, name = help.build("..../....")
    local version = assert(cache:block({ 1, 0 }))
    expect("timeout", select(3, cache:sync(version, 0)))
    elsewhere(name, "assert(cache:repair())")
    expect("true; 0", cache:sync(), cache:stats().pending_edits)
    assert(cache:repair())
    expect("busy", elsewhere(name, "print((select(3, cache:repair())))"))
    expect("false", cache:repair_wait(0))
    elsewhere(name, "assert(cache:unblock({1, 0}))")
    expect("true", cache:repair_wait(60))
    cache:resign()
    expect("false", cache:stats().repairer_alive)
end

function tests.a_replaced_map_has_its_own_cells()
    local cache, name = help.build("...../.....")
    local path, view = cache:path({ 0, 0 }, { 4, 1 }), cache:view()
    assert(view:block({ 1, 1 }))
    help.rebuild(name, "../#./..", "--replace")
    expect("0,0 1,0 1,1 1,2 0,2; 2", cache:path({ 0, 0 }, { 0, 2 }), cache:info().width)
    expect("1", cache:first_cut(path))
    raises("gone: ", view.path, view, { 0, 0 }, { 1, 0 })
end

function tests.an_edit_reaches_the_cell_that_it_names()
    local cache, name = help.build("...../.....")
    local before = cache:info().generation
    local replacing = setmetatable({ y = 1 }, { __index = function(cell, key)
        if key ~= "x" then return nil end
        cell.x = 1
        help.rebuild(name, "../../../..", "--replace")
        return 1
    end })
    assert(cache:block(replacing))
    expect("1,1", cache:edits()[1].node)
    expect("gone", select(3, cache:apply({}, { generation = before })))
end

function tests.the_feed()
    local cache, name = help.build("..../....")
    local since = cache:state()
    expect("false", cache:wait(since, 0))
    elsewhere(name, "assert(cache:block({1, 0}))")
    expect("true", cache:wait(since, 60))
    local changes, after = cache:changes(since)
    expect("1,0; true; true", changes[1].node, changes[1].blocked,
        after.hash == cache:stats().state_hash)
    expect("true", table.concat(pathshm.caches(), " "):find(name, 1, true) ~= nil)
end

function tests.save()
    local cache, name = help.build("S.G")
    local file = os.tmpname()
    assert(cache:block({ 1, 0 }))
    assert(cache:save(file))
    assert(cache:unblock({ 1, 0 }))
    help.tool(("build %s %s --replace"):format(name, file))
    os.remove(file)
    expect("true", cache:node({ 1, 0 }).blocked)
end

function tests.no_globals()
    expect("nil", help.run(help.lua .. [[ -e 'require "pathshm" io.write(tostring(pathshm))']]))
end

return tests
