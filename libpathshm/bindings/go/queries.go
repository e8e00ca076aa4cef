package pathshm

// #include "scratch.h"
import "C"

// NoCost stands in a list of costs where there is no path.
const NoCost = -1.0

// Route is a path of nodes, or of places on a mesh.
type Route[Step any] struct {
	Status   Status
	Steps    []Step // both ends included; empty unless Status.Found()
	Cost     float64
	Source   Source
	Target   int    // the index of the target that a query for the nearest reached
	Expanded uint64 // the part of the budget used
	Stamp    uint64 // for FirstCut
}

// Reached is a node of a flood, with its neighbour on the source's side.
type Reached struct {
	Node, Next Node
	Cost       float64
}

const firstRoom = 1024

// fill asks with the buffer's whole capacity, and again with a larger one if that is too short.
func fill[Item any](buffer []Item, count *C.size_t, ask func([]Item) C.pathshm_status) ([]Item, C.pathshm_status) {
	for {
		buffer = buffer[:cap(buffer)]
		switch status := ask(buffer); {
		case status == C.PATHSHM_SHORT_BUFFER:
			buffer = make([]Item, *count+*count/4)
		case Status(status).Found():
			return buffer[:*count], status
		default:
			return buffer[:0], status
		}
	}
}

func routeOf[Step any](status Status, steps []Step, result *C.pathshm_result) Route[Step] {
	route := Route[Step]{Status: status, Steps: steps}
	if status >= 0 {
		route.Source, route.Expanded = Source(result.source), uint64(result.expanded)
	}
	if status.Found() {
		route.Cost, route.Target, route.Stamp = float64(result.cost), int(result.target), uint64(result.stamp)
	}
	return route
}

func findRoute[Step any](c *Cache, buffer []Step, o *Options, ask func(*C.scratch, []Step) C.pathshm_status) (route Route[Step], err error) {
	if cap(buffer) == 0 {
		buffer = make([]Step, firstRoom)
	}
	route.Status, err = c.query(o, func(s *C.scratch) C.pathshm_status {
		steps, status := fill(buffer, &s.result.length, func(room []Step) C.pathshm_status { return ask(s, room) })
		route = routeOf(Status(status), steps, &s.result)
		return status
	})
	return route, err
}

// Path finds a path. It is written to the buffer if that has the capacity, and then nothing is
// allocated; pass the last route's Steps, or nil.
func (c *Cache) Path(from, to Node, buffer []Node, o *Options) (Route[Node], error) {
	return findRoute(c, buffer, o, func(s *C.scratch, room []Node) C.pathshm_status {
		return C.pathshm_path(c.handle, C.pathshm_node(from), C.pathshm_node(to), &s.options,
			first[C.pathshm_node](room), C.size_t(len(room)), &s.result)
	})
}

// Nearest finds the path to the cheapest target, the first of equals.
func (c *Cache) Nearest(from Node, targets, buffer []Node, o *Options) (Route[Node], error) {
	return findRoute(c, buffer, o, func(s *C.scratch, room []Node) C.pathshm_status {
		return C.pathshm_nearest(c.handle, C.pathshm_node(from), first[C.pathshm_node](targets),
			C.size_t(len(targets)), &s.options, first[C.pathshm_node](room), C.size_t(len(room)), &s.result)
	})
}

func (c *Cache) findCost(o *Options, ask func(*C.scratch) C.pathshm_status) (cost float64, status Status, err error) {
	status, err = c.query(o, func(s *C.scratch) C.pathshm_status {
		s.cost = NoCost
		status := ask(s)
		cost = float64(s.cost)
		return status
	})
	return cost, status, err
}

func (c *Cache) findNode(o *Options, ask func(*C.scratch) C.pathshm_status) (node Node, status Status, err error) {
	status, err = c.query(o, func(s *C.scratch) C.pathshm_status {
		s.node = C.pathshm_node(NoNode)
		status := ask(s)
		node = Node(s.node)
		return status
	})
	return node, status, err
}

