package pathshm

// #include "scratch.h"
import "C"

import (
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

// Mode is the kind of answer.
type Mode uint32

// BStar is quick rather than shortest, and for grids only.
const (
	Exact Mode = C.PATHSHM_EXACT
	BStar Mode = C.PATHSHM_BSTAR
)

// Shape says which nodes a path lists.
type Shape uint32

// The shapes, as in pathshm.h. Crossings is for meshes.
const (
	EveryNode Shape = C.PATHSHM_EVERY_NODE
	Turns     Shape = C.PATHSHM_TURNS
	AnyAngle  Shape = C.PATHSHM_ANY_ANGLE
	Crossings Shape = C.PATHSHM_CROSSINGS
)

// Flags are a query's switches.
type Flags uint32

// The flags, as in pathshm.h.
const (
	AllowPartial      Flags = C.PATHSHM_ALLOW_PARTIAL
	LeaveBlockedStart Flags = C.PATHSHM_LEAVE_BLOCKED_START
	LeaveBlockedArea  Flags = C.PATHSHM_LEAVE_BLOCKED_AREA
	TowardSource      Flags = C.PATHSHM_TOWARD_SOURCE
	Repeatable        Flags = C.PATHSHM_REPEATABLE
	NeedSight         Flags = C.PATHSHM_NEED_SIGHT
	RangeFromEdge     Flags = C.PATHSHM_RANGE_FROM_EDGE
	SeeBlockedGoal    Flags = C.PATHSHM_SEE_BLOCKED_GOAL
)

// Options are those of a query. The zero value and nil are the defaults.
type Options struct {
	Flags Flags
	Mode  Mode
	Shape Shape
	// MaxCost of 0 is no limit, unless Limited is set: a unit with no movement left needs that.
	MaxCost   float64
	Limited   bool
	Budget    uint64
	Range     float64
	Avoid     []Node
	Profile   string
	NamedView string
	View      *View
	Memory    *Memory
	Reach     Position
}

// Memory is what B* remembers of earlier trips. Queries that share one take turns.
type Memory struct {
	lock   sync.Mutex
	memory *C.pathshm_memory
}

// NewMemory makes a memory of about so many trips.
func NewMemory(trips int) (*Memory, error) {
	if trips < 1 {
		return nil, &Error{ErrBadArgument, "a memory holds at least 1 trip"}
	}
	m := &Memory{memory: C.pathshm_memory_create(C.size_t(trips))}
	if m.memory == nil {
		return nil, &Error{ErrNoMemory, "there is no memory for so many trips"}
	}
	runtime.SetFinalizer(m, (*Memory).Close)
	return m, nil
}

// Close frees the memory.
func (m *Memory) Close() error {
	m.lock.Lock()
	defer m.lock.Unlock()
	C.pathshm_memory_destroy(m.memory)
	m.memory = nil
	return nil
}

var errLabel error = &Error{ErrBadArgument, "no profile or named view can have that name"}

func setLabel(option **C.char, room *[C.PATHSHM_LABEL_MAX]C.char, label string) bool {
	if len(label) >= len(room) || strings.IndexByte(label, 0) >= 0 {
		return false
	}
	if label != "" {
		room[copy(unsafe.Slice(first[byte](room[:]), len(room)), label)] = 0
		*option = &room[0]
	}
	return true
}

func setOptions(s *C.scratch, o *Options) error {
	s.options = C.pathshm_options{
		size: C.sizeof_pathshm_options, flags: C.uint32_t(o.Flags), mode: C.uint32_t(o.Mode),
		shape: C.uint32_t(o.Shape), max_cost: C.PATHSHM_NO_LIMIT, budget: C.uint64_t(o.Budget),
		_range: C.double(o.Range), avoid_count: C.size_t(len(o.Avoid)), reach: o.Reach.toC(),
	}
	if o.MaxCost != 0 || o.Limited {
		s.options.max_cost = C.double(o.MaxCost)
	}
	if s.options.avoid_count > s.avoid_room {
		C.free(unsafe.Pointer(s.avoid))
		s.avoid_room = 2 * s.options.avoid_count
		s.avoid = (*C.pathshm_node)(C.malloc(s.avoid_room * C.sizeof_pathshm_node))
	}
	s.options.avoid = s.avoid
	copy(unsafe.Slice((*Node)(s.avoid), len(o.Avoid)), o.Avoid)
	if !setLabel(&s.options.profile, &s.profile, o.Profile) ||
		!setLabel(&s.options.named_view, &s.named_view, o.NamedView) {
		return errLabel
	}
	return nil
}

// withOptions runs work with the options in the scratch, and holds their view and memory
// meanwhile. Locks are taken in the order of cache, view, memory.
func (c *Cache) withOptions(o *Options, work func(*C.scratch) error) error {
	if o == nil {
		o = &Options{}
	}
	return c.locked(func() error {
		if err := setOptions(c.scratch, o); err != nil {
			return err
		}
		if view := o.View; view != nil {
			view.lock.RLock()
			defer view.lock.RUnlock()
			if c.scratch.options.view = view.view; view.view == nil {
				return ErrClosed
			}
		}
		if memory := o.Memory; memory != nil {
			memory.lock.Lock()
			defer memory.lock.Unlock()
			if c.scratch.options.memory = memory.memory; memory.memory == nil {
				return ErrClosed
			}
		}
		return work(c.scratch)
	})
}

// query is withOptions for one call of the library. With an error, the status is not Found.
func (c *Cache) query(o *Options, ask func(*C.scratch) C.pathshm_status) (Status, error) {
	status := C.pathshm_status(C.PATHSHM_BAD_ARGUMENT)
	err := c.withOptions(o, func(s *C.scratch) error {
		status = ask(s)
		return c.check(status)
	})
	return Status(status), err
}
