"""The structs that the library fills."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from ._values import Point


@dataclass(frozen=True)
class Info:
    """What does not change while a map lives. See pathshm_info."""

    grid: bool
    directed: bool
    has_positions: bool
    has_names: bool
    width: int
    height: int
    moves: int
    nodes: int
    arcs: int
    regions: int
    islands: int
    open_nodes: int
    bytes: int
    generation: int
    mesh: bool = False
    has_heights: bool = False
    profiles: int = 0
    map_hash: str = ""
    diagonal: float = 0.0
    corners: str = "strict"
    hex: str | None = None


@dataclass(frozen=True)
class Stats:
    """How far repair has come. See pathshm_stats."""

    version: int
    repaired_version: int
    pending_edits: int
    entries_searched: int
    regions_refilled: int
    queue_laps: int
    stale_regions: int
    queue_size: int
    repairer_alive: bool
    gone: bool
    kernel: str
    state_hash: str = ""
    regions_without_room: int = 0
    named_views: int = 0
    view_layers: int = 0
    view_layers_without_room: int = 0
    view_bytes: int = 0
    view_bytes_cap: int = 0


@dataclass(frozen=True)
class NodeState:
    """A node as it is now. See pathshm_node_state."""

    open: bool
    wall: bool
    blocked: bool
    stale: bool
    cost: int
    built_cost: int
    covers: int
    region: int
    x: float
    y: float
    z: float = 0.0


@dataclass(frozen=True)
class Frame:
    """Where a grid lies in its level. See pathshm_frame."""

    origin_x: int
    origin_y: int
    tile_width: float
    tile_height: float


@dataclass(frozen=True)
class Profile:
    """A kind of unit. See pathshm_profile."""

    unit_size: int
    costs: bytes  # by value, and 0 is a wall
    by_area: bool  # costs go by a mesh's area, and multiply a node's value


@dataclass(frozen=True)
class State:
    """A cache as one batch left it. See pathshm_state."""

    generation: int
    version: int
    hash: str


@dataclass(frozen=True)
class Change:
    """What one thing is after a batch. See pathshm_change."""

    version: int
    kind: Literal["node", "arc", "steps", "view", "no_view"]
    blocked: bool
    sets_block: bool
    cost: int
    covers: int
    fences: int
    weight: float
    named_view: str | None
    node: Any = None
    to: Any = None


@dataclass(frozen=True)
class Relay:
    """What a relay last said of itself. See pathshm_relay_report."""

    state: str
    source: str | None
    reported_us: int
    lag_us: int
    version: int
    snapshots: int
    errors: int


@dataclass(frozen=True)
class MeshInfo:
    """See pathshm_mesh_info."""

    polygons: int
    links: int
    loose_links: int
    portals: int
    low: Point
    high: Point
    reach: Point


@dataclass(frozen=True)
class Polygon:
    """A polygon or an off-mesh link. See pathshm_polygon."""

    vertices: tuple[Point, ...]
    area: int
    link: bool
    one_way: bool
    loose: bool
    user_id: int


@dataclass(frozen=True)
class Hit:
    """Where a ray ends. See pathshm_hit."""

    at: Point
    node: Any
    fraction: float
    normal: Point
