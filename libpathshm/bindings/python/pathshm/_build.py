"""Building caches. Rows and edges go through the file readers, so options mean the same for all."""
from __future__ import annotations

import csv
import io
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ._cache import Cache
from ._errors import BadArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack

File = str | os.PathLike[str]
Values = str | int | Iterable[str | int]


class BuildOptions(TypedDict, total=False):
    """The keywords of every build. See pathshm_read_options and pathshm_build_options."""

    replace: bool
    open_walls: bool
    moves: Literal[4, 8]
    region_size: int
    threads: int
    queue_size: int
    permissions: int
    group: int
    format: str
    costs: bool
    walls: Values
    doors: Values
    wall_layers: Values
    door_layers: Values
    wall_property: str
    door_property: str
    cost_property: str
    coordinates: File
    links: File


def _native_value(option: str, value: Any) -> Any:
    if option in ("coordinates", "links"):
        return os.fsencode(value)
    if option in ("walls", "doors", "wall_layers", "door_layers") and not isinstance(value, str):
        return ",".join(map(str, value)) if isinstance(value, Iterable) else str(value)
    return value


def _build(name: str, file: File, text: str | None, options: BuildOptions) -> Cache:
    try:
        from . import _builder
    except ImportError as error:
        raise ImportError(f"building a cache needs METIS, libpng, expat, jansson, zlib and zstd: "
                          f"{error}") from None
    _builder.build(name, os.fsencode(file), text,
                   **{option: _native_value(option, value)
                      for option, value in options.items() if value is not None})
    return Cache(name, write=True)


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def build(name: str, file: File, **options: Unpack[BuildOptions]) -> Cache:
    """Builds a cache from a map file, or loads a saved one, and attaches to it for writing.

    The cache stays in shared memory until destroy().
    """
    return _build(name, file, None, options)


def build_grid(name: str, rows: Iterable[str] | Iterable[Iterable[int]],
               **options: Unpack[BuildOptions]) -> Cache:
    """Like build(), from rows drawn with "#" and ".", or of numbers with `walls` or `costs`."""
    if isinstance(rows, str):
        rows = rows.splitlines()
    grid: list[Any] = [row if isinstance(row, str) else [int(cell) for cell in row] for row in rows]
    for y, row in enumerate(grid):
        if len(row) != len(grid[0]):
            raise BadArgumentError(f"row {y} has {len(row)} cells, but row 0 has {len(grid[0])}")
    drawn = all(isinstance(row, str) for row in grid)
    options.setdefault("format", "text" if drawn else "csv")
    return _build(name, "rows", "\n".join(grid) if drawn else _as_csv(grid), options)


def build_graph(name: str, edges: Iterable[Sequence[str | int | float]], *, directed: bool = False,
                **options: Unpack[BuildOptions]) -> Cache:
    """Like build(), from edges (from, to, weight) whose ends are ids or names."""
    rows = [(start, end, weight, int(directed)) for start, end, weight in edges]
    options.setdefault("format", "edges")
    return _build(name, "edges", _as_csv([("from", "to", "weight", "oneway"), *rows]), options)
