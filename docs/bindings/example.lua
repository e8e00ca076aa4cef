local pathshm = require "pathshm"

assert(pathshm.build("yard-lua", { data = "S.#G.\n..#..\n.....", replace = true }))
local cache = assert(pathshm.attach("yard-lua", "w"))
local path, status = cache:path({ 1, 0 }, { 3, 0 }, { shape = "turns" })
print(("%s %g %d"):format(status, path.cost, #path)) -- ok 6 4

local run = cache:view() -- one dungeon run's doors
assert(run:block({ 2, 2 }))
print((select(2, run:reachable({ 1, 0 }, { 3, 0 })))) -- unreachable

assert(cache:cover({ 3, 1, 2, 2 })) -- a building, which every process sees
local walkable = cache:first_cut(path) - 1 -- the nodes before the first that is shut
print(walkable) -- 2
assert(pathshm.destroy("yard-lua"))
