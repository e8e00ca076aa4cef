// The structs that the library fills, each with the layout and the size that it has in C.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace PathShm;

[Flags]
public enum MapTraits { None = 0, Grid = 1, Directed = 2, Positions = 4, Names = 8, Heights = 16, Mesh = 32 }

/// <summary>pathshm_info.</summary>
[StructLayout(LayoutKind.Sequential, Size = 120)]
public readonly record struct Info(
    MapTraits Traits, int Width, int Height, int Moves, int NodeLimit, int Nodes, int Arcs, int Regions,
    int Islands, int OpenNodes, ulong Bytes, ulong Generation, ulong MapHash, double Diagonal,
    Corners Corners, Hex Hex, int Profiles)
{
    /// <summary>A cell's number on this map. Off the map it is Cache.NoNode, which queries refuse.</summary>
    public uint Node(int x, int y) => (uint)x < Width && (uint)y < Height ? (uint)(y * Width + x) : Cache.NoNode;

    /// <summary>The reverse of Node, on a grid.</summary>
    public (int X, int Y) Cell(uint node) => ((int)(node % Width), (int)(node / Width));
}

/// <summary>pathshm_frame.</summary>
[StructLayout(LayoutKind.Sequential, Size = 56)]
public readonly record struct Frame(int OriginX, int OriginY, double TileWidth, double TileHeight);

/// <summary>pathshm_node_state.</summary>
[StructLayout(LayoutKind.Sequential, Size = 64)]
public readonly record struct NodeState(
    bool Open, bool Wall, bool Blocked, bool Stale, byte Cost, byte BuiltCost, ushort Covers, int Region,
    int Depth, Position At);

/// <summary>A cache as one batch left it. Hash is equal for one map in one state, on any host.</summary>
[StructLayout(LayoutKind.Sequential, Size = 64)]
public readonly record struct State(ulong Generation, ulong Version, ulong Hash);

/// <summary>pathshm_mesh_info.</summary>
[StructLayout(LayoutKind.Sequential, Size = 136)]
public readonly record struct MeshInfo(
    int Polygons, int Links, int LooseLinks, int Portals, Position Low, Position High, Position Reach);

/// <summary>pathshm_stats.</summary>
[StructLayout(LayoutKind.Explicit, Size = 136)]
public readonly struct Stats
{
    [field: FieldOffset(0)] public ulong Version { get; }
    [field: FieldOffset(8)] public ulong RepairedVersion { get; }
    [field: FieldOffset(16)] public ulong PendingEdits { get; }
    [field: FieldOffset(24)] public ulong EntriesSearched { get; }
    [field: FieldOffset(32)] public ulong RegionsRefilled { get; }
    [field: FieldOffset(40)] public ulong QueueLaps { get; }
    [field: FieldOffset(48)] public int StaleRegions { get; }
    [field: FieldOffset(52)] public int QueueSize { get; }
    [field: FieldOffset(56)] public bool RepairerAlive { get; }
    [field: FieldOffset(60)] public bool Gone { get; }
    [FieldOffset(64)] private readonly nint kernel;
    [field: FieldOffset(72)] public ulong StateHash { get; }
    [field: FieldOffset(80)] public int RegionsWithoutRoom { get; }
    [field: FieldOffset(84)] public int NamedViews { get; }
    [field: FieldOffset(88)] public int ViewLayers { get; }
    [field: FieldOffset(92)] public int ViewLayersWithoutRoom { get; }
    [field: FieldOffset(96)] public ulong ViewBytes { get; }
    [field: FieldOffset(104)] public ulong ViewBytesCap { get; }
    public string? Kernel => Marshal.PtrToStringUTF8(kernel);
}

public enum ChangeKind { Node = 1, Arc, Steps, View, NoView }

/// <summary>pathshm_change.</summary>
[StructLayout(LayoutKind.Explicit, Size = 128)]
public readonly struct Change
{
    [field: FieldOffset(0)] public ulong Version { get; }
    [field: FieldOffset(8)] public ChangeKind Kind { get; }
    [field: FieldOffset(12)] public uint Node { get; }
    [field: FieldOffset(16)] public uint To { get; }
    [field: FieldOffset(20)] public ushort Covers { get; }
    [field: FieldOffset(22)] public byte Cost { get; }
    [field: FieldOffset(23)] public bool Blocked { get; }
    [field: FieldOffset(24)] public bool SetsBlock { get; }
    [field: FieldOffset(25)] public byte Fences { get; }
    [field: FieldOffset(32)] public double Weight { get; }
    [FieldOffset(40)] private readonly Label namedView;

    /// <summary>Empty for the shared map.</summary>
    public string NamedView => Native.Text(namedView);
}

/// <summary>A kind of unit.</summary>
[StructLayout(LayoutKind.Explicit, Size = 360)]
public readonly struct Profile
{
    [FieldOffset(0)] private readonly Label name;
    [field: FieldOffset(64)] public int UnitSize { get; }
    [FieldOffset(68)] private readonly uint flags;
    [FieldOffset(72)] private readonly ValueCosts costs;
    public string Name => Native.Text(name);

    /// <summary>Whether Cost goes by a mesh's area, and multiplies a node's value.</summary>
    public bool ByArea => (flags & 1) != 0;

    /// <summary>Its cost for a node's value; 0 is a wall.</summary>
    public byte Cost(byte value) => costs[value];

    [InlineArray(256)]
    private struct ValueCosts { private byte first; }
}

public enum RelayState { None, Connecting, Publishing, Following, CatchingUp, Refused }

/// <summary>pathshm_relay_report.</summary>
[StructLayout(LayoutKind.Sequential, Size = 96)]
public readonly record struct RelayReport(
    RelayState State, ulong ReportedMicroseconds, ulong LagMicroseconds, ulong Version, ulong Snapshots, ulong Errors);

[Flags]
public enum PolygonTraits { None = 0, Link = 1, OneWay = 2, Loose = 4 }

/// <summary>A mesh's polygon or off-mesh link.</summary>
[StructLayout(LayoutKind.Explicit, Size = 1584)]
public readonly struct Polygon
{
    [field: FieldOffset(0)] public PolygonTraits Traits { get; }
    [field: FieldOffset(4)] public int Area { get; }
    [field: FieldOffset(8)] public uint UserId { get; }
    [FieldOffset(12)] private readonly int vertexCount;
    [FieldOffset(16)] private readonly Ring vertices;
    public Position[] GetVertices() => vertices[..vertexCount].ToArray();

    [InlineArray(64)]
    private struct Ring { private Position first; }
}
