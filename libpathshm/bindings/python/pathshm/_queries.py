"""The queries that caches and views share."""
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from . import _core
from ._records import Hit, NodeState, Polygon
from ._values import (
    STATUSES, Answer, ArcEdit, Buffer, Edit, Node, Path, Place, Position, Reached, Shape, Status,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

End = Node | Position
Pairs = Iterable[tuple[Node, Node]]
_Item = TypeVar("_Item")


class Memory:
    """What B* remembers of about so many trips. Threads that share one take turns."""

    def __init__(self, trips: int = 64) -> None:
        self._trips = _core.memory_create(trips)


class Options(TypedDict, total=False):
    """The keywords of every query. See pathshm_options."""

    mode: Literal["exact", "bstar"]
    shape: Shape
    partial: bool
    leave_blocked_start: bool
    leave_blocked_area: bool
    toward_source: bool
    repeatable: bool
    need_sight: bool
    range_from_edge: bool
    see_blocked_goal: bool
    avoid: Iterable[Node] | None
    max_cost: float | None
    budget: int | None
    range: float | None
    memory: Memory | None
    profile: str | None
    named_view: str | None
    reach: Position | None


def _path(found: _core.Found, options: Options, to_targets: bool) -> Path:
    status, nodes, cost, source, target, expanded, packed, stamp, links = found
    return Path(STATUSES[status], nodes, cost, source, target if to_targets and nodes else None,
                expanded, options.get("shape", "every_node"), packed, stamp, (0, stamp),
                dict(links))


def _place(answer: tuple[int, tuple[Any, Any] | None]) -> Answer[Place]:
    status, place = answer
    return Answer(STATUSES[status], None if place is None else Place(*place))


def _nodes(nodes: Iterable[_Item]) -> tuple[_Item, ...]:
    if isinstance(nodes, str):
        raise TypeError(f"expected some nodes, and got the one name {nodes!r}")
    return tuple(nodes)


def _ends(pairs: Pairs) -> tuple[Node, ...]:
    return tuple(end for start, goal in pairs for end in (start, goal))


class Queries:
    _cache: object
    _view: object | None = None

    def path(self, start: End, goal: End, **options: Unpack[Options]) -> Path:
        """A shortest path, or with mode="bstar" a quick one."""
        return _path(_core.path(self._cache, self._view, options, start, goal), options, False)

    def path_into(self, buffer: Buffer, start: Node, goal: Node,
                  **options: Unpack[Options]) -> Status:
        """path(), for a caller that reads few of the nodes. Not on a mesh or a map with names."""
        status, buffer.cost, buffer._packed, buffer._width, buffer._first_id = _core.packed_path(
            self._cache, self._view, options, start, goal)
        return STATUSES[status]

    def distance(self, start: End, goal: End, **options: Unpack[Options]) -> Answer[float]:
        """The path's cost alone."""
        status, cost = _core.distance(self._cache, self._view, options, start, goal)
        return Answer(STATUSES[status], cost)

    def next_step(self, start: Node, goal: Node, **options: Unpack[Options]) -> Answer[Any]:
        """The node after the start, or the start itself on arrival."""
        status, node = _core.next_step(self._cache, self._view, options, start, goal)
        return Answer(STATUSES[status], node)

    def reachable(self, start: End, goal: End, **options: Unpack[Options]) -> Status:
        """The status alone, which is true if the goal can be reached."""
        return STATUSES[_core.reachable(self._cache, self._view, options, start, goal)]

    def nearest(self, start: End, targets: Iterable[End], **options: Unpack[Options]) -> Path:
        """The path to the cheapest target, the first of equals."""
        found = _core.nearest(self._cache, self._view, options, start, _nodes(targets))
        return _path(found, options, True)

    def distances(self, start: Node, targets: Iterable[Node],
                  **options: Unpack[Options]) -> Answer[tuple[float | None, ...]]:
        """The cost to each target, or None where it is blocked, unreachable or over max_cost."""
        status, costs = _core.distances(self._cache, self._view, options, start,
                                        _nodes(targets))
        return Answer(STATUSES[status], costs)

    def pair_distances(self, pairs: Pairs, **options: Unpack[Options]) -> list[Answer[float]]:
        """distance() for each (start, goal), in one call."""
        found = _core.pair_distances(self._cache, self._view, options, _ends(pairs))
        return [Answer(STATUSES[status], cost) for status, cost in found]

    def pair_next_steps(self, pairs: Pairs, **options: Unpack[Options]) -> list[Answer[Any]]:
        """next_step() for each (start, goal), in one call."""
        found = _core.pair_next_steps(self._cache, self._view, options, _ends(pairs))
        return [Answer(STATUSES[status], node) for status, node in found]

    def pair_paths(self, pairs: Pairs, **options: Unpack[Options]) -> list[Path]:
        """path() for each (start, goal), in one call."""
        found = _core.pair_paths(self._cache, self._view, options, _ends(pairs))
        return [_path(one, options, False) for one in found]

    def flood(self, source: Node, **options: Unpack[Options]) -> Answer[dict[Any, Reached]]:
        """Every node within max_cost, cheapest first. With toward_source=True, a flow field."""
        return self.flood_many([source], **options)

    def flood_many(self, sources: Iterable[Node],
                   **options: Unpack[Options]) -> Answer[dict[Any, Reached]]:
        """A flood in which each node is reached from the source that is cheapest for it."""
        status, found = _core.flood(self._cache, self._view, options, _nodes(sources))
        if found is None:
            return Answer(STATUSES[status], None)
        return Answer(STATUSES[status], {node: Reached(step, cost) for node, step, cost in found})

    def random_reachable(self, start: Node, seed: int, **options: Unpack[Options]) -> Answer[Any]:
        """One of the nodes that flood() would give. One seed gives one node."""
        status, node = _core.random_reachable(self._cache, self._view, options, start, seed)
        return Answer(STATUSES[status], node)

    def would_cut(self, edits: Iterable[Edit | ArcEdit], places: Iterable[Node],
                  **options: Unpack[Options]) -> Answer[int]:
        """The index of the first place that the edits would cut off from places[0], if any."""
        status, cut = _core.would_cut(self._cache, self._view, options, tuple(edits),
                                      _nodes(places))
        return Answer(STATUSES[status], cut)

    def first_cut(self, path: Path | Iterable[Node], start: int = 0,
                  **options: Unpack[Options]) -> int | None:
        """The index of the first node from `start` on that can't be entered, or None.

        For a Path this costs almost nothing while the map has not changed.
        """
        if start < 0:
            raise IndexError("the start of a held path can't be negative")
        if isinstance(path, Path):
            options.setdefault("shape", path.shape)
            checked_from, stamp = path._checked
            skipped = start * len(path._packed) // max(len(path), 1)
            cut, stamp = _core.check_path(self._cache, self._view, options, path._packed[skipped:],
                                          stamp if start >= checked_from else path._found_stamp)
            if cut is None:
                path._checked = start, stamp
        else:
            cut, _ = _core.check_path(self._cache, self._view, options,
                                      _nodes(path)[start:], 0)
        return None if cut is None else start + cut

    def line_of_sight(self, start: Node, goal: Node, **options: Unpack[Options]) -> bool:
        """Whether the line between two cells is clear of closed cells, corners and fences."""
        return _core.line_of_sight(self._cache, self._view, options, start, goal) == 0

    def locate(self, at: Position, **options: Unpack[Options]) -> Answer[Place]:
        """The nearest open node, or on a mesh the nearest point of an open polygon."""
        return _place(_core.locate(self._cache, self._view, options, at))

    def random_point(self, start: Position, radius: float | None, seed: int,
                     **options: Unpack[Options]) -> Answer[Place]:
        """A reachable point of a mesh within the radius, or with None anywhere."""
        return _place(_core.random_point(self._cache, self._view, options, start, radius, seed))

    def raycast(self, start: Position, goal: Position, **options: Unpack[Options]) -> Answer[Hit]:
        """Walks straight over a mesh. The status is OK if it arrives, and CUT if it is stopped."""
        status, hit = _core.raycast(self._cache, self._view, options, start, goal)
        return Answer(STATUSES[status], None if hit is None else Hit(**hit))

    def polygon(self, node: Node) -> Polygon:
        """A mesh's polygon or link."""
        return Polygon(**_core.polygon(self._cache, self._view, {}, node))

    def node(self, node: Node, **options: Unpack[Options]) -> NodeState:
        """Reads a node back, for a profile or in a named view if the options name one."""
        return NodeState(**_core.node(self._cache, self._view, options, node))

    def fences(self, cell: Node) -> tuple[Any, ...]:
        """The neighbours that a fence keeps a unit from stepping to."""
        return _core.fences(self._cache, self._view, {}, cell)

    def arcs(self, node: Node) -> dict[Any, float]:
        """The weight of each arc that leaves a graph's node, or of a cell's links, by its end."""
        return dict(_core.arcs(self._cache, self._view, {}, node))
