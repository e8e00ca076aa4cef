// Queries by position. Those with a namesake between nodes do the same on a mesh.
using static PathShm.Native;

namespace PathShm;

public sealed unsafe partial class Cache
{
    /// <summary>Writes the corners of the taut path over a mesh, both ends included.</summary>
    public Route Path(Position from, Position to, Span<Place> corners, in Options options = default)
    {
        using Query query = new(this, options);
        NativeResult result;
        Status status;
        fixed (Place* room = corners)
            status = pathshm_mesh_path(Handle, &from, &to, query.Options, room, corners.Length, &result);
        return result.With(Passed(status));
    }

    /// <summary>The path over a mesh to the cheapest target, the first of equals.</summary>
    public Route Nearest(Position from, ReadOnlySpan<Position> targets, Span<Place> corners,
        in Options options = default)
    {
        using Query query = new(this, options);
        NativeResult result;
        Status status;
        fixed (Position* goals = targets)
        fixed (Place* room = corners)
            status = pathshm_mesh_nearest(Handle, &from, goals, targets.Length, query.Options, room, corners.Length,
                &result);
        return result.With(Passed(status));
    }

    /// <summary>The cost of a path over a mesh.</summary>
    public Answer<double> Distance(Position from, Position to, in Options options = default)
    {
        using Query query = new(this, options);
        double cost = NoCost;
        return new(Passed(pathshm_mesh_distance(Handle, &from, &to, query.Options, &cost)), cost);
    }

    /// <summary>The status that Distance would give, sooner.</summary>
    public Status Reachable(Position from, Position to, in Options options = default)
    {
        using Query query = new(this, options);
        return Passed(pathshm_mesh_reachable(Handle, &from, &to, query.Options));
    }

    /// <summary>The index of the first corner of a held path that can't be reached, or null.</summary>
    public int? FirstCut(ReadOnlySpan<Place> corners, ref ulong stamp, in Options options = default)
    {
        using Query query = new(this, options);
        nint cut;
        Status status;
        fixed (Place* path = corners)
        fixed (ulong* held = &stamp)
            status = pathshm_mesh_check_path(Handle, path, corners.Length, query.Options, held, &cut);
        return Passed(status) == Status.Ok ? null : (int)cut;
    }

    /// <summary>Walks straight over a mesh. With Status.Cut, the hit is where it was stopped.</summary>
    public Answer<Hit> Raycast(Position from, Position to, in Options options = default)
    {
        using Query query = new(this, options);
        Hit hit = default;
        return new(Passed(pathshm_mesh_raycast(Handle, &from, &to, query.Options, &hit)), hit);
    }

    /// <summary>The nearest open node of any map, or on a mesh the nearest point of an open polygon.</summary>
    public Answer<Place> Locate(Position at, in Options options = default)
    {
        using Query query = new(this, options);
        Place place = default;
        return new(Passed(pathshm_locate(Handle, &at, query.Options, &place)), place);
    }

    /// <summary>A reachable point of a mesh within the radius, which may be infinite.</summary>
    public Answer<Place> RandomPoint(Position from, double radius, ulong seed, in Options options = default)
    {
        using Query query = new(this, options);
        Place place = default;
        radius = Math.Min(radius, NoLimit);
        return new(Passed(pathshm_mesh_random_point(Handle, &from, radius, seed, query.Options, &place)), place);
    }
}
