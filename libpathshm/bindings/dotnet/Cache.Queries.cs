// The queries. None allocates: each writes to the caller's spans.
using System.Buffers;
using System.Runtime.InteropServices;
using System.Text;
using static PathShm.Native;

namespace PathShm;

public sealed unsafe partial class Cache
{
    private struct Scratch
    {
        public NativeOptions Options;
        public Label Profile, NamedView;
    }

    private readonly Scratch* scratch = (Scratch*)NativeMemory.Alloc((nuint)sizeof(Scratch));

    private static byte* SetLabel(Label* room, string? label)
    {
        if (label is null) return null;
        Span<byte> bytes = *room;
        if (label.Contains('\0', StringComparison.Ordinal)
            || !Encoding.UTF8.TryGetBytes(label, bytes[..^1], out int length))
            throw new PathShmException(Status.BadArgument, "no profile or named view can have that name");
        bytes[length] = 0;
        return (byte*)room;
    }

    /// <summary>Holds the handle and all that the options refer to, for one query.</summary>
    private ref struct Query
    {
        private readonly Turn cacheTurn, memoryTurn;
        private readonly Share view;
        private MemoryHandle avoid;

        public Query(Cache cache, scoped in Options given)
        {
            cacheTurn = new(cache);
            try
            {
                view = new(given.View);
                memoryTurn = new(given.Memory);
                if (!given.Avoid.IsEmpty) avoid = given.Avoid.Pin();
                Options = &cache.scratch->Options;
                *Options = new()
                {
                    Size = sizeof(NativeOptions),
                    Flags = given.Switches,
                    Mode = given.Mode,
                    Shape = given.Shape,
                    View = given.View?.Handle ?? 0,
                    Avoid = avoid.Pointer,
                    AvoidCount = given.Avoid.Length,
                    MaxCost = given.MaxCost ?? NoLimit,
                    Budget = given.Budget,
                    Range = given.Range,
                    Memory = given.Memory?.Handle ?? 0,
                    Profile = SetLabel(&cache.scratch->Profile, given.Profile),
                    NamedView = SetLabel(&cache.scratch->NamedView, given.NamedView),
                    Reach = given.Reach,
                };
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public NativeOptions* Options { get; }

        public void Dispose()
        {
            avoid.Dispose();
            memoryTurn.Dispose();
            view.Dispose();
            cacheTurn.Dispose();
        }
    }

    private static void NeedRoom(int answers, int questions) =>
        ArgumentOutOfRangeException.ThrowIfLessThan(answers, questions);

    /// <summary>Writes a path, both ends included. Info.Nodes is always room enough.</summary>
    public Route Path(uint from, uint to, Span<uint> path, in Options options = default)
    {
        using Query query = new(this, options);
        NativeResult result;
        Status status;
        fixed (uint* room = path) status = pathshm_path(Handle, from, to, query.Options, room, path.Length, &result);
        return result.With(Passed(status));
    }

    /// <summary>The path to the cheapest target, the first of equals.</summary>
    public Route Nearest(uint from, ReadOnlySpan<uint> targets, Span<uint> path, in Options options = default)
    {
        using Query query = new(this, options);
        NativeResult result;
        Status status;
        fixed (uint* goals = targets, room = path)
            status = pathshm_nearest(Handle, from, goals, targets.Length, query.Options, room, path.Length, &result);
        return result.With(Passed(status));
    }

    /// <summary>A path's cost alone.</summary>
    public Answer<double> Distance(uint from, uint to, in Options options = default)
    {
        using Query query = new(this, options);
        double cost = NoCost;
        return new(Passed(pathshm_distance(Handle, from, to, query.Options, &cost)), cost);
    }

    /// <summary>The node after the start, or the start itself on arrival.</summary>
    public Answer<uint> NextStep(uint from, uint to, in Options options = default)
    {
        using Query query = new(this, options);
        uint next = NoNode;
        return new(Passed(pathshm_next_step(Handle, from, to, query.Options, &next)), next);
    }

    /// <summary>The status that Distance would give.</summary>
    public Status Reachable(uint from, uint to, in Options options = default)
    {
        using Query query = new(this, options);
        return Passed(pathshm_reachable(Handle, from, to, query.Options));
    }

    /// <summary>Whether the line between two cells is clear of closed cells, corners and fences.</summary>
    public bool LineOfSight(uint from, uint to, in Options options = default)
    {
        using Query query = new(this, options);
        return Passed(pathshm_line_of_sight(Handle, from, to, query.Options)) == Status.Ok;
    }

    /// <summary>Writes the cost to each target, or NoCost.</summary>
    public Status Distances(uint from, ReadOnlySpan<uint> targets, Span<double> costs, in Options options = default)
    {
        NeedRoom(costs.Length, targets.Length);
        using Query query = new(this, options);
        fixed (uint* goals = targets)
        fixed (double* room = costs)
            return Passed(pathshm_distances(Handle, from, goals, targets.Length, query.Options, room));
    }

    /// <summary>
    /// Writes every node within MaxCost of any source, cheapest first. The value is their number,
    /// also with Status.ShortBuffer.
    /// </summary>
    public Answer<int> Flood(ReadOnlySpan<uint> sources, Span<Reached> reached, in Options options = default)
    {
        using Query query = new(this, options);
        nint count = 0;
        Status status;
        fixed (uint* starts = sources)
        fixed (Reached* room = reached)
            status = pathshm_flood_many(Handle, starts, sources.Length, query.Options, room, reached.Length, &count);
        return new(Passed(status), (int)count);
    }

    /// <summary>One of the nodes that Flood would give. One seed gives one node.</summary>
    public Answer<uint> RandomReachable(uint from, ulong seed, in Options options = default)
    {
        using Query query = new(this, options);
        uint node = NoNode;
        return new(Passed(pathshm_random_reachable(Handle, from, query.Options, seed, &node, null)), node);
    }

    /// <summary>
    /// The index of the first node of a held path that can't be entered, or null. The stamp starts as
    /// the route's, or 0, and makes the check almost free while the map has not changed.
    /// </summary>
    public int? FirstCut(ReadOnlySpan<uint> path, ref ulong stamp, in Options options = default)
    {
        using Query query = new(this, options);
        nint cut;
        Status status;
        fixed (uint* nodes = path)
        fixed (ulong* held = &stamp)
            status = pathshm_check_path(Handle, nodes, path.Length, query.Options, held, &cut);
        return Passed(status) == Status.Ok ? null : (int)cut;
    }

    /// <summary>Reads a node back, in the views and the profile of the options.</summary>
    public NodeState GetNode(uint node, in Options options = default)
    {
        using Query query = new(this, options);
        NodeState state;
        Passed(pathshm_get_node_as(Handle, query.Options, node, &state));
        return state;
    }

    /// <summary>Writes each pair's cost, or NoCost, and its status unless statuses is empty.</summary>
    public void PairDistances(ReadOnlySpan<Pair> pairs, Span<double> costs, Span<Status> statuses = default,
        in Options options = default)
    {
        NeedRoom(statuses.IsEmpty ? costs.Length : Math.Min(costs.Length, statuses.Length), pairs.Length);
        using Query query = new(this, options);
        fixed (Pair* asked = pairs)
        fixed (double* room = costs)
        fixed (Status* outcomes = statuses)
            Passed(pathshm_pair_distances(Handle, asked, pairs.Length, query.Options, room, outcomes));
    }

    /// <summary>Writes each pair's next step, or NoNode, and its status unless statuses is empty.</summary>
    public void PairNextSteps(ReadOnlySpan<Pair> pairs, Span<uint> steps, Span<Status> statuses = default,
        in Options options = default)
    {
        NeedRoom(statuses.IsEmpty ? steps.Length : Math.Min(steps.Length, statuses.Length), pairs.Length);
        using Query query = new(this, options);
        fixed (Pair* asked = pairs)
        fixed (uint* room = steps)
        fixed (Status* outcomes = statuses)
            Passed(pathshm_pair_next_steps(Handle, asked, pairs.Length, query.Options, room, outcomes));
    }

    /// <summary>
    /// Writes each pair's route. The paths that are Found lie end to end in nodes; one that does not
    /// fit has Status.ShortBuffer, and takes no room.
    /// </summary>
    public void PairPaths(ReadOnlySpan<Pair> pairs, Span<uint> nodes, Span<Route> routes, in Options options = default)
    {
        NeedRoom(routes.Length, pairs.Length);
        using Query query = new(this, options);
        var results = (NativeResult*)NativeMemory.Alloc((nuint)pairs.Length,
            (nuint)(sizeof(NativeResult) + sizeof(Status)));
        var statuses = (Status*)(results + pairs.Length);
        try
        {
            fixed (Pair* asked = pairs)
            fixed (uint* room = nodes)
                Passed(pathshm_pair_paths(Handle, asked, pairs.Length, query.Options, room, nodes.Length, results,
                    statuses));
            for (int i = 0; i < pairs.Length; i++) routes[i] = results[i].With(statuses[i]);
        }
        finally
        {
            NativeMemory.Free(results);
        }
    }
}
