-- Plays cases.txt through the Lua binding, under any version of Lua.
local pathshm = require "pathshm"
local name, saved = arg[1], arg[2]
local memory, cache, view, state = pathshm.memory(), nil, nil, nil

local function split(text, separator, convert)
    local parts = {}
    for part in text:gmatch("[^" .. separator .. "]+") do
        parts[#parts + 1] = convert and convert(part) or part
    end
    return parts
end

local function numbers(text) return split(text, ",", tonumber) end

local function place(word)
    local parts = split(word, ":")
    if #parts == 1 then return word:find(",") and numbers(word) or word end
    local at = numbers(parts[2])
    at.link, at.extent = parts[1] == "link", parts[3] and numbers(parts[3])
    return at
end

local function places(word) return split(word, "/", place) end

local function each(list, convert)
    local made = {}
    for i, item in ipairs(list) do made[i] = convert(item, i) end
    return made
end

local function option(key, value)
    if key == "memory" then return memory end
    if key == "avoid" then return places(value) end
    if key == "profiles" then return split(value, "/") end
    return key == "reach" and numbers(value) or tonumber(value) or value
end

local function text(value)
    if type(value) ~= "table" then return value == nil and "none" or tostring(value) end
    local before = value.cost and value.cost .. " " or ""
    local after = value.target and " target " .. value.target - 1 or value.link == 1 and " link"
    return before .. table.concat(each(value, text), " ") .. (after or "")
end

local function answer(value, status) return { status, value or {} } end

local function must(value, message, status)
    if not value then error(status .. ": " .. message) end
    return value, message
end

local function build(options)
    options.replace = true
    local report = must(pathshm.build(name, options))
    cache = cache or must(pathshm.attach(name, "w"))
    view = view or cache:view()
    return { "ok", #report.dropped }
end

local function follow(changes, after)
    state = after
    return { after.version, each(changes, function(change) return change.kind end) }
end

local function in_pairs(verb)
    return function(on, o, a)
        local ends, list = places(a), {}
        for i = 1, #ends, 2 do list[#list + 1] = { ends[i], ends[i + 1] } end
        local values, statuses = on[verb](on, list, o)
        return each(statuses, function(status, i) return answer(values[i], status) end)
    end
end

local function between(verb)
    return function(on, o, a, b) return answer(on[verb](on, place(a), place(b), o)) end
end

local verbs = {
    path = between "path", distance = between "distance", next_step = between "next_step",
    pair_distances = in_pairs "pair_distances", pair_next_steps = in_pairs "pair_next_steps",
    pair_paths = in_pairs "pair_paths",
}
function verbs.build(_, o, file)
    o.file = file
    return build(o)
end
function verbs.mesh(_, o, a, b, c, d)
    return build { vertices = numbers(a), indices = numbers(b), sizes = numbers(c),
        off_mesh_links = numbers(d), profiles = o.profiles }
end
function verbs.reload() return must(cache:save(saved)) and build { file = saved }[1] end
function verbs.info()
    local info = cache:info()
    return { info.width, info.height, info.nodes, info.moves, info.profiles }
end
function verbs.profiles()
    return each(cache:profiles(), function(p)
        return { p.name, p.unit_size, p.costs[1], p.by_area }
    end)
end
function verbs.reachable(on, o, a, b) return (select(2, on:reachable(place(a), place(b), o))) end
function verbs.sight(on, o, a, b) return (on:line_of_sight(place(a), place(b), o)) end
function verbs.nearest(on, o, a, b) return answer(on:nearest(place(a), places(b), o)) end
function verbs.distances(on, o, a, b)
    local costs, status = on:distances(place(a), places(b), o)
    return { status, each(costs, function(cost) return cost or -1 end) }
end
function verbs.flood(on, o, a)
    local reached, status = on:flood_many(places(a), o)
    return { status, #reached }
end
function verbs.random(on, o, a, b)
    if #place(a) == 2 then return answer(on:random_reachable(place(a), b, o)) end
    local found, status = on:random_point(place(a), nil, b, o)
    return { status, found.node }
end
function verbs.locate(on, o, a)
    local found, status = on:locate(place(a), o)
    return { status, found.node }
end
function verbs.raycast(on, o, a, b)
    local hit, status = on:raycast(place(a), place(b), o)
    return { status, hit.fraction, hit.at }
end
function verbs.polygon(on, _, a)
    local found = on:polygon(tonumber(a))
    return { #found.vertices, found.one_way, found.user_id }
end
function verbs.fence_would_cut(on, _, a, b, c)
    local cut = on:would_cut({ { "close", place(a), place(b) } }, places(c))
    return cut and cut - 1
end
function verbs.would_cut(on, o, a, b)
    local cut = on:would_cut({ { "block", place(a) } }, places(b), o)
    return cut and cut - 1
end
function verbs.first_cut(on, o, a)
    local cut = on:first_cut(places(a), 1, o)
    return cut and cut - 1
end
function verbs.node(on, o, a)
    local found = on:node(place(a), o)
    return { found.open, found.cost, found.covers }
end
function verbs.arcs(on, _, a)
    return each(on:arcs(place(a)), function(arc) return { arc.to, arc.weight } end)
end
function verbs.fences(on, _, a) return on:fences(place(a)) end
function verbs.edit(on, o, a, b, c)
    local version = must(on:apply({ { a, place(b), tonumber(c or 0) } }, o))
    return version == true and "ok" or version
end
function verbs.arc(on, o, a, b, c, d)
    return (must(on:apply { { a, place(b), place(c), tonumber(d), one_way = o.one_way } }))
end
function verbs.edits() return follow(must(cache:edits())) end
function verbs.changes() return follow(must(cache:changes(state))) end
function verbs.settle()
    return must(cache:repair()) and must(cache:sync()) and
        { cache:check(), cache:stats().pending_edits }
end
function verbs.named_views() return cache:named_views() end
function verbs.avoid(_, _, a) return must(view:avoid(places(a))) and "ok" end
function verbs.clear_view() return view:clear() or "ok" end
function verbs.close() return cache:close() or "ok" end
function verbs.create_view(_, _, a) return must(cache:create_named_view(a)) and "ok" end
function verbs.destroy_view(_, _, a) return must(cache:destroy_named_view(a)) and "ok" end

for line in io.lines() do
    local words, options, on = {}, {}, cache
    for _, word in ipairs(split(line, " ")) do
        local key, value = word:match("^(.-)=(.*)")
        if key == "view" then
            on = view
        elseif key then
            options[key] = option(key, value)
        else
            words[#words + 1] = word
        end
    end
    local done, value = pcall(verbs[words[1]], on, options, words[2], words[3], words[4], words[5])
    print(done and text(value) or
        "error " .. (value:match("is (closed)") or (" " .. value):match(" ([%l_]+): ") or value))
end
assert(pathshm.destroy(name))
