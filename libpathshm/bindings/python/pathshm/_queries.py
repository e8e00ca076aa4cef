"""The queries that caches and views share."""
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _core
from ._values import STATUSES, Answer, Node, NodeState, Path, Reached, Shape, Status

if TYPE_CHECKING:
    from typing_extensions import Unpack

_NODE_BYTES = 4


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
    toward_source: bool
    avoid: Iterable[Node] | None
    max_cost: float | None
    budget: int | None
    range: float | None
    memory: Memory | None


def _path(found: _core.Found, options: Options, to_targets: bool) -> Path:
    status, nodes, cost, source, target, expanded, packed, stamp = found
    return Path(STATUSES[status], nodes, cost, source, target if to_targets and nodes else None,
                expanded, options.get("shape", "every_node"), packed, stamp, (0, stamp))


def _nodes(nodes: Iterable[Node]) -> tuple[Node, ...]:
    if isinstance(nodes, str):
        raise TypeError(f"expected some nodes, and got the one name {nodes!r}")
    return tuple(nodes)


class Queries:
    _cache: object
    _view: object | None = None

    def path(self, start: Node, goal: Node, **options: Unpack[Options]) -> Path:
        """A shortest path, or with mode="bstar" a quick one."""
        return _path(_core.path(self._cache, self._view, options, start, goal), options, False)

    def distance(self, start: Node, goal: Node, **options: Unpack[Options]) -> Answer[float]:
        """The path's cost alone."""
        status, cost = _core.distance(self._cache, self._view, options, start, goal)
        return Answer(STATUSES[status], cost)

    def next_step(self, start: Node, goal: Node, **options: Unpack[Options]) -> Answer[Any]:
        """The node after the start, or the start itself on arrival."""
        status, node = _core.next_step(self._cache, self._view, options, start, goal)
        return Answer(STATUSES[status], node)

    def reachable(self, start: Node, goal: Node, **options: Unpack[Options]) -> Status:
        """The status alone, which is true if the goal can be reached."""
        return STATUSES[_core.reachable(self._cache, self._view, options, start, goal)]

    def nearest(self, start: Node, targets: Iterable[Node], **options: Unpack[Options]) -> Path:
        """The path to the cheapest target, the first of equals."""
        found = _core.nearest(self._cache, self._view, options, start, _nodes(targets))
        return _path(found, options, True)

    def distances(self, start: Node, targets: Iterable[Node],
                  **options: Unpack[Options]) -> Answer[tuple[float | None, ...]]:
        """The cost to each target, or None where it is blocked, unreachable or over max_cost."""
        status, costs = _core.distances(self._cache, self._view, options, start,
                                        _nodes(targets))
        return Answer(STATUSES[status], costs)

    def flood(self, source: Node, **options: Unpack[Options]) -> Answer[dict[Any, Reached]]:
        """Every node within max_cost, cheapest first. With toward_source=True, a flow field."""
        status, found = _core.flood(self._cache, self._view, options, source)
        if found is None:
            return Answer(STATUSES[status], None)
        return Answer(STATUSES[status], {node: Reached(step, cost) for node, step, cost in found})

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
            cut, stamp = _core.check_path(self._cache, self._view, options,
                                          path._packed[start * _NODE_BYTES:],
                                          stamp if start >= checked_from else path._found_stamp)
            if cut is None:
                path._checked = start, stamp
        else:
            cut, _ = _core.check_path(self._cache, self._view, options,
                                      _nodes(path)[start:], 0)
        return None if cut is None else start + cut

    def line_of_sight(self, start: Node, goal: Node, **options: Unpack[Options]) -> bool:
        """Whether every cell that the line between the two cells' centres touches is open."""
        return _core.line_of_sight(self._cache, self._view, options, start, goal) == 0

    def node(self, node: Node) -> NodeState:
        """Reads a node back."""
        return NodeState(**_core.node(self._cache, self._view, {}, node))

    def arcs(self, node: Node) -> dict[Any, float]:
        """The weight of each arc that leaves a graph's node, or of a cell's links, by its end."""
        return dict(_core.arcs(self._cache, self._view, {}, node))