// Distance finds a path's cost alone.
func (c *Cache) Distance(from, to Node, o *Options) (float64, Status, error) {
	return c.findCost(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_distance(c.handle, C.pathshm_node(from), C.pathshm_node(to), &s.options, &s.cost)
	})
}

// NextStep finds the node after the start, or the start itself on arrival.
func (c *Cache) NextStep(from, to Node, o *Options) (Node, Status, error) {
	return c.findNode(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_next_step(c.handle, C.pathshm_node(from), C.pathshm_node(to), &s.options, &s.node)
	})
}

// RandomReachable draws one of the nodes that Flood would give. One seed gives one node.
func (c *Cache) RandomReachable(from Node, seed uint64, o *Options) (Node, Status, error) {
	return c.findNode(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_random_reachable(c.handle, C.pathshm_node(from), &s.options, C.uint64_t(seed), &s.node, nil)
	})
}

// Reachable finds the status that Distance would give.
func (c *Cache) Reachable(from, to Node, o *Options) (Status, error) {
	return c.query(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_reachable(c.handle, C.pathshm_node(from), C.pathshm_node(to), &s.options)
	})
}

// LineOfSight tells whether the line between two cells is clear of closed cells, corners and fences.
func (c *Cache) LineOfSight(from, to Node, o *Options) (bool, error) {
	status, err := c.query(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_line_of_sight(c.handle, C.pathshm_node(from), C.pathshm_node(to), &s.options)
	})
	return status == OK, err
}

var errShort error = &Error{ErrBadArgument, "there is less room for answers than there are questions"}

// Distances writes the cost to each target, or NoCost.
func (c *Cache) Distances(from Node, targets []Node, costs []float64, o *Options) (Status, error) {
	if len(costs) < len(targets) {
		return Status(ErrBadArgument), errShort
	}
	return c.query(o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_distances(c.handle, C.pathshm_node(from), first[C.pathshm_node](targets),
			C.size_t(len(targets)), &s.options, first[C.double](costs))
	})
}

// Flood finds every node within MaxCost of any source, cheapest first. It uses a buffer as Path does.
func (c *Cache) Flood(sources []Node, buffer []Reached, o *Options) (reached []Reached, status Status, err error) {
	if cap(buffer) == 0 {
		buffer = make([]Reached, firstRoom)
	}
	status, err = c.query(o, func(s *C.scratch) (status C.pathshm_status) {
		reached, status = fill(buffer, &s.count, func(room []Reached) C.pathshm_status {
			return C.pathshm_flood_many(c.handle, first[C.pathshm_node](sources), C.size_t(len(sources)),
				&s.options, first[C.pathshm_reached](room), C.size_t(len(room)), &s.count)
		})
		return status
	})
	return reached, status, err
}

func (c *Cache) findCut(stamp *uint64, o *Options, ask func(*C.scratch) C.pathshm_status) (int, error) {
	cut := -1
	_, err := c.query(o, func(s *C.scratch) C.pathshm_status {
		if s.stamp = 0; stamp != nil {
			s.stamp = C.uint64_t(*stamp)
		}
		status := ask(s)
		if status == C.PATHSHM_CUT {
			cut = int(s.count)
		} else if status == C.PATHSHM_OK && stamp != nil {
			*stamp = uint64(s.stamp)
		}
		return status
	})
	return cut, err
}

// FirstCut returns the index of the first node of a held path that can't be entered, or -1. With
// the route's Stamp, which it renews, that is almost free while the map has not changed.
func (c *Cache) FirstCut(path []Node, stamp *uint64, o *Options) (int, error) {
	return c.findCut(stamp, o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_check_path(c.handle, first[C.pathshm_node](path), C.size_t(len(path)), &s.options, &s.stamp, &s.count)
	})
}
