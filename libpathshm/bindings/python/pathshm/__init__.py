"""Shortest paths from a cache in shared memory.

>>> with pathshm.build_grid("yard", ["S#.", "..G"]) as cache:
...     cache.path((0, 0), (2, 1)).nodes
((0, 0), (0, 1), (1, 1), (2, 1))
"""
from ._build import BuildOptions, build, build_graph, build_grid
from ._cache import Cache, View, attach
from ._core import caches, destroy, version as _version
from ._errors import (
    BadArgumentError, BadFileError, BadNodeError, BusyError, DamagedError, DeniedError, Error,
    ExistsError, GoneError, NoCacheError, NoMemoryError, NoRepairerError, NoSpaceError,
    SyncTimeoutError, SystemCallError, TooLargeError,
)
from ._queries import Memory, Options
from ._values import Answer, Edit, Info, Node, NodeState, Path, Reached, Rect, Stats, Status

__version__: str = _version

__all__ = [
    "Answer", "BadArgumentError", "BadFileError", "BadNodeError", "BuildOptions", "BusyError",
    "Cache", "DamagedError", "DeniedError", "Edit", "Error", "ExistsError", "GoneError", "Info",
    "Memory", "NoCacheError", "NoMemoryError", "NoRepairerError", "NoSpaceError", "Node",
    "NodeState", "Options", "Path", "Reached", "Rect", "Stats", "Status", "SyncTimeoutError",
    "SystemCallError", "TooLargeError", "View", "attach", "build", "build_graph", "build_grid",
    "caches", "destroy",
]
