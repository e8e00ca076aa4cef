"""What goes into calls and comes out of them."""
from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

Node = Sequence[int] | int | str
"""A grid's cell (x, y), or a graph's id or name. Only the map knows which comes back, so results
are typed as Any."""

Shape = Literal["every_node", "turns", "any_angle"]
Value = TypeVar("Value")


class Status(str, enum.Enum):
    """The outcome of a query. Only OK is true."""

    OK = "ok"
    PARTIAL = "partial"
    UNREACHABLE = "unreachable"
    START_BLOCKED = "start_blocked"
    GOAL_BLOCKED = "goal_blocked"
    OVER_LIMIT = "over_limit"
    OVER_BUDGET = "over_budget"

    def __bool__(self) -> bool:
        return self is Status.OK

    def __str__(self) -> str:
        return str(self.value)


STATUSES = tuple(Status)  # by pathshm_status


@dataclass(slots=True)
class Answer(Generic[Value]):
    """A status, and a value that is None unless that is OK or PARTIAL. True if it has a value."""

    status: Status
    value: Value | None

    def __bool__(self) -> bool:
        return self.value is not None


@dataclass(slots=True)
class Path:
    """A sequence of nodes with both ends. It is empty, and so false, unless OK or PARTIAL."""

    status: Status
    nodes: tuple[Any, ...]
    cost: float  # infinite without a path
    source: str  # "line", "matrix", "search", "bstar" or "none"
    target: int | None  # the index of the target that nearest() reached
    expanded: int  # the part of the budget used
    shape: Shape
    _packed: bytes = field(repr=False, compare=False)
    _found_stamp: int = field(repr=False, compare=False)
    # A stamp that vouches for the nodes from some index on.
    _checked: tuple[int, int] = field(repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __getitem__(self, index: int | slice) -> Any:
        return self.nodes[index]


class Reached(NamedTuple):
    """A node's neighbour on the source's side, and its cost."""

    next: Any
    cost: float


class Rect(NamedTuple):
    """The cells of a rectangle, from its top left."""

    x: int
    y: int
    width: int
    height: int


class Edit(NamedTuple):
    """One step of a batch. Only "set_cost" takes a cost."""

    action: Literal["block", "unblock", "set_cost", "cover", "uncover"]
    place: Node | Rect
    cost: int = 0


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
