package build

// #include <pathshm_mesh_build.h>
import "C"

import (
	"runtime"
	"sync"
	"unsafe"

	"pathshm"
)

// Map is a level in private memory, ready to be built.
type Map struct {
	lock   sync.Mutex
	source *C.pathshm_map // nil once closed
	nodes  int            // of a graph from arrays; else -1
	// Summary is what the reader chose. Warnings are what it passed over or had to judge: show them
	// to whoever made the level.
	Summary  string
	Warnings []string
}

func newMap(nodes int, ask func(*call, **C.pathshm_map)) (*Map, error) {
	c := new(call)
	defer c.pinner.Unpin()
	var source *C.pathshm_map
	if ask(c, &source); c.err != nil {
		C.pathshm_map_destroy(source)
		return nil, c.err
	}
	m := &Map{source: source, nodes: nodes, Summary: C.GoString(C.pathshm_map_summary(source)),
		Warnings: lines(C.pathshm_map_warnings(source))}
	runtime.SetFinalizer(m, (*Map).Close)
	return m, nil
}

func (m *Map) with(work func(*call)) error {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.source == nil {
		return &pathshm.Error{Code: pathshm.ErrBadArgument, Message: "the map is closed"}
	}
	c := new(call)
	defer c.pinner.Unpin()
	work(c)
	return c.err
}

// Close frees the map. Caches that were built from it stay.
func (m *Map) Close() error {
	m.lock.Lock()
	defer m.lock.Unlock()
	C.pathshm_map_destroy(m.source)
	m.source = nil
	return nil
}

// Empty is an empty list in ReadOptions, where "" is the default.
const Empty = "\x00"

// ReadOptions are pathshm_read_options. The zero value and nil are the defaults.
type ReadOptions struct {
	Costs, Bare, Fences, TileShapes, Directed            bool
	Format, Walls, Doors, WallLayers, DoorLayers, Levels string
	WallProperty, DoorProperty, CostProperty             string
	EnterProperty, ExitProperty, SideProperty            string
	WallTiles, BigTiles                                  string
	Coordinates, Links, Closed, WeightColumn             string
}

func (c *call) readOptions(o *ReadOptions) *C.pathshm_read_options {
	if o == nil {
		return nil
	}
	text := func(option string) *C.char {
		switch option {
		case "":
			return nil
		case Empty:
			return c.text("")
		}
		return c.text(option)
	}
	options := &C.pathshm_read_options{
		size: C.sizeof_pathshm_read_options, format: text(o.Format), walls: text(o.Walls), doors: text(o.Doors),
		wall_layers: text(o.WallLayers), door_layers: text(o.DoorLayers), levels: text(o.Levels),
		wall_property: text(o.WallProperty), door_property: text(o.DoorProperty), cost_property: text(o.CostProperty),
		enter_property: text(o.EnterProperty), exit_property: text(o.ExitProperty), side_property: text(o.SideProperty),
		wall_tiles: text(o.WallTiles), big_tiles: text(o.BigTiles),
		coordinates: text(o.Coordinates), links: text(o.Links), closed: text(o.Closed), weight_column: text(o.WeightColumn),
	}
	for flag, set := range map[C.uint32_t]bool{C.PATHSHM_READ_COSTS: o.Costs, C.PATHSHM_READ_BARE: o.Bare,
		C.PATHSHM_READ_FENCES: o.Fences, C.PATHSHM_READ_TILE_SHAPES: o.TileShapes, C.PATHSHM_READ_DIRECTED: o.Directed} {
		if set {
			options.flags |= flag
		}
	}
	return options
}

// Read reads a level file.
func Read(file string, o *ReadOptions) (*Map, error) {
	return newMap(-1, func(c *call, made **C.pathshm_map) {
		if file, options := c.text(file), c.readOptions(o); c.err == nil {
			c.check(C.pathshm_map_read(file, options, made, &c.said))
		}
	})
}

// Parse is Read from memory. The label stands for the file.
func Parse(data []byte, label string, o *ReadOptions) (*Map, error) {
	return newMap(-1, func(c *call, made **C.pathshm_map) {
		if label, options := c.text(label), c.readOptions(o); c.err == nil {
			c.check(C.pathshm_map_parse(unsafe.Pointer(pinned[byte](c, data)), C.size_t(len(data)), label, options, made, &c.said))
		}
	})
}

// Grid makes a grid from a cost for each cell, row by row; 0 is a wall. Nil makes every cost 1.
func Grid(width, height uint32, costs []uint8) (*Map, error) {
	return newMap(-1, func(c *call, made **C.pathshm_map) {
		if costs != nil && uint64(len(costs)) != uint64(width)*uint64(height) {
			c.refuse("a grid needs a cost for each cell")
			return
		}
		c.check(C.pathshm_map_grid(C.uint32_t(width), C.uint32_t(height), pinned[C.uint8_t](c, costs), made, &c.said))
	})
}

// Graph makes a graph of so many nodes, without arcs. In text, node 0 is written as firstID.
func Graph(nodes, firstID uint32) (*Map, error) {
	return newMap(int(nodes), func(c *call, made **C.pathshm_map) {
		c.check(C.pathshm_map_graph(C.uint32_t(nodes), C.uint32_t(firstID), made, &c.said))
	})
}

