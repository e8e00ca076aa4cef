// Plays cases.txt through the C# binding. Its one argument may name Handles or Layouts instead.
using System.Collections;
using System.Text.RegularExpressions;
using PathShm;

internal static class Player
{
    private static string[] arguments = [];
    private static Cache cache = null!;
    private static View view = null!;
    private static State state;

    private static double[] Numbers(string text) => [.. text.Split(',').Select(double.Parse)];
    private static uint[] Wholes(string text) => [.. text.Split(',').Select(uint.Parse)];
    private static Position Point(double[] n) => new(n[0], n[1], n[2]);
    private static Position Point(string text) => Point(Numbers(text));
    private static uint Node(string word) => cache.Node(Place(word));
    private static uint[] Nodes(string word) => [.. word.Split('/').Select(Node)];
    private static T Word<T>(string? word) where T : struct =>
        Enum.TryParse(Regex.Replace(word ?? "", "[-_]", ""), true, out T value) ? value : default;

    private static Where Place(string word) => word.Split(':') switch
    {
        ["link", var at] => Where.Link(Point(at)),
        ["box", var at, var extent] => Where.Box(Point(at), Point(extent)),
        _ when !word.Contains(',') => word,
        _ => Numbers(word) switch
        {
            [var x, var y] => ((int)x, (int)y),
            [var x, var y, var width, var height] => Where.Rect((int)x, (int)y, (int)width, (int)height),
            var at => (Where)Point(at),
        },
    };

    /// <summary>A uint is a node.</summary>
    private static string Text(object? value) => value switch
    {
        null => "none",
        string text => text,
        uint node => cache.Name(node),
        Position at => $"{at.X},{at.Y},{at.Z}",
        Place place => Text(place.At) + (place.Link.HasFlag(LinkEnds.Start) ? " link" : ""),
        Enum or bool => Regex.Replace(value.ToString()!, @"\B[A-Z]", "_$0").ToLowerInvariant(),
        IEnumerable items => string.Join(' ', items.Cast<object>().Select(Text)),
        _ => value.ToString()!,
    };

    private static string All(params object?[] values) => Text(values);
    private static string Said<T>(Answer<T> answer) =>
        answer.Found ? All(answer.Status, answer.Value) : Text(answer.Status);
    private static string Said<T>(Route route, IEnumerable<T> steps) =>
        route.Found ? All(route.Status, route.Cost, steps.Take(route.Length)) : Text(route.Status);
    private static string SaidNode(Answer<Place> answer) => All(answer.Status, answer.Value.Node);
    private static string Follow(Change[] changes) => All(state.Version, changes.Select(change => change.Kind));

    private static string Done(Action action)
    {
        action();
        return "ok";
    }

    private static string Build(Map map, Dictionary<string, string> given)
    {
        using var level = map;
        var dropped = level.Build(arguments[0], new()
        {
            Replace = true,
            KeepEdits = given.ContainsKey("keep_edits"),
            OneWay = given.ContainsKey("one_way"),
            Moves = uint.Parse(given.GetValueOrDefault("moves", "0")),
            Diagonal = double.Parse(given.GetValueOrDefault("diagonal", "0")),
            Corners = Word<Corners>(given.GetValueOrDefault("corners")),
            Hex = Word<Hex>(given.GetValueOrDefault("hex")),
            Profiles = given.GetValueOrDefault("profiles")?.Split('/') ?? [],
        });
        cache ??= Cache.Attach(arguments[0], Access.Write);
        view ??= cache.CreateView();
        return All("ok", dropped.Count);
    }

    private static Options With(Options o, KeyValuePair<string, string> option) => option.Key switch
    {
        "mode" => o with { Mode = Word<Mode>(option.Value) },
        "shape" => o with { Shape = Word<Shape>(option.Value) },
        "max_cost" => o with { MaxCost = double.Parse(option.Value) },
        "budget" => o with { Budget = ulong.Parse(option.Value) },
        "range" => o with { Range = double.Parse(option.Value) },
        "avoid" => o with { Avoid = Nodes(option.Value) },
        "reach" => o with { Reach = Point(option.Value) },
        "profile" => o with { Profile = option.Value },
        "named_view" => o with { NamedView = option.Value },
        "view" => o with { View = view },
        "memory" => o with { Memory = new() },
        var key => o with { Switches = o.Switches | Word<Switches>(key == "partial" ? "AllowPartial" : key) },
    };

    private static string PlayPairs(string verb, Pair[] pairs, Options o)
    {
        var (costs, nodes, statuses, routes) = (new double[9], new uint[99], new Status[pairs.Length],
            new Route[pairs.Length]);
        if (verb == "pair_paths")
        {
            cache.PairPaths(pairs, nodes, routes, o);
            return Text(routes.Select((route, i) => Said(route, nodes.Skip(routes[..i].Sum(before => before.Length)))));
        }
        cache.PairDistances(pairs, costs, options: o);
        cache.PairNextSteps(pairs, nodes, statuses, o);
        return Text(statuses.Select((status, i) =>
            Said(new Answer<object>(status, verb == "pair_distances" ? costs[i] : (object)nodes[i]))));
    }

