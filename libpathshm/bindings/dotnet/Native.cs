// The libraries' functions, and the structs that only the binding sees. The layouts are those of
// 64-bit Linux, and the tests compare them with the headers'.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace PathShm;

[InlineArray(64)]
internal struct Label { private byte first; }

[InlineArray(1024)]
internal struct ErrorText { private byte first; }

internal unsafe struct NativeOptions
{
    public int Size;
    public Switches Flags;
    public Mode Mode;
    public Shape Shape;
    public nint View;
    public void* Avoid;
    public nint AvoidCount;
    public double MaxCost;
    public ulong Budget;
    public double Range;
    public nint Memory;
    public byte* Profile, NamedView;
    public Position Reach;
}

[StructLayout(LayoutKind.Sequential, Size = 80)]
internal readonly record struct NativeResult(
    double Cost, nint Length, uint End, Source Source, nint Target, ulong Stamp, ulong Expanded)
{
    public Route With(Status status) => status is Status.Ok or Status.Partial or Status.ShortBuffer
        ? new(status, (int)Length, Cost, Source, (int)Target, Expanded, Stamp)
        : new(status, 0, double.PositiveInfinity, Source, 0, Expanded, 0);
}

internal readonly record struct NativeEdit(EditAction Action, ushort Value, uint Node, int Width, int Height);

internal readonly record struct NativeArcEdit(
    ArcAction Action, ushort Flags, uint From, uint To, uint Reserved, double Weight);

internal readonly record struct NativeBatch(
    int Size, uint Flags, nint Edits, nint EditCount, nint ArcEdits, nint ArcEditCount, nint NamedView,
    ulong Generation, ulong Version, ulong Mark0 = 0, ulong Mark1 = 0);

[StructLayout(LayoutKind.Sequential, Size = 48)]
internal readonly record struct NativeCheckReport(
    int RegionsChecked, int RegionsSkipped, int RegionsWrong, int RegionsFixed);

internal static unsafe class Native
{
    private const string Core = "libpathshm.so.0";
    public const double NoLimit = 1e300;

    public static string Text(ReadOnlySpan<byte> room) => Encoding.UTF8.GetString(room[..room.IndexOf((byte)0)]);

    public static string Text(nint text) => Marshal.PtrToStringUTF8(text) ?? "";

    /// <summary>The text as C takes it.</summary>
    public static byte[] Bytes(string text) => text.Contains('\0', StringComparison.Ordinal)
        ? throw new ArgumentException("a name has a null character in it", nameof(text))
        : Encoding.UTF8.GetBytes(text + '\0');

    public static void Check(Status status, in ErrorText said)
    {
        if (status < 0) throw new PathShmException(status, Text(said));
    }

    /// <summary>A callback for the library, whose context is the address of a list.</summary>
    [UnmanagedCallersOnly]
    public static void AddLine(nint line, void* list) => Unsafe.AsRef<List<string>>(list).Add(Text(line));

    [DllImport(Core)] public static extern nint pathshm_version();
    [DllImport(Core)] public static extern Status pathshm_attach(
        byte* name, Access access, nint* cache, ErrorText* error);
    [DllImport(Core)] public static extern Status pathshm_clone(nint cache, nint* clone);
    [DllImport(Core)] public static extern void pathshm_detach(nint cache);
    [DllImport(Core)] public static extern nint pathshm_last_error(nint cache);
    [DllImport(Core)] public static extern Status pathshm_destroy(byte* name, ErrorText* error);
    [DllImport(Core)] public static extern Status pathshm_list(
        delegate* unmanaged<nint, void*, void> visit, void* context, ErrorText* error);
    [DllImport(Core)] public static extern void pathshm_set_patience(nint cache, double seconds);
    [DllImport(Core)] public static extern Status pathshm_sync(nint cache, ulong version, double seconds);
    [DllImport(Core)] public static extern Status pathshm_repair(nint cache);
    [DllImport(Core)] public static extern Status pathshm_repair_wait(nint cache, double seconds);
    [DllImport(Core)] public static extern void pathshm_repair_resign(nint cache);
    [DllImport(Core)] public static extern Status pathshm_check(nint cache, uint flags, NativeCheckReport* report);
    [DllImport(Core)] public static extern Status pathshm_save(nint cache, byte* file);

    [DllImport(Core)] public static extern Status pathshm_get_info(nint cache, Info* info);
    [DllImport(Core)] public static extern Status pathshm_get_stats(nint cache, Stats* stats);
    [DllImport(Core)] public static extern Status pathshm_get_frame(nint cache, Frame* frame);
    [DllImport(Core)] public static extern Status pathshm_get_state(nint cache, State* state);
    [DllImport(Core)] public static extern Status pathshm_get_profile(nint cache, int index, Profile* profile);
    [DllImport(Core)] public static extern Status pathshm_get_relay_report(
        nint cache, RelayReport* report, byte* source);
    [DllImport(Core)] public static extern Status pathshm_get_node_as(
        nint cache, NativeOptions* options, uint node, NodeState* state);
    [DllImport(Core)] public static extern Status pathshm_get_arcs(
        nint cache, uint node, Arc* arcs, nint capacity, nint* count);
    [DllImport(Core)] public static extern Status pathshm_get_fences(nint cache, uint node, uint* fenced, nint* count);
    [DllImport(Core)] public static extern Status pathshm_node_parse(nint cache, byte* text, uint* node);
    [DllImport(Core)] public static extern Status pathshm_node_name(nint cache, uint node, byte* text, nint capacity);
    [DllImport(Core)] public static extern Status pathshm_list_edits(
        nint cache, Change* changes, nint capacity, nint* count, State* state);
    [DllImport(Core)] public static extern Status pathshm_changes(
        nint cache, State* state, Change* changes, nint capacity, nint* count);
    [DllImport(Core)] public static extern Status pathshm_wait(nint cache, State* state, double seconds);

