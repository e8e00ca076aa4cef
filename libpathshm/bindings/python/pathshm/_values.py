"""What goes into calls and comes out of them."""
from __future__ import annotations

import enum
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

Node = Sequence[int] | int | str
"""A grid's cell (x, y), or a graph's id or name. Only the map knows which comes back, so results
are typed as Any."""

Position = Sequence[float]
"""(x, y, z). On a mesh it takes a node's place in paths and edits, and y is up."""

Point = tuple[float, float, float]
Shape = Literal["every_node", "turns", "any_angle", "crossings"]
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
    CUT = "cut"

    def __bool__(self) -> bool:
        return self is Status.OK

    def __str__(self) -> str:
        return str(self.value)


STATUSES = dict(zip((*range(7), 8), Status))  # by pathshm_status


@dataclass(slots=True)
class Answer(Generic[Value]):
    """A status, and a value that is None if nothing was found. True if it has a value."""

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
    # On a mesh: the off-mesh link that leads on from a corner, by that corner's index.
    links: dict[int, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __getitem__(self, index: int | slice) -> Any:
        return self.nodes[index]


class Buffer:
    """A path that path_into() has written. It makes a node's object only when that is read."""

    __slots__ = "cost", "_packed", "_width", "_first_id"

    def __init__(self) -> None:
        self.cost, self._packed, self._width, self._first_id = math.inf, b"", 0, 0

    def __len__(self) -> int:
        return len(self._packed) // 4

    def __getitem__(self, index: int) -> Any:
        node = memoryview(self._packed).cast("I")[index]
        return (node % self._width, node // self._width) if self._width else self._first_id + node

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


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


class Selection(NamedTuple):
    """Polygons or links of a mesh, as the place of an edit. See pathshm_mesh_select()."""

    kind: Literal["under", "box", "circle", "link"]
    at: Position
    extent: Position | None = None  # along each axis; a circle's is (radius, height, 0)


Where = Node | Rect | Position | Selection


class Edit(NamedTuple):
    """One step of a batch. Only "set_cost" takes a cost."""

    action: Literal["block", "unblock", "set_cost", "cover", "uncover"]
    place: Where
    cost: int = 0


class ArcEdit(NamedTuple):
    """An edit of an arc, a link or the step between two cells. Only "weigh" takes a weight."""

    action: Literal["close", "restore", "weigh", "open"]
    start: Node
    end: Node
    weight: float = 0.0
    one_way: bool = False


class Place(NamedTuple):
    """A position, and the node that it lies on."""

    at: Point
    node: Any
