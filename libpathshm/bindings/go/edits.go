package pathshm

// #include "scratch.h"
import "C"

import (
	"errors"
	"runtime"
	"sync"
)

// Action is what an Edit does.
type Action uint16

// Covers are counted, so that buildings may overlap.
const (
	Block   Action = C.PATHSHM_BLOCK
	Unblock Action = C.PATHSHM_UNBLOCK
	SetCost Action = C.PATHSHM_SET_COST
	Cover   Action = C.PATHSHM_COVER
	Uncover Action = C.PATHSHM_UNCOVER
)

// Edit is one step of a batch.
type Edit struct {
	Action Action
	Where  Where
	Cost   uint8 // for SetCost
}

// At returns an edit with this action.
func (a Action) At(where Where) Edit { return Edit{Action: a, Where: where} }

// ArcAction is what an ArcEdit does.
type ArcAction uint16

// OpenArc is RestoreArc, but also lifts a fence that was built.
const (
	CloseArc   ArcAction = C.PATHSHM_ARC_CLOSE
	RestoreArc ArcAction = C.PATHSHM_ARC_RESTORE
	WeighArc   ArcAction = C.PATHSHM_ARC_WEIGH
	OpenArc    ArcAction = C.PATHSHM_ARC_OPEN
)

// ArcEdit edits an arc, a link, or the step between two cells.
type ArcEdit struct {
	Action   ArcAction
	From, To Where
	Weight   float64 // for WeighArc
	OneWay   bool
}

// Batch is applied whole or not at all.
type Batch struct {
	Edits      []Edit
	Arcs       []ArcEdit
	NamedView  string
	Generation uint64  // unless 0, the map that it is for; on another it fails with ErrGone
	Version    *uint64 // unless nil, it fails with ErrConflict at any other version
}

// lookup turns the places of one batch into nodes, all on one map. It keeps the first error.
type lookup struct {
	cache      *Cache
	generation uint64
	numbered   uint64 // the map that Nodes are of
	err        error
}

func (c *Cache) lookUp() lookup {
	generation, err := c.generation()
	return lookup{c, generation, c.numbered, err}
}

func (l *lookup) nodes(where Where) (nodes []Node) {
	if _, isNode := where.(Node); l.err == nil && isNode && l.numbered != l.generation {
		l.err = &Error{ErrGone, "the map was replaced, so its nodes have other numbers: call Renumber, and look them up again"}
	}
	if l.err == nil {
		nodes, l.err = l.cache.resolve(where)
	}
	return nodes
}

func (l *lookup) node(where Where) C.pathshm_node {
	nodes := l.nodes(where)
	if len(nodes) == 1 {
		return C.pathshm_node(nodes[0])
	}
	return C.pathshm_node(NoNode)
}

func (l *lookup) edits(given []Edit) (edits []C.pathshm_edit) {
	for _, edit := range given {
		size, _ := edit.Where.(Rect)
		for _, node := range l.nodes(edit.Where) {
			edits = append(edits, C.pathshm_edit{action: C.uint16_t(edit.Action), value: C.uint16_t(edit.Cost),
				node: C.pathshm_node(node), width: C.uint32_t(size.Width), height: C.uint32_t(size.Height)})
		}
	}
	return edits
}

func (l *lookup) arcs(given []ArcEdit) (arcs []C.pathshm_arc_edit) {
	for _, arc := range given {
		arcs = append(arcs, C.pathshm_arc_edit{action: C.uint16_t(arc.Action),
			flags: C.uint16_t(flagIf(arc.OneWay, C.PATHSHM_ONE_WAY)),
			from:  l.node(arc.From), to: l.node(arc.To), weight: C.double(arc.Weight)})
	}
	return arcs
}

// replaced tells whether the map is no longer the one that the places were looked up on.
func (l *lookup) replaced() bool {
	now, err := l.cache.generation()
	return err == nil && now != l.generation
}

