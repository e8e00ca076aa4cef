"""Building caches. Rows and edges go through the file readers, so options mean the same for all."""
from __future__ import annotations

import csv
import io
import os
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from ._cache import Cache
from ._errors import BadArgumentError, MapWarning
from ._values import Position

if TYPE_CHECKING:
    from typing_extensions import Unpack

File = str | os.PathLike[str]
Values = str | int | Iterable[str | int]


class BuildOptions(TypedDict, total=False):
    """The keywords of every build. See pathshm_read_options and pathshm_build_options."""

    replace: bool
    keep_edits: bool
    dropped: Callable[[str], object]  # is told of each kept edit that no longer fits
    open_walls: bool
    one_way: bool
    moves: Literal[4, 6, 8]
    corners: Literal["strict", "cut", "squeeze"]
    diagonal: float
    hex: Literal["odd-r", "even-r", "odd-q", "even-q"]
    profiles: Iterable[str]  # such as "tank:size=2,5=wall"
    view_bytes_cap: int
    areas: str  # a mesh's costs, such as "1=10,5=wall"
    region_size: int
    threads: int
    queue_size: int
    permissions: int
    group: int
    format: str
    costs: bool
    bare: bool
    fences: bool
    tile_shapes: bool
    directed: bool  # an edge list's rows go one way
    walls: Values
    doors: Values
    wall_layers: Values
    door_layers: Values
    wall_property: str
    door_property: str
    cost_property: str
    wall_tiles: Values
    big_tiles: Literal["cell", "picture"]
    enter_property: str
    exit_property: str
    side_property: str
    levels: Values
    weight_column: str
    coordinates: File
    links: File
    closed: File


class OffMeshLink(NamedTuple):
    """A jump, a ladder or a lift. See pathshm_mesh_link."""

    start: Position
    end: Position
    radius: float
    one_way: bool = False
    area: int = 0
    user_id: int = 0


_LISTS = ("walls", "doors", "wall_layers", "door_layers", "wall_tiles", "levels")


def _settings(options: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    """The options as the native builder takes them: numbers and bytes."""
    for option, value in options.items():
        if value is None or option == "dropped":
            continue
        if option in _LISTS and not isinstance(value, str):
            value = ",".join(map(str, value)) if isinstance(value, Iterable) else str(value)
        for item in value if option == "profiles" and not isinstance(value, str) else [value]:
            if option in ("file", "coordinates", "links", "closed"):
                item = os.fsencode(item)
            yield option, item.encode() if isinstance(item, str) else item


def _doubles(numbers: Iterable[float]) -> bytes:
    return array("d", numbers).tobytes()


def _point(position: Position) -> Position:
    if len(position) != 3:
        raise BadArgumentError(f"a position is (x, y, z), and not {position!r}")
    return position


def _build(name: str, options: BuildOptions, **source: object) -> Cache:
    try:
        from . import _builder
    except ImportError as error:
        raise ImportError(f"building a cache needs METIS, libpng, expat, jansson, zlib and zstd: "
                          f"{error}") from None
    notes = _builder.build(tuple(_settings({**source, **options, "name": name})))
    remarks, dropped = (lines.decode(errors="backslashreplace").splitlines() for lines in notes)
    for remark in remarks:
        warnings.warn(remark, MapWarning, stacklevel=3)
    for edit in dropped:
        if tell := options.get("dropped"):
            tell(edit)
        else:
            warnings.warn(f"an edit was dropped: {edit}", MapWarning, stacklevel=3)
    return Cache(name, write=True)


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def build(name: str, file: File, **options: Unpack[BuildOptions]) -> Cache:
    """Builds a cache from a map file, or loads a saved one, and attaches to it for writing.

    The cache stays in shared memory until destroy().
    """
    return _build(name, options, file=file)


def build_grid(name: str, rows: Iterable[str] | Iterable[Iterable[int]], *,
               closed_steps: Iterable[tuple[Sequence[int], Sequence[int]]] = (),
               **options: Unpack[BuildOptions]) -> Cache:
    """Like build(), from rows drawn with "#" and ".", or of numbers with `walls` or `costs`.

    Each of `closed_steps` is a cell and a neighbour that can't be stepped to from it.
    """
    if isinstance(rows, str):
        rows = rows.splitlines()
    grid: list[Any] = [row if isinstance(row, str) else [int(cell) for cell in row] for row in rows]
    for y, row in enumerate(grid):
        if len(row) != len(grid[0]):
            raise BadArgumentError(f"row {y} has {len(row)} cells, but row 0 has {len(grid[0])}")
    drawn = all(isinstance(row, str) for row in grid)
    options.setdefault("format", "text" if drawn else "csv")
    steps = _doubles(number for start, end in closed_steps for number in (*start, *end))
    return _build(name, options, file="rows", data="\n".join(grid) if drawn else _as_csv(grid),
                  bare=True, width=len(grid[0]) if grid else 0, closed_steps=steps)


def build_graph(name: str, edges: Iterable[Sequence[str | int | float]],
                **options: Unpack[BuildOptions]) -> Cache:
    """Like build(), from edges (from, to, weight) whose ends are ids or names."""
    one_way = int(bool(options.pop("directed", False)))
    rows = [(start, end, weight, one_way) for start, end, weight in edges]
    options.setdefault("format", "edges")
    return _build(name, options, file="edges", bare=True,
                  data=_as_csv([("from", "to", "weight", "oneway"), *rows]))


def build_mesh(name: str, vertices: Iterable[Position], polygons: Iterable[Sequence[int]], *,
               polygon_areas: Iterable[int] | None = None,
               off_mesh_links: Iterable[OffMeshLink] = (), climb: float = 0.0,
               **options: Unpack[BuildOptions]) -> Cache:
    """Like build(), from convex polygons that are lists of indexes into the vertices."""
    faces = list(polygons)
    links = [(*_point(start), *_point(end), *rest) for start, end, *rest in off_mesh_links]
    return _build(name, options, vertices=_doubles(chain.from_iterable(map(_point, vertices))),
                  indices=_doubles(chain.from_iterable(faces)), sizes=_doubles(map(len, faces)),
                  polygon_areas=None if polygon_areas is None else _doubles(polygon_areas),
                  off_mesh_links=_doubles(chain.from_iterable(links)), climb=climb)
