package pathshm

// #include "scratch.h"
import "C"

import (
	"time"
	"unsafe"
)

// Corners is how many of the two cells beside a diagonal step must be open.
type Corners uint32

// Both, one and neither.
const (
	CornersStrict  Corners = C.PATHSHM_CORNERS_STRICT
	CornersCut     Corners = C.PATHSHM_CORNERS_CUT
	CornersSqueeze Corners = C.PATHSHM_CORNERS_SQUEEZE
)

// Hex is a layout of hexagons, or 0 for square cells.
type Hex uint32

// Which rows are shifted right, or which columns down.
const (
	OddR  Hex = C.PATHSHM_HEX_ODD_R
	EvenR Hex = C.PATHSHM_HEX_EVEN_R
	OddQ  Hex = C.PATHSHM_HEX_ODD_Q
	EvenQ Hex = C.PATHSHM_HEX_EVEN_Q
)

// Info is pathshm_info.
type Info struct {
	Grid, Mesh, Directed, HasPositions, HasHeights, HasNames bool
	Width, Height, Moves, NodeLimit, Nodes, Arcs             int
	Regions, Islands, OpenNodes, Profiles                    int
	Bytes, Generation, MapHash                               uint64
	Diagonal                                                 float64
	Corners                                                  Corners
	Hex                                                      Hex
}

func infoOf(i *C.pathshm_info) Info {
	has := func(flag C.uint32_t) bool { return i.flags&flag != 0 }
	return Info{
		has(C.PATHSHM_MAP_GRID), has(C.PATHSHM_MAP_MESH), has(C.PATHSHM_MAP_DIRECTED),
		has(C.PATHSHM_MAP_POSITIONS), has(C.PATHSHM_MAP_HEIGHTS), has(C.PATHSHM_MAP_NAMES),
		int(i.width), int(i.height), int(i.moves), int(i.node_limit), int(i.nodes), int(i.arcs),
		int(i.regions), int(i.islands), int(i.open_nodes), int(i.profiles),
		uint64(i.bytes), uint64(i.generation), uint64(i.map_hash), float64(i.diagonal),
		Corners(i.corners), Hex(i.hex),
	}
}

// Node returns a cell's number on this map. Off the map it is NoNode, which queries refuse.
func (i *Info) Node(x, y int) Node {
	if uint(x) >= uint(i.Width) || uint(y) >= uint(i.Height) {
		return NoNode
	}
	return Node(y*i.Width + x)
}

// Cell is the reverse of Node, on a grid.
func (i *Info) Cell(node Node) Cell { return Cell{int(node) % i.Width, int(node) / i.Width} }

// Info describes the present map.
func (c *Cache) Info() (info Info, err error) {
	err = c.locked(func() error {
		_, err := c.generation()
		info = infoOf(&c.scratch.info)
		return err
	})
	return info, err
}

// Stats is pathshm_stats.
type Stats struct {
	Version, RepairedVersion, PendingEdits, EntriesSearched, RegionsRefilled, QueueLaps uint64
	StateHash, ViewBytes, ViewBytesCap                                                  uint64
	StaleRegions, QueueSize, RegionsWithoutRoom                                         int
	NamedViews, ViewLayers, ViewLayersWithoutRoom                                       int
	RepairerAlive, Gone                                                                 bool
	Kernel                                                                              string
}

// Stats tells how far repair has come.
func (c *Cache) Stats() (Stats, error) {
	var s C.pathshm_stats
	err := c.call(func() C.pathshm_status { return C.pathshm_get_stats(c.handle, &s) })
	return Stats{
		uint64(s.version), uint64(s.repaired_version), uint64(s.pending_edits),
		uint64(s.entries_searched), uint64(s.regions_refilled), uint64(s.queue_laps),
		uint64(s.state_hash), uint64(s.view_bytes), uint64(s.view_bytes_cap),
		int(s.stale_regions), int(s.queue_size), int(s.regions_without_room),
		int(s.named_views), int(s.view_layers), int(s.view_layers_without_room),
		s.repairer_alive != 0, s.gone != 0, C.GoString(s.kernel),
	}, err
}

// Frame is where a grid lies in its level.
type Frame struct {
	OriginX, OriginY      int
	TileWidth, TileHeight float64
}

// Frame reads it.
func (c *Cache) Frame() (Frame, error) {
	var f C.pathshm_frame
	err := c.call(func() C.pathshm_status { return C.pathshm_get_frame(c.handle, &f) })
	return Frame{int(f.origin_x), int(f.origin_y), float64(f.tile_width), float64(f.tile_height)}, err
}

// Profile is a kind of unit.
type Profile struct {
	Name     string
	UnitSize int
	Costs    [256]uint8 // by value; 0 is a wall
	ByArea   bool       // Costs go by a mesh's area, and multiply a node's value
}

// Profile reads one, by an index below Info.Profiles.
func (c *Cache) Profile(index uint32) (Profile, error) {
	var p C.pathshm_profile
	err := c.call(func() C.pathshm_status { return C.pathshm_get_profile(c.handle, C.uint32_t(index), &p) })
	return Profile{C.GoString(&p.name[0]), int(p.unit_size), *(*[256]uint8)(unsafe.Pointer(&p.costs)),
		p.flags&C.PATHSHM_PROFILE_BY_AREA != 0}, err
}

// NodeState is pathshm_node_state.
type NodeState struct {
	Open, Wall, Blocked, Stale bool
	Cost, BuiltCost            uint8
	Covers, Region             int
	At                         Position
}