    private static object? Play(string verb, string a, string b, string c, string d, Dictionary<string, string> given)
    {
        Options o = given.Aggregate(new Options(), With);
        var (nodes, corners, costs, stamp) = (new uint[99], new Place[9], new double[b.Split('/').Length], 0UL);
        bool mesh = a.Split(',').Length == 3;
        Edit[] Edits() => [new(Word<EditAction>(a), Place(b), byte.Parse("0" + c))];
        return verb switch
        {
            "build" => Build(Map.Read(a, new()
            {
                Costs = given.ContainsKey("costs"),
                Directed = given.ContainsKey("directed"),
                Walls = given.GetValueOrDefault("walls"),
            }), given),
            "mesh" when Numbers(d) is var link =>
                Build(Map.Mesh([.. Numbers(a).Chunk(3).Select(Point)], Wholes(b), Wholes(c),
                    links: [new(Point(link), Point(link[3..]), link[6], link[7] != 0, UserId: (uint)link[9])]), given),
            "reload" => Done(() =>
            {
                cache.Save(arguments[1]);
                Map.Load(arguments[0], arguments[1], new() { Replace = true });
            }),
            "info" when cache.GetInfo() is var i => All(i.Width, i.Height, i.Nodes, i.Moves, i.Profiles),
            "profiles" => Enumerable.Range(0, cache.GetInfo().Profiles).Select(cache.GetProfile).Select(p =>
                All(p.Name, p.UnitSize, p.Cost(1), p.ByArea)),
            "path" => mesh ? Said(cache.Path(Point(a), Point(b), corners, o), corners)
                : Said(cache.Path(Node(a), Node(b), nodes, o), nodes),
            "nearest" when mesh && cache.Nearest(Point(a), [.. b.Split('/').Select(Point)], corners, o) is var route =>
                All(Said(route, corners), "target", route.Target),
            "nearest" when cache.Nearest(Node(a), Nodes(b), nodes, o) is var route =>
                All(Said(route, nodes), "target", route.Target),
            "distance" => Said(mesh ? cache.Distance(Point(a), Point(b), o) : cache.Distance(Node(a), Node(b), o)),
            "reachable" => mesh ? cache.Reachable(Point(a), Point(b), o) : cache.Reachable(Node(a), Node(b), o),
            "next_step" => Said(cache.NextStep(Node(a), Node(b), o)),
            "sight" => cache.LineOfSight(Node(a), Node(b), o),
            "distances" => All(cache.Distances(Node(a), Nodes(b), costs, o), costs),
            "flood" => Said(cache.Flood(Nodes(a), new Reached[99], o)),
            "random" => mesh ? SaidNode(cache.RandomPoint(Point(a), double.PositiveInfinity, ulong.Parse(b), o))
                : Said(cache.RandomReachable(Node(a), ulong.Parse(b), o)),
            "locate" => SaidNode(cache.Locate(Point(a), o)),
            "raycast" when cache.Raycast(Point(a), Point(b), o) is var (status, hit) =>
                All(status, hit.Fraction, hit.Place.At),
            "polygon" when cache.GetPolygon(Node(a)) is var p =>
                All(p.GetVertices().Length, p.Traits.HasFlag(PolygonTraits.OneWay), (int)p.UserId),
            "fence_would_cut" => cache.WouldCut(new Batch { Arcs = [new(ArcAction.Close, Place(a), Place(b), 0, false)] },
                Nodes(c)) is (Status.Cut, var lost) ? lost : null,
            "would_cut" => cache.WouldCut([Edit.Block(Place(a))], Nodes(b), o) is (Status.Cut, var cut) ? cut : null,
            "first_cut" => cache.FirstCut(Nodes(a), ref stamp, o),
            "node" when cache.GetNode(Node(a), o) is var n => All(n.Open, n.Cost, n.Covers),
            "arcs" => cache.GetArcs(Node(a)).Select(arc => All(arc.To, arc.Weight)),
            "fences" => cache.GetFences(Node(a)),
            "edit" when o.View is not null => Done(() => view.Apply(Edits())),
            "edit" => cache.Apply(new Batch
            {
                Edits = Edits(),
                NamedView = o.NamedView,
                Version = given.TryGetValue("version", out var version) ? ulong.Parse(version) : null,
            }),
            "arc" => cache.Apply(new Batch
            {
                Arcs = [new(Word<ArcAction>(a), Place(b), Place(c), double.Parse(d), given.ContainsKey("one_way"))],
            }),
            "edits" => Follow(cache.Edits(out state)),
            "changes" => Follow(cache.Changes(ref state)),
            "settle" when Done(cache.Repair) == Done(() => cache.Sync(TimeSpan.FromMinutes(1))) =>
                All(cache.Check(), cache.GetStats().PendingEdits),
            "named_views" => cache.NamedViews(),
            "avoid" => Done(() => view.Avoid(Nodes(a))),
            "clear_view" => Done(view.Clear),
            "create_view" => Done(() => cache.CreateNamedView(a)),
            "destroy_view" => Done(() => cache.DestroyNamedView(a)),
            "close" => Done(cache.Dispose),
            _ => PlayPairs(verb, [.. Nodes(a).Chunk(2).Select(ends => new Pair(ends[0], ends[1]))], o),
        };
    }

    private static void Main(string[] given)
    {
        arguments = given;
        if (given is ["handles"]) Handles.Run();
        else if (given is ["layouts"]) Layouts.Write();
        else PlayAll();
    }

    private static void PlayAll()
    {
        while (Console.ReadLine()?.Split(' ') is { } line)
        {
            string[] words = [.. line.Where(word => !word.Contains('=')), "", "", "", ""];
            var options = line.Select(word => word.Split('=', 2)).Where(parts => parts.Length == 2).ToDictionary(p =>
                p[0], p => p[1]);
            try
            {
                Console.WriteLine(Text(Play(words[0], words[1], words[2], words[3], words[4], options)));
            }
            catch (Exception error) when (error is PathShmException or ObjectDisposedException)
            {
                Console.WriteLine(All("error", (error as PathShmException)?.Status as object ?? "closed"));
            }
        }
        Cache.Destroy(arguments[0]);
    }
}
