// Command player plays cases.txt through the Go binding.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"pathshm"
	"pathshm/build"
)

var (
	cache *pathshm.Cache
	view  *pathshm.View
	state pathshm.State
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func each[From, To any](items []From, convert func(From) To) (made []To) {
	for _, item := range items {
		made = append(made, convert(item))
	}
	return made
}

// number is 0 for an option that was not given.
func number(text string) float64 { return must(strconv.ParseFloat(cmp.Or(text, "0"), 64)) }

func numbers(text string) []float64 { return each(strings.Split(text, ","), number) }
func wholes(text string) []uint32 {
	return each(numbers(text), func(n float64) uint32 { return uint32(n) })
}
func position(text string) pathshm.Position { return pathshm.Position(numbers(text)) }
func node(word string) pathshm.Node         { return must(cache.Node(place(word))) }
func nodes(word string) []pathshm.Node      { return each(strings.Split(word, "/"), node) }
func named(n pathshm.Node) any              { return must(cache.Name(n)) }
func index(words, word string) int          { return max(0, slices.Index(strings.Fields(words), word)) }

func place(word string) pathshm.Where {
	switch parts := strings.Split(word, ":"); {
	case parts[0] == "link":
		return pathshm.Link{Near: position(parts[1])}
	case parts[0] == "box":
		return pathshm.Box{At: position(parts[1]), Extent: position(parts[2])}
	case !strings.Contains(word, ","):
		return pathshm.Name(word)
	}
	switch n := numbers(word); len(n) {
	case 2:
		return pathshm.Cell{X: int(n[0]), Y: int(n[1])}
	case 4:
		return pathshm.Rect{X: int(n[0]), Y: int(n[1]), Width: int(n[2]), Height: int(n[3])}
	}
	return position(word)
}

func pairs(word string) (made []pathshm.Pair) {
	for ends := nodes(word); len(ends) > 0; ends = ends[2:] {
		made = append(made, pathshm.Pair{From: ends[0], To: ends[1]})
	}
	return made
}

type given map[string]string

func (g given) query() *pathshm.Options {
	o := &pathshm.Options{
		Mode: pathshm.Mode(index("exact bstar", g["mode"])), Shape: pathshm.Shape(index("every_node turns", g["shape"])),
		MaxCost: number(g["max_cost"]), Limited: g["max_cost"] != "", Budget: uint64(number(g["budget"])),
		Range: number(g["range"]), Profile: g["profile"], NamedView: g["named_view"],
	}
	for key, value := range g {
		o.Flags |= map[string]pathshm.Flags{"partial": pathshm.AllowPartial, "leave_blocked_start": pathshm.LeaveBlockedStart,
			"leave_blocked_area": pathshm.LeaveBlockedArea, "toward_source": pathshm.TowardSource, "repeatable": pathshm.Repeatable,
			"need_sight": pathshm.NeedSight, "see_blocked_goal": pathshm.SeeBlockedGoal, "range_from_edge": pathshm.RangeFromEdge}[key]
		switch key {
		case "avoid":
			o.Avoid = nodes(value)
		case "reach":
			o.Reach = position(value)
		case "view":
			o.View = view
		case "memory":
			o.Memory = must(pathshm.NewMemory(4))
		}
	}
	return o
}

func (g given) build(level *build.Map) any {
	defer level.Close()
	dropped := must(level.Build(os.Args[1], &build.Options{
		Flags: build.Replace | build.KeepEdits*build.Flags(number(g["keep_edits"])) | build.OneWay*build.Flags(number(g["one_way"])),
		Moves: uint32(number(g["moves"])), Diagonal: number(g["diagonal"]), Profiles: strings.Fields(strings.ReplaceAll(g["profiles"], "/", " ")),
		Corners: pathshm.Corners(index("strict cut squeeze", g["corners"])), Hex: pathshm.Hex(index("- odd-r even-r", g["hex"])),
	}))
	if cache == nil {
		cache = must(pathshm.Attach(os.Args[1], pathshm.Write))
		view = must(cache.NewView())
	}
	return []any{"ok", len(dropped)}
}

func answer[Value any](value Value, status pathshm.Status, err error) any {
	if check(err); !status.Found() {
		return status
	}
	switch found := any(value).(type) {
	case pathshm.Node:
		return []any{status, named(found)}
	case pathshm.Place:
		return []any{status, named(found.Node)}
	case []pathshm.Reached:
		return []any{status, len(found)}
	}
	return []any{status, value}
}

func route[Step any](found pathshm.Route[Step], show func(Step) any) any {
	return answer([]any{found.Cost, each(found.Steps, show)}, found.Status, nil)
}

func corner(at pathshm.Place) any {
	return []any{at.At, strings.Repeat("link", int(at.Flags&pathshm.LinkStart))}
}

func cutAt(cut int, err error) any {
	if check(err); cut < 0 {
		return "none"
	}
	return cut
}

func follow(changes []pathshm.Change, after pathshm.State, err error) any {
	check(err)
	state = after
	return []any{after.Version, each(changes, func(c pathshm.Change) string { return strings.Fields("- node arc steps")[c.Kind] })}
}

func playOnMesh(verb, a, b string, o *pathshm.Options) any {
	switch verb {
	case "path":
		return route(must(cache.MeshPath(position(a), position(b), nil, o)), corner)
	case "nearest":
		found := must(cache.MeshNearest(position(a), each(strings.Split(b, "/"), position), make([]pathshm.Place, 1), o))
		return []any{route(found, corner), "target", found.Target}
	case "distance":
		return answer(cache.MeshDistance(position(a), position(b), o))
	case "reachable":
		return must(cache.MeshReachable(position(a), position(b), o))
	case "random":
		return answer(cache.RandomPoint(position(a), math.Inf(1), uint64(number(b)), o))
	case "locate":
		return answer(cache.Locate(position(a), o))
	}
	hit, status, err := cache.Raycast(position(a), position(b), o)
	return []any{must(status, err), hit.Fraction, hit.Place.At}
}

func play(verb, a, b, c, d string, g given) any {
	o := g.query()
	if strings.Count(a, ",") == 2 && !strings.Contains(a, "/") {
		return playOnMesh(verb, a, b, o)
	}
	var said []any
	switch verb {
	case "build":
		return g.build(must(build.Read(a, &build.ReadOptions{Costs: g["costs"] != "", Directed: g["directed"] != "", Walls: g["walls"]})))
	case "mesh":
		link := numbers(d)
		arrays := build.MeshArrays{Indices: wholes(b), Sizes: wholes(c), Links: []build.OffMeshLink{{From: pathshm.Position(link),
			To: pathshm.Position(link[3:]), Radius: link[6], OneWay: link[7] != 0, UserID: uint32(link[9])}}}
		for flat := numbers(a); len(flat) > 0; flat = flat[3:] {
			arrays.Vertices = append(arrays.Vertices, pathshm.Position(flat))
		}
		return g.build(must(build.Mesh(arrays)))
	case "reload":
		check(cache.Save(os.Args[2]))
		must(build.Load(os.Args[1], os.Args[2], &build.Options{Flags: build.Replace}))
	case "info":
		i := must(cache.Info())
		return []int{i.Width, i.Height, i.Nodes, i.Moves, i.Profiles}
	case "profiles":
		for i := range must(cache.Info()).Profiles {
			p := must(cache.Profile(uint32(i)))
			said = append(said, p.Name, p.UnitSize, p.Costs[1], p.ByArea)
		}
		return said
	case "path":
		return route(must(cache.Path(node(a), node(b), make([]pathshm.Node, 2), o)), named)
	case "nearest":
		found := must(cache.Nearest(node(a), nodes(b), nil, o))
		return []any{route(found, named), "target", found.Target}
	case "distance":
		return answer(cache.Distance(node(a), node(b), o))
	case "next_step":
		return answer(cache.NextStep(node(a), node(b), o))
	case "reachable":
		return must(cache.Reachable(node(a), node(b), o))
	case "sight":
		return must(cache.LineOfSight(node(a), node(b), o))
	case "distances":
		costs := make([]float64, len(nodes(b)))
		return []any{must(cache.Distances(node(a), nodes(b), costs, o)), costs}
	case "flood":
		return answer(cache.Flood(nodes(a), nil, o))
	case "random":
		return answer(cache.RandomReachable(node(a), uint64(number(b)), o))
	case "polygon":
		p := must(cache.Polygon(node(a)))
		return []any{len(p.Vertices), p.OneWay, p.UserID}
	case "pair_distances", "pair_next_steps":
		count := len(pairs(a))
		costs, steps, statuses := make([]float64, count), make([]pathshm.Node, count), make([]pathshm.Status, count)
		check(errors.Join(cache.PairDistances(pairs(a), costs, nil, o), cache.PairNextSteps(pairs(a), steps, statuses, o)))
		for i, status := range statuses {
			said = append(said, answer(map[string]any{"pair_distances": costs[i], "pair_next_steps": steps[i]}[verb], status, nil))
		}
		return said
	case "pair_paths":
		var routes pathshm.Routes
		check(cache.PairPaths(pairs(a), &routes, o))
		return each(routes.All, func(found pathshm.Route[pathshm.Node]) any { return route(found, named) })
	case "would_cut", "fence_would_cut":
		var cut int
		var err error
		if c == "" {
			cut, _, err = cache.WouldCut([]pathshm.Edit{pathshm.Block.At(place(a))}, nodes(b), o)
		} else {
			fence := pathshm.ArcEdit{Action: pathshm.CloseArc, From: place(a), To: place(b)}
			cut, _, err = cache.BatchWouldCut(pathshm.Batch{Arcs: []pathshm.ArcEdit{fence}}, nodes(c), o)
		}
		return cutAt(cut, err)
	case "first_cut":
		return cutAt(cache.FirstCut(nodes(a), nil, o))
	case "node":
		n := must(cache.NodeState(node(a), o))
		return []any{n.Open, n.Cost, n.Covers}
	case "arcs":
		return each(must(cache.Arcs(node(a))), func(arc pathshm.Arc) any { return []any{named(arc.To), arc.Weight} })
	case "fences":
		return each(must(cache.Fences(node(a))), named)
	case "edit":
		batch := pathshm.Batch{NamedView: o.NamedView, Edits: []pathshm.Edit{{
			Action: pathshm.Action(index("- block unblock set_cost cover uncover", a)), Where: place(b), Cost: uint8(number(c))}}}
		if version := uint64(number(g["version"])); g["version"] != "" {
			batch.Version = &version
		}
		if o.View == nil {
			return must(cache.ApplyBatch(batch))
		}
		check(view.Apply(batch.Edits...))
	case "arc":
		return must(cache.ApplyBatch(pathshm.Batch{Arcs: []pathshm.ArcEdit{{Action: pathshm.ArcAction(index("- close restore weigh", a)),
			From: place(b), To: place(c), Weight: number(d), OneWay: g["one_way"] != ""}}}))
	case "edits":
		return follow(cache.Edits())
	case "changes":
		return follow(cache.Changes(state))
	case "settle":
		check(errors.Join(cache.Repair(), cache.Sync(context.Background(), pathshm.Latest)))
		return []any{must(cache.Check(false)), must(cache.Stats()).PendingEdits}
	case "named_views":
		return must(cache.NamedViews())
	case "avoid":
		check(view.Avoid(nodes(a)))
	case "clear_view":
		view.Clear()
	case "create_view":
		check(cache.CreateNamedView(a))
	case "destroy_view":
		check(cache.DestroyNamedView(a))
	case "close":
		check(cache.Close())
	}
	return "ok"
}

func playLine(line string) (said any) {
	defer func() {
		var code pathshm.Code
		if err, _ := recover().(error); errors.Is(err, pathshm.ErrClosed) {
			said = "error closed"
		} else if errors.As(err, &code) {
			said = "error " + code.Error()
		}
	}()
	var words []string
	options := given{}
	for _, word := range strings.Fields(line) {
		if key, value, isOption := strings.Cut(word, "="); isOption {
			options[key] = value
		} else {
			words = append(words, word)
		}
	}
	words = append(words, "", "", "", "")
	return play(words[0], words[1], words[2], words[3], words[4], options)
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(playLine(lines.Text()))))
	}
	check(pathshm.Destroy(os.Args[1]))
}
