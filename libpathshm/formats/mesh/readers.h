/* The readers of navigation meshes. None takes an option. */
#ifndef PATHSHM_FORMATS_MESH_READERS_H
#define PATHSHM_FORMATS_MESH_READERS_H

#include "formats/reader.h"

/* These see the file's bytes. The first also knows tile caches and Godot's binary resources, to say
 * what to do instead. */
map_reader read_detour, read_mmap;
format_test looks_like_detour, looks_like_mmap;

/* These see decoded text. */
map_reader read_godot, read_obj;
format_test looks_like_godot, looks_like_obj;

#endif
