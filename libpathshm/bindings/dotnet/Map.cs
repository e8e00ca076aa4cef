using System.Runtime.CompilerServices;
using static PathShm.Native;
using static PathShm.NativeBuilder;

namespace PathShm;

/// <summary>pathshm_read_options. Null is the default.</summary>
public sealed record ReadOptions
{
    public bool Costs { get; init; }
    public bool Bare { get; init; }
    public bool Fences { get; init; }
    public bool TileShapes { get; init; }
    public bool Directed { get; init; }
    public string? Format { get; init; }
    public string? Walls { get; init; }
    public string? Doors { get; init; }
    public string? WallLayers { get; init; }
    public string? DoorLayers { get; init; }
    public string? WallProperty { get; init; }
    public string? DoorProperty { get; init; }
    public string? CostProperty { get; init; }
    public string? Coordinates { get; init; }
    public string? Links { get; init; }
    public string? WallTiles { get; init; }
    public string? BigTiles { get; init; }
    public string? EnterProperty { get; init; }
    public string? ExitProperty { get; init; }
    public string? SideProperty { get; init; }
    public string? Levels { get; init; }
    public string? WeightColumn { get; init; }
    public string? Closed { get; init; }
}

/// <summary>pathshm_build_options. Zero and null are the defaults.</summary>
public sealed record BuildOptions
{
    public bool Replace { get; init; }
    public bool OpenWalls { get; init; }
    public bool OneWay { get; init; }
    public bool KeepEdits { get; init; }
    public uint Moves { get; init; }
    public uint RegionSize { get; init; }
    public uint Threads { get; init; }
    public uint QueueSize { get; init; }
    public UnixFileMode? Permissions { get; init; }
    public uint? Group { get; init; }
    public Corners Corners { get; init; }
    public Hex Hex { get; init; }
    public double Diagonal { get; init; }

    /// <summary>Each such as "tank:size=2,5=wall".</summary>
    public IReadOnlyList<string> Profiles { get; init; } = [];
    public ulong ViewBytesCap { get; init; }
}

/// <summary>A jump, a ladder or a lift.</summary>
public readonly record struct OffMeshLink(
    Position From, Position To, double Radius, bool OneWay = false, byte Area = 0, uint UserId = 0);

/// <summary>
/// A level in private memory, ready to be built. Only this class loads libpathshm-build, with METIS
/// and the readers' libraries.
/// </summary>
public sealed unsafe class Map : Owner
{
    /// <summary>Of a graph from arrays; else -1.</summary>
    private readonly int nodes;

    private Map(Maker make, int nodes = -1) : base(Make(make))
    {
        this.nodes = nodes;
        Summary = Text(pathshm_map_summary(Handle));
        Warnings = Text(pathshm_map_warnings(Handle)).Split('\n', StringSplitOptions.RemoveEmptyEntries);
    }

    private delegate Status Maker(nint* map, ErrorText* said);

    private delegate Status Setter(ErrorText* said);

    /// <summary>What the reader chose.</summary>
    public string Summary { get; }

    /// <summary>What the reader passed over or had to judge. Show these to whoever made the level.</summary>
    public IReadOnlyList<string> Warnings { get; }

    private static nint Make(Maker make)
    {
        ErrorText said;
        nint map;
        Check(make(&map, &said), said);
        return map;
    }

    private void Set(Setter set)
    {
        using var turn = TakeTurn();
        ErrorText said;
        Check(set(&said), said);
    }

    private static void Need(bool holds, string message)
    {
        if (!holds) throw new PathShmException(Status.BadArgument, message);
    }

    private static uint Bits(params bool[] flags) => (uint)flags.Select((set, bit) => set ? 1 << bit : 0).Sum();

    private static nint Pin(Pins pins, ReadOptions? given) => given is not { } o ? 0 : pins.Of(new NativeReadOptions[]
    {
        new(sizeof(NativeReadOptions), Bits(o.Costs, o.Bare, o.Fences, o.TileShapes, o.Directed), pins.Of(o.Format),
            pins.Of(o.Walls), pins.Of(o.Doors), pins.Of(o.WallLayers), pins.Of(o.DoorLayers),
            pins.Of(o.WallProperty), pins.Of(o.DoorProperty), pins.Of(o.CostProperty), pins.Of(o.Coordinates),
            pins.Of(o.Links), 0, pins.Of(o.WallTiles), pins.Of(o.BigTiles), pins.Of(o.EnterProperty),
            pins.Of(o.ExitProperty), pins.Of(o.SideProperty), pins.Of(o.Levels), pins.Of(o.WeightColumn),
            pins.Of(o.Closed)),
    });

    /// <summary>Reads a level file.</summary>
    public static Map Read(string file, ReadOptions? options = null)
    {
        using Pins pins = new();
        return new((map, said) => pathshm_map_read(pins.Of(file), Pin(pins, options), map, said));
    }

    /// <summary>The same from memory. The label stands for the file.</summary>
    public static Map Parse(byte[] data, string label, ReadOptions? options = null)
    {
        using Pins pins = new();
        return new((map, said) =>
            pathshm_map_parse(pins.Of(data), data.Length, pins.Of(label), Pin(pins, options), map, said));
    }