// NodeState reads a node back, in the views and the profile of the options.
func (c *Cache) NodeState(node Node, o *Options) (NodeState, error) {
	var n C.pathshm_node_state
	_, err := c.query(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_get_node_as(c.handle, &s.options, C.pathshm_node(node), &n)
	})
	return NodeState{n.open != 0, n.wall != 0, n.blocked != 0, n.stale != 0, uint8(n.cost), uint8(n.built_cost),
		int(n.covers), int(n.region), Position{float64(n.x), float64(n.y), float64(n.z)}}, err
}

// Closed is the weight of an arc that an edit has closed.
const Closed = -1.0

// Arc is a graph's arc or a grid's link.
type Arc struct {
	From, To Node
	Weight   float64
}

// Arcs lists those that leave a node.
func (c *Cache) Arcs(node Node) (arcs []Arc, err error) {
	err = c.call(func() (status C.pathshm_status) {
		arcs, status = fill(arcs, &c.scratch.count, func(room []Arc) C.pathshm_status {
			return C.pathshm_get_arcs(c.handle, C.pathshm_node(node), first[C.pathshm_arc](room), C.size_t(len(room)), &c.scratch.count)
		})
		return status
	})
	return arcs, err
}

// Fences lists the neighbours that a fence keeps a unit from stepping to.
func (c *Cache) Fences(node Node) ([]Node, error) {
	fenced := make([]Node, 8)
	var count C.size_t
	err := c.call(func() C.pathshm_status {
		return C.pathshm_get_fences(c.handle, C.pathshm_node(node), first[C.pathshm_node](fenced), &count)
	})
	return fenced[:count], err
}

// State is a cache as one batch left it. Hash is equal for one map in one state, on any host.
type State struct{ Generation, Version, Hash uint64 }

func stateOf(s *C.pathshm_state) State {
	return State{uint64(s.generation), uint64(s.version), uint64(s.hash)}
}

func (s State) toC() *C.pathshm_state {
	return &C.pathshm_state{generation: C.uint64_t(s.Generation), version: C.uint64_t(s.Version), hash: C.uint64_t(s.Hash)}
}

// State reads the present one.
func (c *Cache) State() (State, error) {
	var s C.pathshm_state
	err := c.call(func() C.pathshm_status { return C.pathshm_get_state(c.handle, &s) })
	return stateOf(&s), err
}

// ChangeKind says which fields of a Change matter.
type ChangeKind uint32

// The kinds, as in pathshm_live.h.
const (
	NodeChange   ChangeKind = C.PATHSHM_CHANGE_NODE
	ArcChange    ChangeKind = C.PATHSHM_CHANGE_ARC
	StepsChange  ChangeKind = C.PATHSHM_CHANGE_STEPS
	ViewChange   ChangeKind = C.PATHSHM_CHANGE_VIEW
	NoViewChange ChangeKind = C.PATHSHM_CHANGE_NO_VIEW
)

// Change is pathshm_change.
type Change struct {
	Version            uint64
	Kind               ChangeKind
	Node, To           Node
	Covers             int
	Cost, Fences       uint8
	Blocked, SetsBlock bool
	Weight             float64
	NamedView          string
}

func (c *Cache) readChanges(state *C.pathshm_state, ask func(*C.pathshm_change, C.size_t) C.pathshm_status) (changes []Change, after State, err error) {
	err = c.locked(func() error {
		found, status := fill(make([]C.pathshm_change, 16), &c.scratch.count, func(room []C.pathshm_change) C.pathshm_status {
			c.scratch.count = C.size_t(2 * len(room))
			return ask(&room[0], C.size_t(len(room)))
		})
		if status == C.PATHSHM_BEHIND {
			return &Error{ErrBehind, "the feed no longer reaches back to that state"}
		}
		for i := range found {
			f := &found[i]
			changes = append(changes, Change{uint64(f.version), ChangeKind(f.kind), Node(f.node), Node(f.to), int(f.covers),
				uint8(f.cost), uint8(f.fences), f.blocked != 0, f.sets_block != 0, float64(f.weight), C.GoString(&f.named_view[0])})
		}
		return c.check(status)
	})
	return changes, stateOf(state), err
}

// Edits lists all that differs from the map as it was built, and the state that this makes.
func (c *Cache) Edits() ([]Change, State, error) {
	state := State{}.toC()
	return c.readChanges(state, func(room *C.pathshm_change, capacity C.size_t) C.pathshm_status {
		return C.pathshm_list_edits(c.handle, room, capacity, &c.scratch.count, state)
	})
}

// Changes lists the changes after a state, and the state to ask with next time. After ErrBehind or
// ErrGone, start again from Edits.
func (c *Cache) Changes(since State) ([]Change, State, error) {
	state := since.toC()
	return c.readChanges(state, func(room *C.pathshm_change, capacity C.size_t) C.pathshm_status {
		return C.pathshm_changes(c.handle, state, room, capacity, &c.scratch.count)
	})
}

// Relay is what a relay last said of itself.
type Relay struct {
	State, Source              string
	Reported                   time.Time
	Lag                        time.Duration
	Version, Snapshots, Errors uint64
}

// Relay reads it.
func (c *Cache) Relay() (Relay, error) {
	var r C.pathshm_relay_report
	var source [C.PATHSHM_SOURCE_MAX]C.char
	err := c.call(func() C.pathshm_status { return C.pathshm_get_relay_report(c.handle, &r, &source[0]) })
	return Relay{C.GoString(C.pathshm_relay_state_name(r.state)), C.GoString(&source[0]), time.UnixMicro(int64(r.reported_us)),
		time.Duration(r.lag_us) * time.Microsecond, uint64(r.version), uint64(r.snapshots), uint64(r.errors)}, err
}
