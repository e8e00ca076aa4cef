-- The Lua side of run.
local pathshm = require "pathshm"
local cache, buffer = assert(pathshm.attach(arg[1])), pathshm.buffer(4096)
local options, width = arg[3] and { profile = arg[3] }, cache:info().width
local ends = {}
for node in io.read("*a"):gmatch("%d+") do
    ends[#ends + 1] = { tonumber(node) % width, math.floor(node / width) }
end

collectgarbage("stop")
local best, finish, nodes, allocated = math.huge, os.clock() + arg[2], 0, 0
while os.clock() < finish do
    local before, began = collectgarbage("count"), os.clock()
    nodes = 0
    for i = 1, #ends, 2 do
        cache:path_into(buffer, ends[i], ends[i + 1], options)
        nodes = nodes + #buffer
    end
    best = math.min(best, os.clock() - began)
    allocated = (collectgarbage("count") - before) * 1024
end
print(best, nodes, allocated)
