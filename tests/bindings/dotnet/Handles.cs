// What the table of cases can't show: allocation, threads, waits and disposal.
using System.Runtime.CompilerServices;
using PathShm;

internal static class Handles
{
    private static readonly string Name = $"dotnet-test-{Environment.ProcessId}";

    private static void Expect<T>(T wanted, T got, [CallerArgumentExpression(nameof(got))] string what = "")
    {
        if (!Equals(wanted, got)) throw new InvalidOperationException($"{what} is {got}, and not {wanted}");
    }

    private static void Rebuild(int width, bool keepEdits = false)
    {
        using var map = Map.Grid(width, 3);
        map.Build(Name, new() { Replace = true, KeepEdits = keepEdits, Profiles = ["scout"] });
    }

    private static Task<Exception?> FailureOf(Action work) =>
        Task.Factory.StartNew(work, TaskCreationOptions.LongRunning).ContinueWith(ended =>
            ended.Exception?.InnerException);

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
        Expect((Status.ShortBuffer, 200), cache.Path(0, 199, path.AsSpan(0, 9)) is var route
            ? (route.Status, route.Length) : default);
    }

    /// <summary>Each thread asks in one view, on the handle that it is given, until something is disposed.</summary>
    private static void ThreadsAskUntilItIsDisposed(Func<Cache> handle, View view, Owner disposed)
    {
        using CountdownEvent started = new(4);
        var threads = Enumerable.Range(100, 4).Select(goal => FailureOf(() =>
        {
            var (cache, path) = (handle(), new uint[200]);
            for (int turn = 0; ; turn++)
            {
                if (turn == 200) started.Signal();
                Expect(goal, cache.Path(0, (uint)goal, path, new() { View = view }).Cost);
            }
        })).ToArray();
        Expect(true, started.Wait(TimeSpan.FromMinutes(1)));
        for (int x = 0; x < 200; x++) view.Apply(Edit.Block((x, 2)));
        disposed.Dispose();
        foreach (var thread in threads) Expect(typeof(ObjectDisposedException), thread.Result?.GetType());
    }

    private static void WaitsLeaveTheCacheFree(Cache cache)
    {
        TimeSpan forever = Timeout.InfiniteTimeSpan;
        State since = cache.GetState();
        cache.Repair();
        Expect((false, false), (cache.Wait(since, TimeSpan.Zero), cache.RepairWait(TimeSpan.Zero)));
        using CancellationTokenSource brief = new(10);
        Expect(true, FailureOf(() => cache.Wait(since, forever, brief.Token)).Result is OperationCanceledException);
        var (feed, repair) = (FailureOf(() => cache.Wait(since, forever)), FailureOf(() => cache.RepairWait(forever)));
        Thread.Sleep(20);
        cache.Apply(Edit.Unblock((1, 1)));
        Expect((null, null), (feed.Result, repair.Result));
        Expect(Status.Timeout, (FailureOf(() => cache.Sync(TimeSpan.Zero)).Result as PathShmException)?.Status);

        using var other = cache.Clone();
        Expect(Status.Busy, (FailureOf(other.Repair).Result as PathShmException)?.Status);
        since = cache.GetState();
        feed = FailureOf(() => cache.Wait(since, forever));
        Thread.Sleep(20);
        cache.Dispose();
        Expect(true, feed.Result is ObjectDisposedException);
        other.Repair();
    }

    private static void NumbersOfAReplacedMapAreRefused(Cache cache)
    {
        uint door = cache.Node((1, 1));
        Rebuild(300);
        Expect(Status.Gone, (FailureOf(() => cache.Apply(Edit.Block(door))).Result as PathShmException)?.Status);
        Info map = cache.Renumber();
        cache.Apply(Edit.Block(map.Node(1, 1)));
        Expect((1, 1), map.Cell(cache.Edits(out State since).Single().Node));
        Expect(since.Hash, cache.GetStats().StateHash);
    }

    private static void EditsByCellFindTheirPlaceWhileTheWidthKeepsChanging(Cache cache)
    {
        Rebuild(10);
        var builds = FailureOf(() => { for (int turn = 0; turn < 10; turn++) Rebuild(20 + turn, true); });
        ushort covers = 0;
        do cache.Apply(Edit.Cover((5, 2))); while (++covers < 30_000 && !builds.IsCompleted);
        Expect(null, builds.Result);
        Change change = cache.Edits(out _).Single();
        Expect((cache.Node((5, 2)), covers), (change.Node, change.Covers));
    }

    public static void Run()
    {
        Rebuild(200);
        try
        {
            using var cache = Cache.Attach(Name, Access.Write);
            QueriesAllocateNothing(cache);
            var (shared, view) = (cache.Clone(), cache.CreateView());
            ThreadsAskUntilItIsDisposed(() => shared, view, shared);
            ThreadsAskUntilItIsDisposed(cache.Clone, view, view);
            EditsByCellFindTheirPlaceWhileTheWidthKeepsChanging(cache);
            NumbersOfAReplacedMapAreRefused(cache);
            WaitsLeaveTheCacheFree(cache);
        }
        finally
        {
            Cache.Destroy(Name);
        }
        Console.WriteLine("C#'s handles: passed");
    }
}
