// The Go side of ../run.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"pathshm"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	cache := must(pathshm.Attach(os.Args[1], pathshm.Read))
	var options *pathshm.Options
	if len(os.Args) > 3 {
		options = &pathshm.Options{Profile: os.Args[3]}
	}
	var pairs []pathshm.Pair
	for pair := (pathshm.Pair{}); ; pairs = append(pairs, pair) {
		if _, err := fmt.Scan(&pair.From, &pair.To); err != nil {
			break
		}
	}
	buffer, nodes := make([]pathshm.Node, 4096), 0
	pass := func() time.Duration {
		began := time.Now()
		nodes = 0
		for _, pair := range pairs {
			nodes += len(must(cache.Path(pair.From, pair.To, buffer, options)).Steps)
		}
		return time.Since(began)
	}
	best := pass()
	for end := time.Now().Add(must(time.ParseDuration(os.Args[2] + "s"))); time.Now().Before(end); {
		best = min(best, pass())
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	pass()
	runtime.ReadMemStats(&after)
	fmt.Println(best.Seconds(), nodes, after.TotalAlloc-before.TotalAlloc)
}
