// What the table of cases can't show: layouts, allocation, threads and disposal.
using System.Runtime.CompilerServices;
using PathShm;

internal static class Handles
{
    private static readonly string Name = $"dotnet-test-{Environment.ProcessId}";

    private static void Expect<T>(T wanted, T got, [CallerArgumentExpression(nameof(got))] string what = "")
    {
        if (!Equals(wanted, got)) throw new InvalidOperationException($"{what} is {got}, and not {wanted}");
    }

    private static void Rebuild(int width)
    {
        using var map = Map.Grid(width, 3);
        map.Build(Name, new() { Replace = true, Profiles = ["scout"] });
    }

    private static void StructsHaveTheSizesOfC(string sizes)
    {
        foreach (string[] entry in sizes.TrimEnd(',').Split(',').Select(entry => entry.Split('=')))
        {
            Type type = typeof(Cache).Assembly.GetType("PathShm." + entry[0], true)!;
            Expect(int.Parse(entry[1]), typeof(Unsafe).GetMethod("SizeOf")!.MakeGenericMethod(type).Invoke(null, null), entry[0]);
        }
    }

    private static void QueriesAllocateNothing(Cache cache)
    {
        using var view = cache.CreateView();
        Options options = new() { View = view, Avoid = new uint[] { 5 }, Profile = "scout" };
        var (path, pairs, routes) = (new uint[200], new Pair[] { new(0, 199) }, new Route[1]);
        long AllocatedByAsking()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            cache.Path(0, 199, path);
            cache.Path(0, 199, path, options);
            cache.PairPaths(pairs, path, routes);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        AllocatedByAsking();
        Expect((0, 200), (AllocatedByAsking(), routes[0].Length));
        Expect((Status.ShortBuffer, 200), cache.Path(0, 199, path.AsSpan(0, 9)) is var route ? (route.Status, route.Length) : default);
    }

    private static void ThreadsTakeTurnsUntilItIsDisposed(Cache cache)
    {
        using CountdownEvent started = new(4);
        var threads = Enumerable.Range(100, 4).Select(goal => Task.Factory.StartNew(() =>
        {
            var path = new uint[200];
            for (int turn = 0; ; turn++)
            {
                if (turn == 200) started.Signal();
                Expect(goal, cache.Path(0, (uint)goal, path).Cost);
            }
        }, TaskCreationOptions.LongRunning).ContinueWith(ended => ended.Exception?.InnerException?.GetType())).ToArray();
        started.Wait(TimeSpan.FromMinutes(1));
        cache.Dispose();
        foreach (var thread in threads) Expect(typeof(ObjectDisposedException), thread.Result);
    }

    private static void NumbersOfAReplacedMapAreRefused(Cache cache)
    {
        uint door = cache.Node((1, 1));
        Rebuild(300);
        var refused = Task.Run(() => cache.Apply(Edit.Block(door))).ContinueWith(ended => ended.Exception?.InnerException);
        Expect(Status.Gone, (refused.Result as PathShmException)?.Status);
        Info map = cache.Renumber();
        State since = cache.GetState();
        Expect(false, cache.Wait(since, TimeSpan.Zero));
        cache.Apply(Edit.Block(map.Node(1, 1)));
        Expect(true, cache.Wait(since, Timeout.InfiniteTimeSpan));
        Expect((1, 1), map.Cell(cache.Edits(out since).Single().Node));
        Expect(since.Hash, cache.GetStats().StateHash);
    }

    public static void Run(string sizes)
    {
        StructsHaveTheSizesOfC(sizes);
        Rebuild(200);
        try
        {
            using var cache = Cache.Attach(Name, Access.Write);
            QueriesAllocateNothing(cache);
            ThreadsTakeTurnsUntilItIsDisposed(cache.Clone());
            NumbersOfAReplacedMapAreRefused(cache);
        }
        finally
        {
            Cache.Destroy(Name);
        }
        Console.WriteLine("C#'s handles: passed");
    }
}
