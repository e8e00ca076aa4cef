package pathshm

// #include "scratch.h"
import "C"

import (
	"fmt"
	"math"
)

// Node is a number on one map: y * width + x on a grid, and otherwise an index from 0.
type Node uint32

// NoNode is no node of any map.
const NoNode = Node(math.MaxUint32)

// Where is the place of an edit: a Cell, Rect, Name or Node, and on a mesh a Position (for the
// polygon under it), Box, Circle or Link. All but a Node are looked up on the very map that the
// edit reaches. For a Node, see Renumber.
type Where interface{ isWhere() }

type (
	// Cell is a grid's cell, from 0,0 at the top left.
	Cell struct{ X, Y int }
	// Rect is a rectangle of cells, from its top left.
	Rect struct{ X, Y, Width, Height int }
	// Name is a graph's node as its file has it, or "x,y".
	Name string
	// Box is the polygons that a box touches. It reaches as far as Extent along each axis.
	Box struct{ At, Extent Position }
	// Circle is the polygons that an upright cylinder touches. It reaches Height up and down.
	Circle struct {
		At             Position
		Radius, Height float64
	}
	// Link is the off-mesh link with the nearest end.
	Link struct{ Near Position }
)

func (Node) isWhere()     {}
func (Cell) isWhere()     {}
func (Rect) isWhere()     {}
func (Name) isWhere()     {}
func (Position) isWhere() {}
func (Box) isWhere()      {}
func (Circle) isWhere()   {}
func (Link) isWhere()     {}

func (c *Cache) parse(name string) ([]Node, error) {
	text, err := cString(name)
	if err == nil {
		err = c.check(C.pathshm_node_parse(c.handle, text, &c.scratch.node))
	}
	return []Node{Node(c.scratch.node)}, err
}

func (c *Cache) choose(what C.uint, at Position, extent *Position) ([]Node, error) {
	s := c.scratch
	s.from = at.toC()
	var reach *C.double
	if extent != nil {
		s.to, reach = extent.toC(), &s.to[0]
	}
	nodes, status := fill(make([]Node, 16), &s.count, func(room []Node) C.pathshm_status {
		return C.pathshm_mesh_select(c.handle, what, &s.from[0], reach, first[C.pathshm_node](room), C.size_t(len(room)), &s.count)
	})
	if status == C.PATHSHM_OK && len(nodes) == 0 && extent == nil {
		return nil, &Error{ErrBadNode, fmt.Sprintf("nothing of that kind is near %v", at)}
	}
	return nodes, c.check(status)
}

// resolve needs the lock, and the map's info in the scratch. A Rect gives its top left cell.
func (c *Cache) resolve(where Where) ([]Node, error) {
	switch w := where.(type) {
	case Node:
		return []Node{w}, nil
	case Cell:
		if width := int(c.scratch.info.width); uint(w.X) < uint(width) && uint(w.Y) < uint(c.scratch.info.height) {
			return []Node{Node(w.Y*width + w.X)}, nil
		}
		return c.parse(fmt.Sprintf("%d,%d", w.X, w.Y)) // for the library's message
	case Rect:
		if min(w.Width, w.Height) < 1 || max(w.Width, w.Height) > math.MaxInt32 {
			return nil, &Error{ErrBadArgument, "a rectangle's width and height must be at least 1, and fit on the map"}
		}
		return c.resolve(Cell{w.X, w.Y})
	case Name:
		return c.parse(string(w))
	case Position:
		return c.choose(C.PATHSHM_SELECT_UNDER, w, nil)
	case Box:
		return c.choose(C.PATHSHM_SELECT_BOX, w.At, &w.Extent)
	case Circle:
		return c.choose(C.PATHSHM_SELECT_CIRCLE, w.At, &Position{w.Radius, w.Height})
	case Link:
		return c.choose(C.PATHSHM_SELECT_LINK, w.Near, nil)
	}
	return nil, &Error{ErrBadArgument, fmt.Sprintf("%T is not a place", where)}
}

// generation needs the lock, and leaves the map's info in the scratch.
func (c *Cache) generation() (uint64, error) {
	err := c.check(C.pathshm_get_info(c.handle, &c.scratch.info))
	return uint64(c.scratch.info.generation), err
}

// Node looks a Cell, a Name, a Position or a Link up on the present map. Info.Node is quicker.
func (c *Cache) Node(where Where) (Node, error) {
	node := NoNode
	err := c.locked(func() error {
		if _, err := c.generation(); err != nil {
			return err
		}
		nodes, err := c.resolve(where)
		if err == nil && len(nodes) != 1 {
			err = &Error{ErrBadNode, fmt.Sprintf("%v is %d nodes", where, len(nodes))}
		} else if err == nil {
			node = nodes[0]
		}
		return err
	})
	return node, err
}

// Name is the reverse of Node for a Name.
func (c *Cache) Name(node Node) (string, error) {
	var text [C.PATHSHM_NAME_MAX]C.char
	err := c.call(func() C.pathshm_status {
		return C.pathshm_node_name(c.handle, C.pathshm_node(node), &text[0], C.PATHSHM_NAME_MAX)
	})
	return C.GoString(&text[0]), err
}

// Renumber declares that the Nodes in this handle's edits are those of the present map, which it
// describes. Once a map is replaced, an edit with a Node fails with ErrGone until this is called,
// since the number may stand for another place.
func (c *Cache) Renumber() (info Info, err error) {
	err = c.locked(func() (err error) {
		c.numbered, err = c.generation()
		info = infoOf(&c.scratch.info)
		return err
	})
	return info, err
}
