package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"pathshm"
	"pathshm/build"
)

func rebuild(name string, width uint32, flags build.Flags) {
	level := must(build.Grid(width, 3, nil))
	defer level.Close()
	must(level.Build(name, &build.Options{Flags: build.Replace | flags, Profiles: []string{"scout"}}))
}

func openGround(t *testing.T, width uint32) (*pathshm.Cache, string) {
	name := fmt.Sprint("go-test-", os.Getpid())
	rebuild(name, width, 0)
	t.Cleanup(func() { check(pathshm.Destroy(name)) })
	return must(pathshm.Attach(name, pathshm.Write)), name
}

func TestQueriesAllocateNothing(t *testing.T) {
	cache, _ := openGround(t, 2000)
	view, avoid, pairs := must(cache.NewView()), []pathshm.Node{5}, []pathshm.Pair{{From: 0, To: 1999}}
	var route pathshm.Route[pathshm.Node]
	var routes pathshm.Routes
	allocations := testing.AllocsPerRun(20, func() {
		route = must(cache.Path(0, 1999, route.Steps, nil))
		route = must(cache.Path(0, 1999, route.Steps, &pathshm.Options{View: view, Avoid: avoid, Profile: "scout"}))
		check(cache.PairPaths(pairs, &routes, nil))
	})
	if allocations != 0 || len(route.Steps) != 2000 || len(routes.All[0].Steps) != 2000 {
		t.Errorf("%v allocations for %d and %d steps", allocations, len(route.Steps), len(routes.All[0].Steps))
	}
}

func TestGoroutinesTakeTurnsUntilItCloses(t *testing.T) {
	cache, _ := openGround(t, 200)
	options := &pathshm.Options{View: must(cache.NewView())}
	var started, ended sync.WaitGroup
	for goal := range pathshm.Node(4) {
		started.Add(1)
		ended.Add(1)
		go func() {
			defer ended.Done()
			for turn := 0; ; turn++ {
				route, err := cache.Path(0, 100+goal, nil, options)
				if turn == 200 {
					started.Done()
				}
				if errors.Is(err, pathshm.ErrClosed) {
					return
				} else if route.Cost != float64(100+goal) {
					t.Errorf("the cost to %d is %v: %v", 100+goal, route.Cost, err)
				}
			}
		}()
	}
	started.Wait()
	check(errors.Join(options.View.Close(), cache.Close(), cache.Close()))
	ended.Wait()
}

func TestNumbersOfAReplacedMapAreRefused(t *testing.T) {
	cache, name := openGround(t, 5)
	door := must(cache.Node(pathshm.Cell{X: 1, Y: 1}))
	rebuild(name, 9, 0)
	if _, err := cache.Apply(pathshm.Block.At(door)); !errors.Is(err, pathshm.ErrGone) {
		t.Errorf("an old number gave %v", err)
	}
	info := must(cache.Renumber())
	must(cache.Apply(pathshm.Block.At(info.Node(1, 1))))
	if changes, _, _ := cache.Edits(); len(changes) != 1 || info.Cell(changes[0].Node) != (pathshm.Cell{X: 1, Y: 1}) {
		t.Errorf("the edits are %v", changes)
	}
}

func expect(t *testing.T, wanted, got error) {
	t.Helper()
	if !errors.Is(got, wanted) {
		t.Errorf("got %v, and not %v", got, wanted)
	}
}

func inBackground(work func() error) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- work() }()
	return ended
}

func TestEditsByCellFindTheirPlaceWhileTheWidthKeepsChanging(t *testing.T) {
	cache, name := openGround(t, 10)
	builds := inBackground(func() error {
		for turn := range uint32(10) {
			rebuild(name, 20+turn, build.KeepEdits)
		}
		return nil
	})
	place, covers := pathshm.Cell{X: 5, Y: 2}, 0
	for ; covers == 0 || len(builds) == 0 && covers < 30000; covers++ {
		must(cache.Apply(pathshm.Cover.At(place)))
	}
	check(<-builds)
	changes, _, err := cache.Edits()
	if len(changes) != 1 || changes[0].Node != must(cache.Node(place)) || changes[0].Covers != covers {
		t.Errorf("%d covers left %v: %v", covers, changes, err)
	}
}

func TestWaitsLeaveTheCacheFree(t *testing.T) {
	cache, _ := openGround(t, 5)
	since, always := must(cache.State()), context.Background()
	brief, cancel := context.WithTimeout(always, 10*time.Millisecond)
	defer cancel()
	expect(t, context.DeadlineExceeded, cache.Wait(brief, since))
	check(cache.Repair())
	if must(cache.RepairWait(0)) {
		t.Error("there is something to repair without an edit")
	}
	repair := func() error {
		_, err := cache.RepairWait(time.Hour)
		return errors.Join(err, cache.Repair())
	}
	feed, repaired := inBackground(func() error { return cache.Wait(always, since) }), inBackground(repair)
	time.Sleep(20 * time.Millisecond)
	version := must(cache.Apply(pathshm.Block.At(pathshm.Name("1,1"))))
	expect(t, nil, errors.Join(<-feed, cache.Sync(always, version), <-repaired))
	expect(t, pathshm.ErrBadArgument, cache.Sync(always, version+1))

	since = must(cache.State())
	feed, repaired = inBackground(func() error { return cache.Wait(always, since) }), inBackground(repair)
	time.Sleep(20 * time.Millisecond)
	other := must(cache.Clone())
	expect(t, pathshm.ErrBusy, other.Repair())
	check(cache.Close())
	expect(t, pathshm.ErrClosed, <-feed)
	<-repaired
	expect(t, nil, other.Repair())
}
