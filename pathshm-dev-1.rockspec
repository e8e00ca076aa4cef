-- From the top of the sources: luarocks --lua-version 5.4 make
rockspec_format = "3.0"
package = "pathshm"
version = "dev-1"
source = { url = "file://." }
description = {
    summary = "Shortest paths from a cache in shared memory",
    detailed = "Queries, edits and views of pathshm caches. The module has the library linked in.",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }
build = {
    type = "make",
    build_target = "lua",
    build_variables = { BUILD = "build/rock", CFLAGS = "$(CFLAGS)", LUA_INCDIR = "$(LUA_INCDIR)" },
    install_pass = false,
    install = { lib = { pathshm = "build/rock/lua/pathshm.so" } },
    copy_directories = {},
}
