// Waits and repair. Each uses a handle other than the cache's own, so queries and edits go on meanwhile.
using System.Diagnostics;
using static PathShm.Native;

namespace PathShm;

public sealed unsafe partial class Cache
{
    // A call of the library can't be interrupted, so long waits are made of short ones. It takes 2 s
    // in one call to miss a repairer.
    private const double WaitSlice = 0.1, SyncSlice = 2.25;

    private Cache? repairer;

    private Cache Repairer
    {
        get
        {
            using var turn = TakeTurn();
            return repairer ??= Clone();
        }
    }

    protected override void Dispose(bool disposing)
    {
        base.Dispose(disposing);
        if (disposing) repairer?.Dispose();
    }

    private static double Seconds(TimeSpan span) => span == Timeout.InfiniteTimeSpan ? NoLimit : span.TotalSeconds;

    /// <summary>Returns false if the time ran out.</summary>
    private bool InSlices(Cache own, TimeSpan timeout, double slice, Func<double, Status> wait,
        CancellationToken cancel)
    {
        for (long began = Stopwatch.GetTimestamp(); ;)
        {
            cancel.ThrowIfCancellationRequested();
            ObjectDisposedException.ThrowIf(Handle == 0, this);
            double left = Seconds(timeout) - Stopwatch.GetElapsedTime(began).TotalSeconds;
            using var turn = own.TakeTurn();
            Status status = wait(Math.Clamp(left, 0, slice));
            if (status != Status.Timeout) return own.Passed(status) == Status.Ok;
            if (left <= slice) return false;
        }
    }

    /// <summary>Sleeps until there may be changes after a state (true), or for the timeout.</summary>
    public bool Wait(State since, TimeSpan timeout, CancellationToken cancel = default)
    {
        using var own = Clone();
        State* state = stackalloc State[] { since };
        return InSlices(own, timeout, WaitSlice, seconds => pathshm_wait(own.Handle, state, seconds), cancel);
    }

    /// <summary>
    /// Waits until repair has reached a version, or every edit so far. Queries are exact without it.
    /// It may take 2 seconds to notice that it is cancelled.
    /// </summary>
    public void Sync(TimeSpan timeout, ulong? version = null, CancellationToken cancel = default)
    {
        using var own = Clone();
        ulong goal = version ?? own.GetStats().Version;
        if (!InSlices(own, timeout, SyncSlice, seconds => pathshm_sync(own.Handle, goal, seconds), cancel))
            throw new PathShmException(Status.Timeout, $"repair did not reach version {goal} in time");
    }

    /// <summary>Brings the matrices up to date, and keeps the repairer's role until Resign or Dispose.</summary>
    public void Repair()
    {
        Cache own = Repairer;
        using var turn = own.TakeTurn();
        own.Passed(pathshm_repair(own.Handle));
    }

    /// <summary>
    /// Sleeps until there may be something to repair (true), or for the timeout. Call Repair after either.
    /// </summary>
    public bool RepairWait(TimeSpan timeout, CancellationToken cancel = default)
    {
        Cache own = Repairer;
        return InSlices(own, timeout, WaitSlice, seconds => pathshm_repair_wait(own.Handle, seconds), cancel);
    }

    /// <summary>Gives up the repairer's role.</summary>
    public void Resign()
    {
        Cache own = Repairer;
        using var turn = own.TakeTurn();
        pathshm_repair_resign(own.Handle);
    }
}
