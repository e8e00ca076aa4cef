using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static PathShm.Native;

namespace PathShm;

/// <summary>
/// A handle on a cache in shared memory. Calls mean what pathshm.h says. Threads that share a handle
/// take turns at queries and edits, so give each busy one a Clone. Waits and repair hold nobody up.
/// </summary>
public sealed unsafe partial class Cache : Owner
{
    /// <summary>Is no node of any map.</summary>
    public const uint NoNode = uint.MaxValue;

    /// <summary>Stands in a list of costs where there is no path.</summary>
    public const double NoCost = -1;

    /// <summary>The generation that a node's number in an edit is taken to be of.</summary>
    private ulong numbered;

    private Cache(nint handle) : base(handle) { }

    /// <summary>The release of the library that is loaded.</summary>
    public static string LibraryVersion => Text(pathshm_version());

    /// <summary>Maps the cache of that name. Edits and repair need Access.Write.</summary>
    public static Cache Attach(string name, Access access = Access.Read)
    {
        ErrorText said;
        nint handle;
        fixed (byte* text = Bytes(name)) Native.Check(pathshm_attach(text, access, &handle, &said), said);
        Cache cache = new(handle);
        cache.Renumber();
        return cache;
    }

    /// <summary>Removes a cache's name. The memory goes with its last user.</summary>
    public static void Destroy(string name)
    {
        ErrorText said;
        fixed (byte* text = Bytes(name)) Native.Check(pathshm_destroy(text, &said), said);
    }

    /// <summary>The caches on this machine.</summary>
    public static IReadOnlyList<string> List()
    {
        ErrorText said;
        List<string> names = [];
        Native.Check(pathshm_list(&AddLine, Unsafe.AsPointer(ref names), &said), said);
        return names;
    }

    /// <summary>A further handle on the same mapping, which may outlive this one.</summary>
    public Cache Clone()
    {
        using var turn = TakeTurn();
        nint clone;
        Passed(pathshm_clone(Handle, &clone));
        return new(clone) { numbered = numbered };
    }

    private protected override void Free(nint handle)
    {
        pathshm_detach(handle);
        NativeMemory.Free(scratch);
    }

    /// <summary>Throws if the status is an error.</summary>
    internal Status Passed(Status status) =>
        status >= 0 ? status : throw new PathShmException(status, Text(pathshm_last_error(Handle)));

    private delegate Status Reader<T>(nint cache, T* into) where T : unmanaged;

    private T Read<T>(Reader<T> read) where T : unmanaged
    {
        using var turn = TakeTurn();
        T value = default;
        Passed(read(Handle, &value));
        return value;
    }

    private void CallWith(string text, Reader<byte> call)
    {
        using var turn = TakeTurn();
        fixed (byte* bytes = Bytes(text)) Passed(call(Handle, bytes));
    }

    private delegate Status Lister<T>(T* items, nint capacity, nint* count) where T : unmanaged;

    private T[] ReadAll<T>(Lister<T> list) where T : unmanaged
    {
        using var turn = TakeTurn();
        for (nint room = 16, count = 0; ; room = Math.Max(count, 2 * room))
        {
            var items = new T[room];
            fixed (T* first = items)
            {
                Status status = Passed(list(first, room, &count));
                if (status == Status.Behind)
                    throw new PathShmException(status, "the feed no longer reaches back to that state");
                if (status != Status.ShortBuffer) return items[..(int)count];
            }
        }
    }

    /// <summary>What does not change while this map lives.</summary>
    public Info GetInfo() => Read<Info>(pathshm_get_info);

    /// <summary>How far repair has come.</summary>
    public Stats GetStats() => Read<Stats>(pathshm_get_stats);

    /// <summary>Where a grid lies in its level.</summary>
    public Frame GetFrame() => Read<Frame>(pathshm_get_frame);

    /// <summary>The present state, to follow changes from.</summary>
    public State GetState() => Read<State>(pathshm_get_state);

    /// <summary>A mesh's counts and bounds.</summary>
    public MeshInfo GetMeshInfo() => Read<MeshInfo>(pathshm_mesh_get_info);

    /// <summary>A kind of unit, by an index below Info.Profiles.</summary>
    public Profile GetProfile(int index) => Read<Profile>((cache, into) => pathshm_get_profile(cache, index, into));

    /// <summary>A mesh's polygon or link.</summary>
    public Polygon GetPolygon(uint node) => Read<Polygon>((cache, into) => pathshm_mesh_get_polygon(cache, node, into));

    /// <summary>What a relay last said of itself, and what the cache follows, if anything.</summary>
    public (RelayReport Report, string Source) GetRelayReport()
    {
        byte* source = stackalloc byte[256];
        return (Read<RelayReport>((cache, into) => pathshm_get_relay_report(cache, into, source)), Text((nint)source));
    }

    /// <summary>The arcs that leave a graph's node, or a cell's links.</summary>
    public Arc[] GetArcs(uint node) =>
        ReadAll<Arc>((arcs, room, count) => pathshm_get_arcs(Handle, node, arcs, room, count));

    /// <summary>The neighbours that a fence keeps a unit from stepping to.</summary>
    public uint[] GetFences(uint node) =>
        ReadAll<uint>((fenced, _, count) => pathshm_get_fences(Handle, node, fenced, count));

    /// <summary>A graph's node as its file has it, or "x,y".</summary>
    public string Name(uint node)
    {
        using var turn = TakeTurn();
        byte* text = stackalloc byte[256];
        Passed(pathshm_node_name(Handle, node, text, 256));
        return Text((nint)text);
    }

    /// <summary>All that differs from the map as it was built, and the state that this makes.</summary>
    public Change[] Edits(out State state)
    {
        State* after = stackalloc State[1];
        var changes = ReadAll<Change>((into, room, count) => pathshm_list_edits(Handle, into, room, count, after));
        state = *after;
        return changes;
    }

    /// <summary>
    /// The changes after a state, which moves on. After Status.Behind or Status.Gone is thrown, start
    /// again from Edits.
    /// </summary>
    public Change[] Changes(ref State state)
    {
        State* after = stackalloc State[] { state };
        var changes = ReadAll<Change>((into, room, count) => pathshm_changes(Handle, after, into, room, count));
        state = *after;
        return changes;
    }

    /// <summary>How long an edit waits for other editors. The default is 2 seconds.</summary>
    public void SetPatience(TimeSpan patience)
    {
        using var turn = TakeTurn();
        pathshm_set_patience(Handle, Seconds(patience));
    }

    /// <summary>Throws if a matrix differs from a rebuild. Returns how many it mended.</summary>
    public int Check(bool fix = false) =>
        Read<NativeCheckReport>((cache, report) => pathshm_check(cache, fix ? 1u : 0, report)).RegionsFixed;

    /// <summary>Writes the map and its edits to a file that Map.Load reads.</summary>
    public void Save(string file) => CallWith(file, pathshm_save);

    /// <summary>Makes a view that every process sees. Options and Batch take its name.</summary>
    public void CreateNamedView(string name) => CallWith(name, pathshm_named_view_create);

    /// <summary>Removes a named view, with its edits.</summary>
    public void DestroyNamedView(string name) => CallWith(name, pathshm_named_view_destroy);

    /// <summary>Their names, in alphabetical order.</summary>
    public IReadOnlyList<string> NamedViews()
    {
        using var turn = TakeTurn();
        List<string> names = [];
        Passed(pathshm_named_view_list(Handle, &AddLine, Unsafe.AsPointer(ref names)));
        return names;
    }
}
