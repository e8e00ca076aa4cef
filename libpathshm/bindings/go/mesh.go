package pathshm

// #include "scratch.h"
import "C"

import "unsafe"

// Position is x, y and z. On a mesh y is up.
type Position [3]float64

func (p Position) toC() [3]C.double { return *(*[3]C.double)(unsafe.Pointer(&p)) }

func position(p [3]C.double) Position { return *(*Position)(unsafe.Pointer(&p)) }

// Place is a position and the node that it lies on.
type Place struct {
	At    Position
	Node  Node
	Flags uint32 // on a path: LinkStart and LinkEnd
}

// The flags of a path's corner at which an off-mesh link starts or ends.
const (
	LinkStart = C.PATHSHM_LINK_START
	LinkEnd   = C.PATHSHM_LINK_END
)

// Hit is where a ray ends.
type Hit struct {
	Place    Place
	Fraction float64
	Normal   Position
}

// MeshPath is Path between positions on a mesh.
func (c *Cache) MeshPath(from, to Position, buffer []Place, o *Options) (Route[Place], error) {
	return findRoute(c, buffer, o, func(s *C.scratch, room []Place) C.pathshm_status {
		s.from, s.to = from.toC(), to.toC()
		return C.pathshm_mesh_path(c.handle, &s.from[0], &s.to[0], &s.options,
			first[C.pathshm_place](room), C.size_t(len(room)), &s.result)
	})
}

// MeshNearest is Nearest on a mesh.
func (c *Cache) MeshNearest(from Position, targets []Position, buffer []Place, o *Options) (Route[Place], error) {
	return findRoute(c, buffer, o, func(s *C.scratch, room []Place) C.pathshm_status {
		s.from = from.toC()
		return C.pathshm_mesh_nearest(c.handle, &s.from[0], first[C.double](targets), C.size_t(len(targets)),
			&s.options, first[C.pathshm_place](room), C.size_t(len(room)), &s.result)
	})
}

// MeshDistance is Distance on a mesh.
func (c *Cache) MeshDistance(from, to Position, o *Options) (float64, Status, error) {
	return c.findCost(o, func(s *C.scratch) C.pathshm_status {
		s.from, s.to = from.toC(), to.toC()
		return C.pathshm_mesh_distance(c.handle, &s.from[0], &s.to[0], &s.options, &s.cost)
	})
}

// MeshReachable is Reachable on a mesh.
func (c *Cache) MeshReachable(from, to Position, o *Options) (Status, error) {
	return c.query(o, func(s *C.scratch) C.pathshm_status {
		s.from, s.to = from.toC(), to.toC()
		return C.pathshm_mesh_reachable(c.handle, &s.from[0], &s.to[0], &s.options)
	})
}

// MeshFirstCut is FirstCut on a mesh.
func (c *Cache) MeshFirstCut(path []Place, stamp *uint64, o *Options) (int, error) {
	return c.findCut(stamp, o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_mesh_check_path(c.handle, first[C.pathshm_place](path), C.size_t(len(path)), &s.options, &s.stamp, &s.count)
	})
}

func (c *Cache) findHit(from Position, o *Options, ask func(*C.scratch) C.pathshm_status) (hit Hit, status Status, err error) {
	status, err = c.query(o, func(s *C.scratch) C.pathshm_status {
		s.from, s.hit = from.toC(), C.pathshm_hit{}
		status := ask(s)
		hit = *(*Hit)(unsafe.Pointer(&s.hit))
		return status
	})
	return hit, status, err
}

// Raycast walks straight over a mesh. The status is OK if it arrives, and Cut if it is stopped.
func (c *Cache) Raycast(from, to Position, o *Options) (Hit, Status, error) {
	return c.findHit(from, o, func(s *C.scratch) C.pathshm_status {
		s.to = to.toC()
		return C.pathshm_mesh_raycast(c.handle, &s.from[0], &s.to[0], &s.options, &s.hit)
	})
}

// Locate finds the nearest open node of any map, or on a mesh the nearest point of an open polygon.
func (c *Cache) Locate(at Position, o *Options) (Place, Status, error) {
	hit, status, err := c.findHit(at, o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_locate(c.handle, &s.from[0], &s.options, &s.hit.place)
	})
	return hit.Place, status, err
}

// RandomPoint draws a reachable point of a mesh within the radius, which may be infinite.
func (c *Cache) RandomPoint(from Position, radius float64, seed uint64, o *Options) (Place, Status, error) {
	hit, status, err := c.findHit(from, o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_mesh_random_point(c.handle, &s.from[0], C.double(min(radius, C.PATHSHM_NO_LIMIT)),
			C.uint64_t(seed), &s.options, &s.hit.place)
	})
	return hit.Place, status, err
}

// MeshInfo is pathshm_mesh_info.
type MeshInfo struct {
	Polygons, Links, LooseLinks, Portals int
	Low, High, Reach                     Position
}

// MeshInfo describes the mesh.
func (c *Cache) MeshInfo() (MeshInfo, error) {
	var m C.pathshm_mesh_info
	err := c.call(func() C.pathshm_status { return C.pathshm_mesh_get_info(c.handle, &m) })
	return MeshInfo{int(m.polygons), int(m.links), int(m.loose_links), int(m.portals),
		position(m.low), position(m.high), position(m.reach)}, err
}

// Polygon is pathshm_polygon.
type Polygon struct {
	Vertices            []Position
	Area, UserID        uint32
	Link, OneWay, Loose bool
}

// Polygon reads a mesh's polygon or link back.
func (c *Cache) Polygon(node Node) (Polygon, error) {
	var p C.pathshm_polygon
	err := c.call(func() C.pathshm_status { return C.pathshm_mesh_get_polygon(c.handle, C.pathshm_node(node), &p) })
	return Polygon{unsafe.Slice(first[Position](p.vertices[:]), p.vertex_count), uint32(p.area), uint32(p.user_id),
		p.flags&C.PATHSHM_POLYGON_LINK != 0, p.flags&C.PATHSHM_POLYGON_ONE_WAY != 0,
		p.flags&C.PATHSHM_POLYGON_LOOSE != 0}, err
}