    [DllImport(Core)] public static extern Status pathshm_path(
        nint cache, uint from, uint to, NativeOptions* options, uint* path, nint capacity, NativeResult* result);
    [DllImport(Core)] public static extern Status pathshm_distance(
        nint cache, uint from, uint to, NativeOptions* options, double* cost);
    [DllImport(Core)] public static extern Status pathshm_next_step(
        nint cache, uint from, uint to, NativeOptions* options, uint* next);
    [DllImport(Core)] public static extern Status pathshm_reachable(
        nint cache, uint from, uint to, NativeOptions* options);
    [DllImport(Core)] public static extern Status pathshm_line_of_sight(
        nint cache, uint from, uint to, NativeOptions* options);
    [DllImport(Core)] public static extern Status pathshm_nearest(
        nint cache, uint from, uint* targets, nint count, NativeOptions* options, uint* path, nint capacity,
        NativeResult* result);
    [DllImport(Core)] public static extern Status pathshm_distances(
        nint cache, uint from, uint* targets, nint count, NativeOptions* options, double* costs);
    [DllImport(Core)] public static extern Status pathshm_flood_many(
        nint cache, uint* sources, nint sourceCount, NativeOptions* options, Reached* reached, nint capacity,
        nint* count);
    [DllImport(Core)] public static extern Status pathshm_random_reachable(
        nint cache, uint from, NativeOptions* options, ulong seed, uint* node, double* cost);
    [DllImport(Core)] public static extern Status pathshm_check_path(
        nint cache, uint* path, nint length, NativeOptions* options, ulong* stamp, nint* cut);
    [DllImport(Core)] public static extern Status pathshm_batch_would_cut(
        nint cache, NativeBatch* batch, uint* places, nint placeCount, NativeOptions* options, nint* cut);
    [DllImport(Core)] public static extern Status pathshm_pair_distances(
        nint cache, Pair* pairs, nint count, NativeOptions* options, double* costs, Status* statuses);
    [DllImport(Core)] public static extern Status pathshm_pair_next_steps(
        nint cache, Pair* pairs, nint count, NativeOptions* options, uint* steps, Status* statuses);
    [DllImport(Core)] public static extern Status pathshm_pair_paths(
        nint cache, Pair* pairs, nint count, NativeOptions* options, uint* nodes, nint capacity, NativeResult* results,
        Status* statuses);
    [DllImport(Core)] public static extern nint pathshm_memory_create(nint trips);
    [DllImport(Core)] public static extern void pathshm_memory_destroy(nint memory);

    [DllImport(Core)] public static extern Status pathshm_locate(
        nint cache, Position* at, NativeOptions* options, Place* place);
    [DllImport(Core)] public static extern Status pathshm_mesh_path(
        nint cache, Position* from, Position* to, NativeOptions* options, Place* corners, nint capacity,
        NativeResult* result);
    [DllImport(Core)] public static extern Status pathshm_mesh_nearest(
        nint cache, Position* from, Position* targets, nint count, NativeOptions* options, Place* corners,
        nint capacity, NativeResult* result);
    [DllImport(Core)] public static extern Status pathshm_mesh_distance(
        nint cache, Position* from, Position* to, NativeOptions* options, double* cost);
    [DllImport(Core)] public static extern Status pathshm_mesh_reachable(
        nint cache, Position* from, Position* to, NativeOptions* options);
    [DllImport(Core)] public static extern Status pathshm_mesh_raycast(
        nint cache, Position* from, Position* to, NativeOptions* options, Hit* hit);
    [DllImport(Core)] public static extern Status pathshm_mesh_check_path(
        nint cache, Place* corners, nint length, NativeOptions* options, ulong* stamp, nint* cut);
    [DllImport(Core)] public static extern Status pathshm_mesh_random_point(
        nint cache, Position* from, double radius, ulong seed, NativeOptions* options, Place* place);
    [DllImport(Core)] public static extern Status pathshm_mesh_select(
        nint cache, uint what, Position* at, Position* extent, uint* nodes, nint capacity, nint* count);
    [DllImport(Core)] public static extern Status pathshm_mesh_get_info(nint cache, MeshInfo* info);
    [DllImport(Core)] public static extern Status pathshm_mesh_get_polygon(nint cache, uint node, Polygon* polygon);

    [DllImport(Core)] public static extern Status pathshm_apply_batch(nint cache, NativeBatch* batch, ulong* version);
    [DllImport(Core)] public static extern Status pathshm_view_create(nint cache, nint* view);
    [DllImport(Core)] public static extern Status pathshm_view_apply(
        nint cache, nint view, NativeEdit* edits, nint count);
    [DllImport(Core)] public static extern Status pathshm_view_avoid(nint cache, nint view, uint* nodes, nint count);
    [DllImport(Core)] public static extern void pathshm_view_clear(nint view);
    [DllImport(Core)] public static extern void pathshm_view_destroy(nint view);
    [DllImport(Core)] public static extern Status pathshm_named_view_create(nint cache, byte* name);
    [DllImport(Core)] public static extern Status pathshm_named_view_destroy(nint cache, byte* name);
    [DllImport(Core)] public static extern Status pathshm_named_view_list(
        nint cache, delegate* unmanaged<nint, void*, void> visit, void* context);
}
