package pathshm

// #include "scratch.h"
import "C"

import "slices"

// Pair is one of the many questions that a tick asks in one call.
type Pair struct{ From, To Node }

func (c *Cache) askPairs(count, room int, statuses []Status, o *Options, ask func(*C.scratch) C.pathshm_status) error {
	if room < count || statuses != nil && len(statuses) < count {
		return errShort
	}
	_, err := c.query(o, ask)
	return err
}

// PairDistances writes each pair's cost, or NoCost, and its status unless statuses is nil.
func (c *Cache) PairDistances(pairs []Pair, costs []float64, statuses []Status, o *Options) error {
	return c.askPairs(len(pairs), len(costs), statuses, o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_pair_distances(c.handle, first[C.pathshm_pair](pairs), C.size_t(len(pairs)), &s.options,
			first[C.double](costs), first[C.pathshm_status](statuses))
	})
}

// PairNextSteps writes each pair's next step, or NoNode, and its status unless statuses is nil.
func (c *Cache) PairNextSteps(pairs []Pair, steps []Node, statuses []Status, o *Options) error {
	return c.askPairs(len(pairs), len(steps), statuses, o, func(s *C.scratch) C.pathshm_status {
		return C.pathshm_pair_next_steps(c.handle, first[C.pathshm_pair](pairs), C.size_t(len(pairs)), &s.options,
			first[C.pathshm_node](steps), first[C.pathshm_status](statuses))
	})
}

// Routes holds the answers of PairPaths. Use it again, and nothing is allocated once it has grown.
type Routes struct {
	All      []Route[Node] // by pair; their Steps last until the next call
	nodes    []Node
	results  []C.pathshm_result
	statuses []Status
}

func resized[Item any](items []Item, count int) []Item { return slices.Grow(items[:0], count)[:count] }

// lay points each route at its steps, and returns the room that they all need.
func (r *Routes) lay() (room int) {
	for i, status := range r.statuses {
		start := room
		if status.Found() || status == C.PATHSHM_SHORT_BUFFER {
			room += int(r.results[i].length)
		}
		if room <= len(r.nodes) {
			r.All[i] = routeOf(status, r.nodes[start:room:room], &r.results[i])
		}
	}
	return room
}

// PairPaths finds each pair's path.
func (c *Cache) PairPaths(pairs []Pair, r *Routes, o *Options) error {
	count := len(pairs)
	r.All, r.results, r.statuses = resized(r.All, count), resized(r.results, count), resized(r.statuses, count)
	for room := max(256*count, len(r.nodes)); ; room += room / 8 {
		r.nodes = resized(r.nodes, room)
		_, err := c.query(o, func(s *C.scratch) C.pathshm_status {
			return C.pathshm_pair_paths(c.handle, first[C.pathshm_pair](pairs), C.size_t(count), &s.options,
				first[C.pathshm_node](r.nodes), C.size_t(len(r.nodes)), first[C.pathshm_result](r.results),
				first[C.pathshm_status](r.statuses))
		})
		if room = r.lay(); err != nil || room <= len(r.nodes) {
			return err
		}
	}
}
