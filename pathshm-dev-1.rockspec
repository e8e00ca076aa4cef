-- From the top of the sources: luarocks --lua-version 5.4 make
rockspec_format = "3.0"
package = "pathshm"
version = "dev-1"
-- LuaRocks can't fetch a folder, but it takes a C file where it lies and goes on to `dir`.
source = { url = "file://libpathshm/bindings/lua/module.c", dir = "../../.." }
description = {
    summary = "Shortest paths from a cache in shared memory",
    detailed = "Builds, queries and edits pathshm caches. The modules have the library linked in.",
    license = "NOASSERTION",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.1, ~= 5.2, < 5.5" }
external_dependencies = {
    EXPAT = { header = "expat.h" },
    JANSSON = { header = "jansson.h" },
    METIS = { header = "metis.h" },
    PNG = { header = "png.h" },
    UTF8PROC = { header = "utf8proc.h" },
    ZLIB = { header = "zlib.h" },
    ZSTD = { header = "zstd.h" },
}
build = {
    type = "make",
    build_target = "lua",
    install_target = "install-lua",
    variables = {
        BUILD = "build/rock",
        CFLAGS = "$(CFLAGS)",
        LUA_INCDIR = "$(LUA_INCDIR)",
        LUA_FOLDER = "for$(LUA_INCDIR)", -- one Lua's objects are of no use to another
        LUA_CDIR = "$(LIBDIR)",
    },
    copy_directories = {},
}
