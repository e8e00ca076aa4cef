using static PathShm.Native;

namespace PathShm;

/// <summary>
/// Owns an object of the library. Threads that share one take turns, and Dispose waits for the call
/// under way. Locks are taken in the order of cache, view, memory.
/// </summary>
public abstract class Owner : IDisposable
{
    /// <summary>The threads that are reading it without the gate.</summary>
    private int sharers;

    private protected Owner(nint handle) => Handle = handle;

    ~Owner() => Dispose(false);

    internal nint Handle { get; private set; }

    internal object Gate { get; } = new();

    /// <summary>Frees the object. Later calls throw ObjectDisposedException.</summary>
    public void Dispose()
    {
        lock (Gate)
        {
            AwaitSharers();
            Dispose(true);
        }
        GC.SuppressFinalize(this);
    }

    protected virtual void Dispose(bool disposing)
    {
        if (Handle != 0) Free(Handle);
        Handle = 0;
    }

    private protected abstract void Free(nint handle);

    /// <summary>Needs the gate, which keeps new ones out. Each is in one query.</summary>
    private void AwaitSharers()
    {
        for (SpinWait spin = default; Volatile.Read(ref sharers) > 0;) spin.SpinOnce();
    }

    internal Turn TakeTurn() => new(this);

    /// <summary>The lock of an owner that is not disposed, if there is an owner.</summary>
    internal readonly ref struct Turn
    {
        private readonly Owner? owner;

        public Turn(Owner? owner)
        {
            if (owner is null) return;
            Monitor.Enter(owner.Gate);
            if (owner.Handle == 0)
            {
                Monitor.Exit(owner.Gate);
                throw new ObjectDisposedException(owner.GetType().Name);
            }
            this.owner = owner;
            owner.AwaitSharers();
        }

        public void Dispose()
        {
            if (owner is not null) Monitor.Exit(owner.Gate);
        }
    }

    /// <summary>Like a Turn, but many threads may have one at once.</summary>
    internal readonly ref struct Share
    {
        private readonly Owner? owner;

        public Share(Owner? owner)
        {
            if (owner is null) return;
            lock (owner.Gate)
            {
                ObjectDisposedException.ThrowIf(owner.Handle == 0, owner);
                Interlocked.Increment(ref owner.sharers);
            }
            this.owner = owner;
        }

        public void Dispose()
        {
            if (owner is not null) Interlocked.Decrement(ref owner.sharers);
        }
    }
}

/// <summary>What B* remembers of about so many trips.</summary>
public sealed class TripMemory(int trips = 64) : Owner(Create(trips))
{
    private static nint Create(int trips)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(trips);
        nint memory = pathshm_memory_create(trips);
        return memory != 0 ? memory : throw new PathShmException(Status.NoMemory,
            "there is no memory for so many trips");
    }

    private protected override void Free(nint handle) => pathshm_memory_destroy(handle);
}
