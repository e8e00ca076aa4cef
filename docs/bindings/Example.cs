using PathShm;

using (var level = Map.Parse("S.#G.\n..#..\n....."u8.ToArray(), "yard"))
    level.Build("yard-dotnet", new() { Replace = true });
using var cache = Cache.Attach("yard-dotnet", Access.Write);

uint start = cache.Node((1, 0)), goal = cache.Node((3, 0));
Options turns = new() { Shape = Shape.Turns };
var nodes = new uint[cache.GetInfo().Nodes];
Route route = cache.Path(start, goal, nodes, turns);
Console.WriteLine($"{route.Status} {route.Cost} {route.Length}"); // Ok 6 4

using var run = cache.CreateView(); // one dungeon run's doors
run.Apply(Edit.Block((2, 2)));
Console.WriteLine(cache.Reachable(start, goal, new() { View = run })); // Unreachable

cache.Apply(Edit.Cover(Where.Rect(3, 1, 2, 2))); // a building, which every process sees
ulong stamp = route.Stamp;
Console.WriteLine(cache.FirstCut(nodes.AsSpan(0, route.Length), ref stamp, turns)); // 2
Cache.Destroy("yard-dotnet");