// withBatch looks the batch's places up, and calls use with the result.
func (l *lookup) withBatch(given *Batch, use func(*C.pathshm_batch) C.pathshm_status) error {
	if given.Generation != 0 {
		if l.numbered = given.Generation; l.err == nil && l.numbered != l.generation {
			return &Error{ErrGone, "the batch is for a map that has been replaced"}
		}
	}
	edits, arcs := l.edits(given.Edits), l.arcs(given.Arcs)
	if l.err != nil {
		return l.err
	}
	batch := C.pathshm_batch{size: C.sizeof_pathshm_batch, generation: C.uint64_t(l.generation), version: C.uint64_t(Latest),
		edits: first[C.pathshm_edit](edits), edit_count: C.size_t(len(edits)),
		arc_edits: first[C.pathshm_arc_edit](arcs), arc_edit_count: C.size_t(len(arcs))}
	if given.Version != nil {
		batch.version = C.uint64_t(*given.Version)
	}
	if !setLabel(&batch.named_view, &l.cache.scratch.batch_view, given.NamedView) {
		return errLabel
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(batch.edits)
	pinner.Pin(batch.arc_edits)
	return l.cache.check(use(&batch))
}

// ApplyBatch applies a batch, and returns its version for Sync.
func (c *Cache) ApplyBatch(batch Batch) (uint64, error) {
	var version C.uint64_t
	err := c.locked(func() error {
		for {
			places := c.lookUp()
			err := places.withBatch(&batch, func(native *C.pathshm_batch) C.pathshm_status {
				return C.pathshm_apply_batch(c.handle, native, &version)
			})
			if !errors.Is(err, ErrGone) || batch.Version != nil || !places.replaced() {
				return err
			}
		}
	})
	return uint64(version), err
}

// Apply applies edits of the shared map as one batch.
func (c *Cache) Apply(edits ...Edit) (uint64, error) { return c.ApplyBatch(Batch{Edits: edits}) }

// WouldCut returns the index of the first place that the edits would cut off from places[0], or -1.
func (c *Cache) WouldCut(edits []Edit, places []Node, o *Options) (cut int, status Status, err error) {
	return c.BatchWouldCut(Batch{Edits: edits}, places, o)
}

// BatchWouldCut is WouldCut for a whole batch, which may have arcs or be for a named view.
func (c *Cache) BatchWouldCut(batch Batch, places []Node, o *Options) (cut int, status Status, err error) {
	cut = -1
	err = c.withOptions(o, func(s *C.scratch) error {
		tried := c.lookUp()
		return tried.withBatch(&batch, func(native *C.pathshm_batch) C.pathshm_status {
			status = Status(C.pathshm_batch_would_cut(c.handle, native,
				first[C.pathshm_node](places), C.size_t(len(places)), &s.options, &s.count))
			if status == Cut {
				cut = int(s.count)
			}
			return C.pathshm_status(status)
		})
	})
	return cut, status, err
}

// CreateNamedView makes a view that every process sees. Options and Batch take its name.
func (c *Cache) CreateNamedView(name string) error {
	return c.callWith(name, func(name *C.char) C.pathshm_status { return C.pathshm_named_view_create(c.handle, name) })
}

// DestroyNamedView removes one.
func (c *Cache) DestroyNamedView(name string) error {
	return c.callWith(name, func(name *C.char) C.pathshm_status { return C.pathshm_named_view_destroy(c.handle, name) })
}

// NamedViews lists them.
func (c *Cache) NamedViews() (names []string, err error) {
	err = c.call(func() (status C.pathshm_status) {
		names, status = listNames(c.handle, nil)
		return status
	})
	return names, err
}

// View is a private set of edits. Any handle on its cache may query with it, many at once.
type View struct {
	lock  sync.RWMutex
	view  *C.pathshm_view // nil once closed
	cache *Cache
}

// NewView makes an empty view, which is edited through this handle.
func (c *Cache) NewView() (*View, error) {
	var made *C.pathshm_view
	if err := c.call(func() C.pathshm_status { return C.pathshm_view_create(c.handle, &made) }); err != nil {
		return nil, err
	}
	v := &View{view: made, cache: c}
	runtime.SetFinalizer(v, (*View).Close)
	return v, nil
}

func (v *View) change(work func(*C.pathshm) error) error {
	return v.cache.locked(func() error {
		v.lock.Lock()
		defer v.lock.Unlock()
		if v.view == nil {
			return ErrClosed
		}
		return work(v.cache.handle)
	})
}

// Apply edits the view, whole or not at all.
func (v *View) Apply(edits ...Edit) error {
	return v.change(func(handle *C.pathshm) error {
		places := v.cache.lookUp()
		list := places.edits(edits)
		if places.err != nil {
			return places.err
		}
		err := v.cache.check(C.pathshm_view_apply(handle, v.view, first[C.pathshm_edit](list), C.size_t(len(list))))
		if err == nil && places.replaced() {
			err = &Error{ErrGone, "the map was replaced during this edit; clear the view"}
		}
		return err
	})
}

// Avoid sets the nodes that every query in this view avoids, such as a tick's units.
func (v *View) Avoid(nodes []Node) error {
	return v.change(func(handle *C.pathshm) error {
		return v.cache.check(C.pathshm_view_avoid(handle, v.view, first[C.pathshm_node](nodes), C.size_t(len(nodes))))
	})
}

// Clear forgets the edits and the nodes to avoid.
func (v *View) Clear() {
	v.lock.Lock()
	defer v.lock.Unlock()
	C.pathshm_view_clear(v.view)
}

// Close frees the view, once the queries under way have ended.
func (v *View) Close() error {
	v.lock.Lock()
	defer v.lock.Unlock()
	C.pathshm_view_destroy(v.view)
	v.view = nil
	return nil
}
