"""Shortest paths from a cache in shared memory.

>>> with pathshm.build_grid("yard", ["S#.", "..G"]) as cache:
...     cache.path((0, 0), (2, 1)).nodes
((0, 0), (0, 1), (1, 1), (2, 1))
"""
from ._build import BuildOptions, OffMeshLink, build, build_graph, build_grid, build_mesh
from ._cache import Cache, View, attach
from ._core import caches, destroy, version as _version
from ._errors import (
    BadArgumentError, BadFileError, BadNodeError, BehindError, BusyError, ConflictError,
    DamagedError, DeniedError, Error, ExistsError, GoneError, MapWarning, NoCacheError,
    NoMemoryError, NoRepairerError, NoSpaceError, SyncTimeoutError, SystemCallError, TooLargeError,
)
from ._queries import Memory, Options
from ._records import (
    Change, Frame, Hit, Info, MeshInfo, NodeState, Polygon, Profile, Relay, State, Stats,
)
from ._values import (
    Answer, ArcEdit, Buffer, Edit, Node, Path, Place, Position, Reached, Rect, Selection, Status,
)

__version__: str = _version

__all__ = [
    "Answer", "ArcEdit", "BadArgumentError", "BadFileError", "BadNodeError", "BehindError",
    "Buffer", "BuildOptions", "BusyError", "Cache", "Change", "ConflictError", "DamagedError",
    "DeniedError", "Edit", "Error", "ExistsError", "Frame", "GoneError", "Hit", "Info",
    "MapWarning", "Memory", "MeshInfo", "NoCacheError", "NoMemoryError", "NoRepairerError",
    "NoSpaceError", "Node", "NodeState", "OffMeshLink", "Options", "Path", "Place", "Polygon",
    "Position", "Profile", "Reached", "Rect", "Relay", "Selection", "State", "Stats", "Status",
    "SyncTimeoutError", "SystemCallError", "TooLargeError", "View", "attach", "build",
    "build_graph", "build_grid", "build_mesh", "caches", "destroy",
]
