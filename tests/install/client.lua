-- Prints the cost and length of a path in the cache that client.c built.
local cache <close> = assert(require("pathshm").attach(arg[1]))
local path = assert(cache:path({ 0, 0 }, { 2, 0 }))
print(("%g %d"):format(path.cost, #path))
