using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[assembly: DisableRuntimeMarshalling]

namespace PathShm;

/// <summary>pathshm_status. Queries return those from 0 up; errors are thrown.</summary>
public enum Status
{
    Ok, Partial, Unreachable, StartBlocked, GoalBlocked, OverLimit, OverBudget, ShortBuffer, Cut, Behind,
    BadArgument = -1, BadNode = -2, NoCache = -3, Exists = -4, Denied = -5, Busy = -6, Timeout = -7,
    NoRepairer = -8, NoMemory = -9, NoSpace = -10, TooLarge = -11, BadFile = -12, Damaged = -13,
    Gone = -14, System = -15, Conflict = -16,
}

/// <summary>An error of the library. An outcome such as "unreachable" is not one.</summary>
public sealed class PathShmException(Status status, string message) : Exception(message)
{
    public Status Status { get; } = status;
}

/// <summary>Write is for edits and repair.</summary>
public enum Access { Read, Write }

/// <summary>BStar is quick rather than shortest, and for grids only.</summary>
public enum Mode { Exact, BStar }

/// <summary>Which nodes a path lists. Crossings is for meshes.</summary>
public enum Shape { EveryNode, Turns, AnyAngle, Crossings }

/// <summary>The method that answered a query.</summary>
public enum Source { None, Line, Matrix, Search, BStar }

/// <summary>Whether both, one or neither of the cells beside a diagonal step must be open.</summary>
public enum Corners : ushort { Strict, Cut, Squeeze }

/// <summary>Which rows of hexagons are shifted right, or which columns down.</summary>
public enum Hex : ushort { None, OddR, EvenR, OddQ, EvenQ }

/// <summary>The flags of pathshm_options.</summary>
[Flags]
public enum Switches
{
    None = 0, AllowPartial = 1, LeaveBlockedStart = 2, TowardSource = 4, Repeatable = 8,
    NeedSight = 16, SeeBlockedGoal = 32, LeaveBlockedArea = 64, RangeFromEdge = 128,
}

/// <summary>pathshm_options. The default value holds the defaults.</summary>
public readonly record struct Options
{
    public Switches Switches { get; init; }
    public Mode Mode { get; init; }
    public Shape Shape { get; init; }
    /// <summary>A dearer path is Status.OverLimit. Null is no limit.</summary>
    public double? MaxCost { get; init; }
    /// <summary>The nodes that a search may expand. 0 is no limit.</summary>
    public ulong Budget { get; init; }
    /// <summary>If above 0, end at the cheapest node this near the goal.</summary>
    public double Range { get; init; }
    /// <summary>Blocked for this query only.</summary>
    public ReadOnlyMemory<uint> Avoid { get; init; }
    /// <summary>The kind of unit.</summary>
    public string? Profile { get; init; }
    /// <summary>Shared edits to honour, under those of View.</summary>
    public string? NamedView { get; init; }
    /// <summary>Private edits to honour.</summary>
    public View? View { get; init; }
    /// <summary>Lets B* learn from earlier trips.</summary>
    public TripMemory? Memory { get; init; }
    /// <summary>How far a position may be moved on to the map, along each axis.</summary>
    public Position Reach { get; init; }
}

/// <summary>A query's status, and a value that means something if it is Found.</summary>
public readonly record struct Answer<T>(Status Status, T Value)
{
    public bool Found => Status is Status.Ok or Status.Partial;
}

/// <summary>
/// A path's facts. It fills the first Length items of the buffer; with Status.ShortBuffer, Length is
/// the room that it needs.
/// </summary>
public readonly record struct Route(
    Status Status, int Length, double Cost, Source Source, int Target, ulong Expanded, ulong Stamp)
{
    public bool Found => Status is Status.Ok or Status.Partial;
}

// The rest have the layout of their C structs.

/// <summary>On a mesh, Y is up.</summary>
public readonly record struct Position(double X, double Y, double Z = 0);

[Flags]
public enum LinkEnds { None = 0, Start = 1, End = 2 }

/// <summary>A position and the node that it lies on.</summary>
public readonly record struct Place(Position At, uint Node, LinkEnds Link = LinkEnds.None);

/// <summary>Where a ray ends.</summary>
[StructLayout(LayoutKind.Sequential, Size = 96)]
public readonly record struct Hit(Place Place, double Fraction, Position Normal);

/// <summary>One of many queries in a call.</summary>
public readonly record struct Pair(uint From, uint To);

/// <summary>A node of a flood, with its neighbour on the source's side.</summary>
public readonly record struct Reached(uint Node, uint Next, double Cost);

/// <summary>A graph's arc or a grid's link. The weight of a closed one is -1.</summary>
public readonly record struct Arc(uint From, uint To, double Weight);
