-- Runs the test files that it is given. Each returns a table of functions by name, and is handed
-- the helpers below.
local pathshm = require "pathshm"
local bin = os.getenv("PATHSHM_BIN") or "build/bin"
local help = { lua = arg[-1] }
local names = {}
math.randomseed(os.time() + tonumber(tostring(names):sub(-6), 16))

-- The output of a shell command, which must succeed.
function help.run(command)
    local process = assert(io.popen(command))
    local output = process:read("*a")
    assert(process:close(), "failed: " .. command)
    return output
end

function help.tool(arguments)
    return help.run(bin .. "/pathshm " .. arguments)
end

-- Builds a map whose lines are split by "/", in a process of its own.
function help.rebuild(name, lines, flags)
    local command = "%s/pathshm build %s /dev/stdin %s >/dev/null"
    local process = assert(io.popen(command:format(bin, name, flags), "w"))
    process:write((lines:gsub("/", "\n")), "\n")
    assert(process:close())
end

function help.build(lines)
    local name = ("lua-test-%x"):format(math.random(2 ^ 30))
    names[#names + 1] = name
    help.rebuild(name, lines, "")
    return assert(pathshm.attach(name, "w")), name
end

local function text(value)
    if type(value) ~= "table" then
        return type(value) == "number" and ("%.4g"):format(value) or tostring(value)
    end
    local parts = {}
    for i, item in ipairs(value) do
        parts[i] = text(item)
    end
    return table.concat(parts, type(value[1]) == "table" and " " or ",")
end

-- Compares the values, as text joined by "; ".
function help.expect(expected, ...)
    local parts = { n = select("#", ...), ... }
    for i = 1, parts.n do
        parts[i] = text(parts[i])
    end
    local got = table.concat(parts, "; ")
    if got ~= expected then
        error(("expected %q, got %q"):format(expected, got), 2)
    end
end

function help.raises(part, action, ...)
    local done, message = pcall(action, ...)
    if done or not message:find(part, 1, true) then
        error(("expected the error %q, got %s"):format(part, done and "none" or message), 2)
    end
end

local passed, failed = 0, 0
for _, file in ipairs(arg) do
    for name, test in pairs(assert(loadfile(file))(help)) do
        local done, message = pcall(test)
        if done then
            passed = passed + 1
        else
            failed = failed + 1
            print(("FAIL %s: %s"):format(name, message))
        end
        while #names > 0 do
            os.execute(("%s/pathshm destroy %s >/dev/null 2>&1"):format(bin, table.remove(names)))
        end
    end
end
print(("Lua: %d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0 and 0 or 1, true)