// OffMeshLink is a jump, a ladder or a lift.
type OffMeshLink struct {
	From, To pathshm.Position
	Radius   float64
	OneWay   bool
	Area     uint8
	UserID   uint32
}

// MeshArrays is pathshm_mesh_arrays.
type MeshArrays struct {
	Vertices []pathshm.Position
	Indices  []uint32
	Sizes    []uint32 // of each polygon; nil if all are triangles
	Areas    []uint8  // of each polygon; may be nil
	Links    []OffMeshLink
	Climb    float64
}

// Mesh makes a navigation mesh.
func Mesh(a MeshArrays) (*Map, error) {
	polygons := len(a.Sizes)
	if polygons == 0 {
		polygons = len(a.Indices) / 3
	}
	links := make([]C.pathshm_mesh_link, len(a.Links))
	for i, link := range a.Links {
		links[i] = C.pathshm_mesh_link{radius: C.double(link.Radius), area: C.uint32_t(link.Area), user_id: C.uint32_t(link.UserID)}
		for axis := range link.From {
			links[i].from[axis], links[i].to[axis] = C.double(link.From[axis]), C.double(link.To[axis])
		}
		if link.OneWay {
			links[i].flags = C.PATHSHM_POLYGON_ONE_WAY
		}
	}
	return newMap(-1, func(c *call, made **C.pathshm_map) {
		if len(a.Areas) != 0 && len(a.Areas) != polygons {
			c.refuse("a mesh needs an area for each polygon, or none")
			return
		}
		c.check(C.pathshm_map_mesh(&C.pathshm_mesh_arrays{
			size: C.sizeof_pathshm_mesh_arrays, climb: C.double(a.Climb),
			vertices: pinned[C.double](c, a.Vertices), vertex_count: C.size_t(len(a.Vertices)),
			indices: pinned[C.uint32_t](c, a.Indices), index_count: C.size_t(len(a.Indices)),
			sizes: pinned[C.uint32_t](c, a.Sizes), areas: pinned[C.uint8_t](c, a.Areas), polygon_count: C.size_t(polygons),
			links: pinned[C.pathshm_mesh_link](c, links), link_count: C.size_t(len(links)),
		}, made, &c.said))
	})
}

// AddArcs adds one-way arcs to a graph, or links to a grid.
func (m *Map) AddArcs(arcs ...pathshm.Arc) error {
	return m.with(func(c *call) {
		c.check(C.pathshm_map_add_arcs(m.source, pinned[C.pathshm_arc](c, arcs), C.size_t(len(arcs)), &c.said))
	})
}

// SetDoor makes a node a door that starts shut.
func (m *Map) SetDoor(node pathshm.Node) error {
	return m.with(func(c *call) { c.check(C.pathshm_map_set_door(m.source, C.pathshm_node(node), &c.said)) })
}

// SetCost sets a node's cost. On a grid, 0 makes a wall.
func (m *Map) SetCost(node pathshm.Node, cost uint8) error {
	return m.with(func(c *call) { c.check(C.pathshm_map_set_cost(m.source, C.pathshm_node(node), C.uint(cost), &c.said)) })
}

// SetHex makes a grid's cells hexagons.
func (m *Map) SetHex(layout pathshm.Hex) error {
	return m.with(func(c *call) { c.check(C.pathshm_map_set_hex(m.source, C.uint(layout), &c.said)) })
}

// CloseStep closes the step or the arc from one node to another, that way only.
func (m *Map) CloseStep(from, to pathshm.Node) error {
	return m.with(func(c *call) {
		c.check(C.pathshm_map_close_step(m.source, C.pathshm_node(from), C.pathshm_node(to), &c.said))
	})
}

// SetAreas gives a mesh's areas their costs, by rules such as "1=10,5=wall".
func (m *Map) SetAreas(rules string) error {
	return m.with(func(c *call) {
		if rules := c.text(rules); c.err == nil {
			c.check(C.pathshm_map_set_areas(m.source, rules, &c.said))
		}
	})
}

func (m *Map) withEachNode(count int, work func(*call)) error {
	return m.with(func(c *call) {
		if count != m.nodes {
			c.refuse("this needs a map from Graph, and one item for each of its nodes")
			return
		}
		work(c)
	})
}

// SetPositions gives each node of a map from Graph its coordinates.
func (m *Map) SetPositions(positions []pathshm.Position) error {
	return m.withEachNode(len(positions), func(c *call) {
		c.check(C.pathshm_map_set_positions_3d(m.source, pinned[C.double](c, positions), &c.said))
	})
}

// SetNames gives each node of a map from Graph its name.
func (m *Map) SetNames(names []string) error {
	return m.withEachNode(len(names), func(c *call) {
		texts := make([]*C.char, len(names))
		for i, name := range names {
			texts[i] = c.text(name)
		}
		if c.err == nil {
			c.check(C.pathshm_map_set_names(m.source, pinned[*C.char](c, texts), &c.said))
		}
	})
}
