// Like Native.cs, for libpathshm-build.
using System.Runtime.InteropServices;

namespace PathShm;

internal readonly record struct NativeReadOptions(
    int Size, uint Flags, nint Format, nint Walls, nint Doors, nint WallLayers, nint DoorLayers,
    nint WallProperty, nint DoorProperty, nint CostProperty, nint Coordinates, nint Links, nint Origin,
    nint WallTiles, nint BigTiles, nint EnterProperty, nint ExitProperty, nint SideProperty, nint Levels,
    nint WeightColumn, nint Closed);

internal readonly record struct NativeBuildOptions(
    int Size, uint Flags, uint Moves, uint RegionSize, uint Threads, uint QueueSize, uint Permissions, uint Group,
    nint Progress, nint Context, uint Corners, uint Hex, double Diagonal, nint Profiles, nint ProfileCount,
    ulong ViewBytesCap, nint Dropped);

internal readonly record struct NativeMeshLink(
    Position From, Position To, double Radius, PolygonTraits Flags, uint Area, uint UserId, uint Reserved);

internal readonly record struct NativeMeshArrays(
    int Size, uint Flags, nint Vertices, nint VertexCount, nint Indices, nint IndexCount, nint Sizes,
    nint PolygonCount, nint Areas, nint Links, nint LinkCount, double Climb);

/// <summary>Keeps arrays and texts in place until it is disposed. Null gives 0.</summary>
internal sealed class Pins : IDisposable
{
    private readonly List<GCHandle> handles = [];

    public nint Of<T>(T[]? items) where T : unmanaged
    {
        if (items is null) return 0;
        handles.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
        return handles[^1].AddrOfPinnedObject();
    }

    public nint Of(string? text) => text is null ? 0 : Of(Native.Bytes(text));

    public void Dispose() => handles.ForEach(handle => handle.Free());
}

internal static unsafe class NativeBuilder
{
    private const string Builder = "libpathshm-build.so.0";

    [DllImport(Builder)] public static extern Status pathshm_map_read(
        nint file, nint options, nint* map, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_parse(
        nint data, nint bytes, nint label, nint options, nint* map, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_grid(
        int width, int height, nint costs, nint* map, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_graph(
        int nodes, uint firstId, nint* map, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_mesh(nint arrays, nint* map, ErrorText* error);
    [DllImport(Builder)] public static extern nint pathshm_map_summary(nint map);
    [DllImport(Builder)] public static extern nint pathshm_map_warnings(nint map);
    [DllImport(Builder)] public static extern Status pathshm_map_add_arcs(
        nint map, nint arcs, nint count, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_set_door(nint map, uint node, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_set_cost(
        nint map, uint node, uint cost, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_close_step(
        nint map, uint from, uint to, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_set_areas(nint map, nint rules, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_set_positions_3d(
        nint map, nint positions, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_map_set_names(nint map, nint names, ErrorText* error);
    [DllImport(Builder)] public static extern void pathshm_map_destroy(nint map);
    [DllImport(Builder)] public static extern Status pathshm_profile_parse(
        nint text, Profile* profile, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_build(
        nint name, nint map, NativeBuildOptions* options, ErrorText* error);
    [DllImport(Builder)] public static extern Status pathshm_load(
        nint name, nint file, NativeBuildOptions* options, ErrorText* error);
}
