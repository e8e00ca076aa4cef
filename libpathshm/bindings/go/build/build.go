// Package build makes pathshm caches. It is apart from package pathshm so that a worker links
// neither METIS nor the readers' libraries. Options mean what pathshm_build.h says.
package build

/*
#cgo pkg-config: pathshm-build
#cgo CFLAGS: -D_GNU_SOURCE
#include <pathshm_mesh_build.h>
#include <stdio.h>
#include <stdlib.h>

static void write_line(const char *description, void *lines) {
    fprintf(lines, "%s\n", description);
}

// Builds the map, or without one loads the file. The caller frees the lines.
static pathshm_status build_or_load(const char *name, const pathshm_map *map, const char *file,
                                    pathshm_build_options options, char **dropped,
                                    pathshm_error *error) {
    size_t bytes;
    options.dropped = write_line;
    options.context = open_memstream(dropped, &bytes);
    if (!options.context)
        return PATHSHM_NO_MEMORY;
    pathshm_status status =
        map ? pathshm_build(name, map, &options, error) : pathshm_load(name, file, &options, error);
    fclose(options.context);
    return status;
}
*/
import "C"

import (
	"io/fs"
	"runtime"
	"strings"
	"unsafe"

	"pathshm"
)

// call holds what C reads during one call of the library, and the first error.
type call struct {
	pinner runtime.Pinner
	said   C.pathshm_error
	err    error
}

func (c *call) refuse(message string) {
	c.err = &pathshm.Error{Code: pathshm.ErrBadArgument, Message: message}
}

func (c *call) check(status C.pathshm_status) {
	if status < 0 && c.err == nil {
		c.err = &pathshm.Error{Code: pathshm.Code(status), Message: C.GoString(&c.said.message[0])}
	}
}

// pinned returns a slice's items as C's type of the same layout, or nil if there are none.
func pinned[To, From any](c *call, items []From) *To {
	if len(items) == 0 {
		return nil
	}
	c.pinner.Pin(&items[0])
	return (*To)(unsafe.Pointer(&items[0]))
}

func (c *call) text(text string) *C.char {
	if strings.IndexByte(text, 0) >= 0 {
		c.refuse("a name or an option has a null character in it")
	}
	return pinned[C.char](c, append([]byte(text), 0))
}

func lines(text *C.char) []string {
	return strings.FieldsFunc(C.GoString(text), func(r rune) bool { return r == '\n' })
}

// Flags are a build's switches.
type Flags uint32

// The flags, as in pathshm_build.h.
const (
	Replace   Flags = C.PATHSHM_BUILD_REPLACE
	OpenWalls Flags = C.PATHSHM_BUILD_OPEN_WALLS
	OneWay    Flags = C.PATHSHM_BUILD_ONE_WAY
	KeepEdits Flags = C.PATHSHM_BUILD_KEEP_EDITS
)

// Options are those of a build. The zero value and nil are the defaults.
type Options struct {
	Flags                                 Flags
	Moves, RegionSize, Threads, QueueSize uint32
	Corners                               pathshm.Corners
	Hex                                   pathshm.Hex
	Diagonal                              float64
	Profiles                              []string // such as "tank:size=2,5=wall"
	ViewBytesCap                          uint64
	Permissions                           fs.FileMode
	Group                                 *uint32
}

func (c *call) options(o *Options) C.pathshm_build_options {
	if o == nil {
		o = &Options{}
	}
	profiles := make([]C.pathshm_profile, len(o.Profiles))
	for i, rules := range o.Profiles {
		c.check(C.pathshm_profile_parse(c.text(rules), &profiles[i], &c.said))
	}
	options := C.pathshm_build_options{
		size: C.sizeof_pathshm_build_options, flags: C.uint32_t(o.Flags), moves: C.uint32_t(o.Moves),
		region_size: C.uint32_t(o.RegionSize), threads: C.uint32_t(o.Threads), queue_size: C.uint32_t(o.QueueSize),
		permissions: C.PATHSHM_DEFAULT, group: C.PATHSHM_DEFAULT, corners: C.uint32_t(o.Corners), hex: C.uint32_t(o.Hex),
		diagonal: C.double(o.Diagonal), view_bytes_cap: C.uint64_t(o.ViewBytesCap),
		profiles: pinned[C.pathshm_profile](c, profiles), profile_count: C.size_t(len(profiles)),
	}
	if o.Permissions != 0 {
		options.permissions = C.uint32_t(o.Permissions)
	}
	if o.Group != nil {
		options.group = C.uint32_t(*o.Group)
	}
	return options
}

func (c *call) buildOrLoad(name string, source *C.pathshm_map, file string, o *Options) []string {
	var dropped *C.char
	cache, saved, options := c.text(name), c.text(file), c.options(o)
	if c.err == nil {
		c.check(C.build_or_load(cache, source, saved, options, &dropped, &c.said))
	}
	defer C.free(unsafe.Pointer(dropped))
	return lines(dropped)
}

// Build builds the cache of that name, which stays until pathshm.Destroy. With KeepEdits, it
// returns a line on each edit that no longer fits.
func (m *Map) Build(name string, o *Options) (dropped []string, err error) {
	err = m.with(func(c *call) { dropped = c.buildOrLoad(name, m.source, "", o) })
	return dropped, err
}

// Load is Build from a file that Cache.Save wrote.
func Load(name, file string, o *Options) (dropped []string, err error) {
	c := new(call)
	defer c.pinner.Unpin()
	dropped = c.buildOrLoad(name, nil, file, o)
	return dropped, c.err
}
