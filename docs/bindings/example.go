package main

import (
	"fmt"
	"log"

	"pathshm"
	"pathshm/build"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	level := must(build.Parse([]byte("S.#G.\n..#..\n....."), "yard", nil))
	must(level.Build("yard-go", &build.Options{Flags: build.Replace}))
	defer pathshm.Destroy("yard-go")
	cache := must(pathshm.Attach("yard-go", pathshm.Write))
	defer cache.Close()

	info, turns := must(cache.Info()), &pathshm.Options{Shape: pathshm.Turns}
	start, goal := info.Node(1, 0), info.Node(3, 0)
	route := must(cache.Path(start, goal, nil, turns))
	fmt.Println(route.Status, route.Cost, len(route.Steps)) // ok 6 4

	run := must(cache.NewView()) // one dungeon run's doors
	must(0, run.Apply(pathshm.Block.At(pathshm.Cell{X: 2, Y: 2})))
	fmt.Println(must(cache.Reachable(start, goal, &pathshm.Options{View: run}))) // unreachable

	// A building, which every process sees.
	must(cache.Apply(pathshm.Cover.At(pathshm.Rect{X: 3, Y: 1, Width: 2, Height: 2})))
	fmt.Println(must(cache.FirstCut(route.Steps, &route.Stamp, turns))) // 2
}