    /// <summary>A grid from a cost for each cell, row by row; 0 is a wall. Null makes every cost 1.</summary>
    public static Map Grid(int width, int height, byte[]? costs = null)
    {
        Need(costs is null || costs.Length == (long)width * height, "a grid needs a cost for each cell");
        using Pins pins = new();
        return new((map, said) => pathshm_map_grid(width, height, pins.Of(costs), map, said));
    }

    /// <summary>A graph of so many nodes, without arcs. In text, node 0 is written as the first id.</summary>
    public static Map Graph(int nodes, uint firstId = 0) =>
        new((map, said) => pathshm_map_graph(nodes, firstId, map, said), nodes);

    /// <summary>A navigation mesh. Without sizes, every polygon is a triangle.</summary>
    public static Map Mesh(
        Position[] vertices, uint[] indices, uint[]? sizes = null, byte[]? areas = null, OffMeshLink[]? links = null,
        double climb = 0)
    {
        int polygons = sizes?.Length ?? indices.Length / 3;
        Need(areas is null || areas.Length == polygons, "a mesh needs an area for each polygon, or none");
        var jumps = Array.ConvertAll(links ?? [], link => new NativeMeshLink(
            link.From, link.To, link.Radius, link.OneWay ? PolygonTraits.OneWay : 0, link.Area, link.UserId, 0));
        using Pins pins = new();
        NativeMeshArrays[] arrays = [new(
            sizeof(NativeMeshArrays), 0, pins.Of(vertices), vertices.Length, pins.Of(indices), indices.Length,
            pins.Of(sizes), polygons, pins.Of(areas), pins.Of(jumps), jumps.Length, climb)];
        return new((map, said) => pathshm_map_mesh(pins.Of(arrays), map, said));
    }

    /// <summary>Adds one-way arcs to a graph, or links to a grid.</summary>
    public void AddArcs(params Arc[] arcs)
    {
        using Pins pins = new();
        Set(said => pathshm_map_add_arcs(Handle, pins.Of(arcs), arcs.Length, said));
    }

    /// <summary>Makes a node a door that starts shut.</summary>
    public void SetDoor(uint node) => Set(said => pathshm_map_set_door(Handle, node, said));

    /// <summary>On a grid, 0 makes a wall.</summary>
    public void SetCost(uint node, byte cost) => Set(said => pathshm_map_set_cost(Handle, node, cost, said));

    /// <summary>Closes the step or the arc from one node to another, that way only.</summary>
    public void CloseStep(uint from, uint to) => Set(said => pathshm_map_close_step(Handle, from, to, said));

    /// <summary>Gives a mesh's areas their costs, by rules such as "1=10,5=wall".</summary>
    public void SetAreas(string rules)
    {
        using Pins pins = new();
        Set(said => pathshm_map_set_areas(Handle, pins.Of(rules), said));
    }

    /// <summary>Gives each node of a map from Graph its coordinates.</summary>
    public void SetPositions(Position[] positions)
    {
        Need(positions.Length == nodes, "this needs a map from Graph, and a position for each of its nodes");
        using Pins pins = new();
        Set(said => pathshm_map_set_positions_3d(Handle, pins.Of(positions), said));
    }

    /// <summary>Gives each node of a map from Graph its name.</summary>
    public void SetNames(IReadOnlyList<string> names)
    {
        Need(names.Count == nodes, "this needs a map from Graph, and a name for each of its nodes");
        using Pins pins = new();
        Set(said => pathshm_map_set_names(Handle, pins.Of(names.Select(pins.Of).ToArray()), said));
    }

    private static List<string> BuildOrLoad(string name, nint map, string? file, BuildOptions o)
    {
        using Pins pins = new();
        ErrorText said;
        var profiles = new Profile[o.Profiles.Count];
        var first = (Profile*)pins.Of(profiles);
        for (int i = 0; i < profiles.Length; i++)
            Check(pathshm_profile_parse(pins.Of(o.Profiles[i]), first + i, &said), said);
        List<string> dropped = [];
        NativeBuildOptions options = new(
            sizeof(NativeBuildOptions), Bits(o.Replace, o.OpenWalls, o.OneWay, o.KeepEdits), o.Moves, o.RegionSize,
            o.Threads, o.QueueSize, (uint?)o.Permissions ?? uint.MaxValue, o.Group ?? uint.MaxValue, Progress: 0,
            (nint)Unsafe.AsPointer(ref dropped), (uint)o.Corners, (uint)o.Hex, o.Diagonal, (nint)first,
            profiles.Length, o.ViewBytesCap, (nint)(delegate* unmanaged<nint, void*, void>)&AddLine);
        Check(file is null
            ? pathshm_build(pins.Of(name), map, &options, &said)
            : pathshm_load(pins.Of(name), pins.Of(file), &options, &said), said);
        return dropped;
    }

    /// <summary>
    /// Builds the cache of that name, which stays until Cache.Destroy. With KeepEdits, it returns a
    /// line on each edit that no longer fits.
    /// </summary>
    public IReadOnlyList<string> Build(string name, BuildOptions? options = null)
    {
        using var turn = TakeTurn();
        return BuildOrLoad(name, Handle, null, options ?? new());
    }

    /// <summary>The same from a file that Cache.Save wrote.</summary>
    public static IReadOnlyList<string> Load(string name, string file, BuildOptions? options = null) =>
        BuildOrLoad(name, 0, file, options ?? new());

    private protected override void Free(nint handle) => pathshm_map_destroy(handle);
}
