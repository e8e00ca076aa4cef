// Edits. A batch's places are all looked up on one map, and it is applied only to that map.
using static PathShm.Native;

namespace PathShm;

public sealed unsafe partial class Cache
{
    /// <summary>
    /// Declares that the node numbers in this handle's edits are those of the present map, which it
    /// describes. Once a map is replaced, an edit by number fails with Status.Gone until this is
    /// called, since the number may stand for another place.
    /// </summary>
    public Info Renumber()
    {
        using var turn = TakeTurn();
        Info map = GetInfo();
        numbered = map.Generation;
        return map;
    }

    /// <summary>Looks a place of one node up on the present map. Info.Node is quicker for cells.</summary>
    public uint Node(Where where) => ResolveOne(where, GetInfo(), null);

    private uint Parse(string name) => Read<uint>((cache, node) =>
    {
        fixed (byte* text = Bytes(name)) return pathshm_node_parse(cache, text, node);
    });

    private uint[] Select(Where.Selection where)
    {
        uint[] nodes = ReadAll<uint>((into, room, count) =>
        {
            Position at = where.At, extent = where.Extent ?? default;
            Position* reach = where.Extent is null ? null : &extent;
            return pathshm_mesh_select(Handle, where.What, &at, reach, into, room, count);
        });
        return nodes.Length > 0 || where.Extent is not null
            ? nodes : throw new PathShmException(Status.BadNode, $"nothing of that kind is near {where.At}");
    }

    /// <summary>A rectangle gives its top left cell. Numbers are of the generation, if there is one.</summary>
    private uint[] Resolve(Where where, in Info map, ulong? generation) => where switch
    {
        Where.Number number when (generation ?? numbered) == map.Generation => [number.Node],
        Where.Number => throw new PathShmException(Status.Gone,
            "the map was replaced, so its nodes have other numbers: call Renumber, and look them up again"),
        Where.Cells cells when map.Node(cells.X, cells.Y) is var node and not NoNode => [node],
        Where.Cells cells => [Parse(FormattableString.Invariant($"{cells.X},{cells.Y}"))], // for the library's message
        Where.Named named => [Parse(named.Name)],
        Where.Selection selection => Select(selection),
        _ => throw new ArgumentNullException(nameof(where)),
    };

    private uint ResolveOne(Where where, in Info map, ulong? generation) =>
        Resolve(where, map, generation) is [var node]
            ? node : throw new PathShmException(Status.BadNode, "that place is not one node");

    internal NativeEdit[] Resolve(IEnumerable<Edit> edits, Info map, ulong? generation = null) =>
        edits.SelectMany(edit => Resolve(edit.Where, map, generation), (edit, node) => edit.Where is Where.Cells cells
            ? new NativeEdit(edit.Action, edit.Cost, node, cells.Width, cells.Height)
            : new NativeEdit(edit.Action, edit.Cost, node, 0, 0)).ToArray();

    private delegate Status BatchCall(NativeBatch* batch);

    /// <summary>Looks the batch's places up, and makes the call with the result.</summary>
    private Status WithBatch(Batch batch, Info map, BatchCall call)
    {
        if ((batch.Generation ?? map.Generation) != map.Generation)
            throw new PathShmException(Status.Gone, "the batch is for a map that has been replaced");
        NativeEdit[] edits = Resolve(batch.Edits, map, batch.Generation);
        NativeArcEdit[] arcs = batch.Arcs.Select(arc => new NativeArcEdit(arc.Action, (ushort)(arc.OneWay ? 1 : 0),
            ResolveOne(arc.From, map, batch.Generation), ResolveOne(arc.To, map, batch.Generation), 0,
                arc.Weight)).ToArray();
        Label view;
        fixed (NativeEdit* firstEdit = edits)
        fixed (NativeArcEdit* firstArc = arcs)
        {
            NativeBatch native = new(sizeof(NativeBatch), 0, (nint)firstEdit, edits.Length, (nint)firstArc, arcs.Length,
                (nint)SetLabel(&view, batch.NamedView), map.Generation, batch.Version ?? ulong.MaxValue);
            return call(&native);
        }
    }

    private ulong Commit(Batch batch, Info map)
    {
        ulong version = 0;
        ulong* into = &version;
        WithBatch(batch, map, native => Passed(pathshm_apply_batch(Handle, native, into)));
        return version;
    }

    /// <summary>Applies a batch, and returns its version for Sync.</summary>
    public ulong Apply(Batch batch)
    {
        using var turn = TakeTurn();
        for (Info map = GetInfo(); ; map = GetInfo())
        {
            try
            {
                return Commit(batch, map);
            }
            catch (PathShmException error) when (
                error.Status == Status.Gone && batch.Version is null && GetInfo().Generation != map.Generation)
            {
                // The map was replaced just now. Look the places up again.
            }
        }
    }

    /// <summary>Applies edits of the shared map as one batch.</summary>
    public ulong Apply(params Edit[] edits) => Apply(new Batch { Edits = edits });

    /// <summary>With Status.Cut, the index of the first place that the edits would cut off from places[0].</summary>
    public Answer<int> WouldCut(IEnumerable<Edit> edits, ReadOnlySpan<uint> places, in Options options = default) =>
        WouldCut(new Batch { Edits = [.. edits] }, places, options);

    /// <summary>The same for a whole batch, which may have arcs or be for a named view.</summary>
    public Answer<int> WouldCut(Batch batch, ReadOnlySpan<uint> places, in Options options = default)
    {
        uint[] nodes = places.ToArray();
        Options chosen = options;
        nint cut = 0;
        nint* into = &cut;
        Status status = WithBatch(batch, GetInfo(), native =>
        {
            using Query query = new(this, chosen);
            fixed (uint* first = nodes)
                return Passed(pathshm_batch_would_cut(Handle, native, first, nodes.Length, query.Options, into));
        });
        return new(status, (int)cut);
    }

    /// <summary>An empty private view, which is edited through this handle.</summary>
    public View CreateView() => new(this, Read<nint>(pathshm_view_create));
}
