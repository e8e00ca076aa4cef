using static PathShm.Native;

namespace PathShm;

/// <summary>
/// The place of an edit. A cell (x, y), a name, a node's number and a mesh's Position convert to
/// one. All but a number are looked up on the very map that the edit reaches; see Cache.Renumber.
/// </summary>
public abstract record Where
{
    private protected Where() { }

    public static implicit operator Where(uint node) => new Number(node);

    public static implicit operator Where(string name) => new Named(name);

    public static implicit operator Where((int X, int Y) cell) => new Cells(cell.X, cell.Y, 0, 0);

    /// <summary>The polygon under a position.</summary>
    public static implicit operator Where(Position at) => new Selection(1, at, null);

    /// <summary>A rectangle of cells, from its top left.</summary>
    public static Where Rect(int x, int y, int width, int height) => width > 0 && height > 0
        ? new Cells(x, y, width, height)
        : throw new PathShmException(Status.BadArgument, "a rectangle's width and height must be at least 1");

    /// <summary>The polygons that a box touches. It reaches as far as the extent along each axis.</summary>
    public static Where Box(Position at, Position extent) => new Selection(2, at, extent);

    /// <summary>The polygons that an upright cylinder touches. It reaches the height up and down.</summary>
    public static Where Circle(Position at, double radius, double height) => new Selection(3, at, new(radius, height));

    /// <summary>The off-mesh link with the nearest end.</summary>
    public static Where Link(Position near) => new Selection(4, near, null);

    internal sealed record Number(uint Node) : Where;

    internal sealed record Named(string Name) : Where;

    internal sealed record Cells(int X, int Y, int Width, int Height) : Where;

    internal sealed record Selection(uint What, Position At, Position? Extent) : Where;
}

public enum EditAction : ushort { Block = 1, Unblock, SetCost, Cover, Uncover }

/// <summary>One step of a batch. Only SetCost takes a cost.</summary>
public readonly record struct Edit(EditAction Action, Where Where, byte Cost = 0)
{
    /// <summary>Shuts a place.</summary>
    public static Edit Block(Where where) => new(EditAction.Block, where);

    /// <summary>Opens a blocked place or a door.</summary>
    public static Edit Unblock(Where where) => new(EditAction.Unblock, where);

    /// <summary>A cost is 1 to 255.</summary>
    public static Edit SetCost(Where where, byte cost) => new(EditAction.SetCost, where, cost);

    /// <summary>Blocks with a count, so that buildings may overlap.</summary>
    public static Edit Cover(Where where) => new(EditAction.Cover, where);

    /// <summary>Takes one cover away.</summary>
    public static Edit Uncover(Where where) => new(EditAction.Uncover, where);
}

public enum ArcAction : ushort { Close = 1, Restore, Weigh, Open }

/// <summary>An edit of an arc, a link or the step between two cells. Only Weigh takes a weight.</summary>
public readonly record struct ArcEdit(ArcAction Action, Where From, Where To, double Weight = 0, bool OneWay = false);

/// <summary>Edits that are applied whole or not at all.</summary>
public sealed record Batch
{
    public IReadOnlyList<Edit> Edits { get; init; } = [];
    public IReadOnlyList<ArcEdit> Arcs { get; init; } = [];
    /// <summary>The view to edit in place of the shared map. It takes no arcs.</summary>
    public string? NamedView { get; init; }

    /// <summary>The map that it is for. On another it fails with Status.Gone.</summary>
    public ulong? Generation { get; init; }

    /// <summary>At any other version it fails with Status.Conflict.</summary>
    public ulong? Version { get; init; }
}

/// <summary>A private set of edits. Any handle on its cache may query with it, many at once.</summary>
public sealed unsafe class View : Owner
{
    private readonly Cache cache;

    internal View(Cache cache, nint handle) : base(handle) => this.cache = cache;

    /// <summary>Edits the view, whole or not at all.</summary>
    public void Apply(params Edit[] edits)
    {
        using Turn cacheTurn = new(cache), turn = new(this);
        Info map = cache.GetInfo();
        NativeEdit[] list = cache.Resolve(edits, map);
        fixed (NativeEdit* first = list) cache.Passed(pathshm_view_apply(cache.Handle, Handle, first, list.Length));
        if (cache.GetInfo().Generation != map.Generation)
            throw new PathShmException(Status.Gone, "the map was replaced during this edit; clear the view");
    }

    /// <summary>Sets the nodes that every query in this view avoids, such as a tick's units.</summary>
    public void Avoid(ReadOnlySpan<uint> nodes)
    {
        using Turn cacheTurn = new(cache), turn = new(this);
        fixed (uint* first = nodes) cache.Passed(pathshm_view_avoid(cache.Handle, Handle, first, nodes.Length));
    }

    /// <summary>Forgets the edits and the nodes to avoid.</summary>
    public void Clear()
    {
        using var turn = TakeTurn();
        pathshm_view_clear(Handle);
    }

    private protected override void Free(nint handle) => pathshm_view_destroy(handle);
}
