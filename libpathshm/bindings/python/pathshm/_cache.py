"""Caches and views."""
from __future__ import annotations

import abc
import os
import time
from collections.abc import Iterable
from typing import Any, Generic, NoReturn, TypeVar

from . import _core
from ._errors import SyncTimeoutError
from ._queries import Queries, _nodes
from ._records import Change, Frame, Info, MeshInfo, Profile, Relay, State, Stats
from ._values import ArcEdit, Edit, Node, Where

Applied = TypeVar("Applied")

# Python sees a signal only between calls. This leaves the library its 2 s to miss a repairer.
_SYNC_SLICE = 2.25


class Edits(abc.ABC, Generic[Applied]):
    """Each call is one batch, applied whole or not at all."""

    @abc.abstractmethod
    def apply(self, edits: Iterable[Edit]) -> Applied:
        """Applies edits of any kinds, in order."""

    def block(self, *places: Where) -> Applied:
        return self.apply(Edit("block", place) for place in places)

    def unblock(self, *places: Where) -> Applied:
        return self.apply(Edit("unblock", place) for place in places)

    def set_cost(self, cost: int, *places: Where) -> Applied:
        """A cost is 1 to 255."""
        return self.apply(Edit("set_cost", place, cost) for place in places)

    def cover(self, *places: Where) -> Applied:
        """Blocks with a count, so that buildings may overlap."""
        return self.apply(Edit("cover", place) for place in places)

    def uncover(self, *places: Where) -> Applied:
        return self.apply(Edit("uncover", place) for place in places)


class Cache(Queries, Edits[int]):
    """An attached cache. Threads may share it, it works after a fork, and it pickles by name."""

    def __init__(self, name: str, write: bool = False, patience: float = 2.0) -> None:
        self._cache = _core.attach(name, write, patience)
        self._arguments = name, write, patience

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def __repr__(self) -> str:
        return f"pathshm.Cache({self.name!r}, write={self._arguments[1]})"

    def __enter__(self) -> Cache:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Detaches, and leaves the cache in shared memory. Calls under way still finish."""
        _core.close(self._cache)

    @property
    def name(self) -> str:
        return self._arguments[0]

    def info(self) -> Info:
        return Info(**_core.record(self._cache, "info"))

    def stats(self) -> Stats:
        return Stats(**_core.record(self._cache, "stats"))

    def frame(self) -> Frame:
        return Frame(**_core.record(self._cache, "frame"))

    def state(self) -> State:
        return State(**_core.record(self._cache, "state"))

    def mesh_info(self) -> MeshInfo:
        return MeshInfo(**_core.record(self._cache, "mesh_info"))

    def relay(self) -> Relay:
        return Relay(**_core.record(self._cache, "relay"))

    def profiles(self) -> dict[str, Profile]:
        return {name: Profile(*rest) for name, rest in _core.profiles(self._cache).items()}

    def named_views(self) -> list[str]:
        return _core.named_views(self._cache)

    def create_named_view(self, name: str) -> None:
        """Makes a view that every process sees. Queries and apply() take it as `named_view`."""
        _core.set_named_view(self._cache, name, True)

    def destroy_named_view(self, name: str) -> None:
        _core.set_named_view(self._cache, name, False)

    def view(self) -> View:
        """A new, empty set of private edits."""
        return View(self)

    def apply(self, edits: Iterable[Edit | ArcEdit], *, named_view: str | None = None,
              generation: int | None = None, version: int | None = None) -> int:
        """Applies edits of any kinds, in order, and returns a version for sync().

        On a map of another `generation` it raises GoneError, and at another `version`
        ConflictError.
        """
        return _core.apply(self._cache, tuple(edits), named_view, generation, version)

    def edits(self) -> tuple[list[Change], State]:
        """All that differs from the map as it was built, and the state that this makes."""
        changes, state = _core.changes(self._cache, None, None)
        return [Change(**change) for change in changes], State(**state)

    def changes(self, since: State) -> tuple[list[Change], State]:
        """The changes after a state, oldest first, and the state to ask with next time.

        After BehindError or GoneError, start again from edits().
        """
        changes, state = _core.changes(self._cache, since.generation, since.version)
        return [Change(**change) for change in changes], State(**state)

    def wait(self, since: State, timeout: float) -> bool:
        """Sleeps until there may be changes after a state (true), or for so many seconds."""
        return _core.wait(self._cache, since.generation, since.version, timeout)

    def sync(self, version: int | None = None, timeout: float = 60.0) -> None:
        """Waits until repair has reached the version, or every edit so far."""
        deadline = time.monotonic() + timeout
        version = self.stats().version if version is None else version
        while True:
            try:
                return _core.sync(self._cache, version,
                                  min(deadline - time.monotonic(), _SYNC_SLICE))
            except SyncTimeoutError:
                if not time.monotonic() < deadline:
                    raise SyncTimeoutError(
                        f'repair of "{self.name}" did not catch up in {timeout:g} s') from None

    def repair(self) -> None:
        """Brings the matrices up to date, and keeps the repairer's role until resign()."""
        _core.repair(self._cache)

    def repair_wait(self, timeout: float) -> bool:
        """Sleeps until there may be something to repair (true), or for so many seconds."""
        return _core.repair_wait(self._cache, timeout)

    def resign(self) -> None:
        """Gives up the repairer's role."""
        _core.repair_resign(self._cache)

    def check(self, fix: bool = False) -> int:
        """Raises DamagedError if a matrix differs from a rebuild. Returns how many it mended."""
        return _core.check(self._cache, bool(fix))

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes the map and its edits to a file that build() loads."""
        _core.save(self._cache, os.fsencode(file))


class View(Queries, Edits[None]):
    """Private edits over a cache, and the cache's queries as they are with those edits."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache._cache
        self._view = _core.view_create(self._cache)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a view is private to its process; send the cache and the edits instead")

    def apply(self, edits: Iterable[Edit]) -> None:
        _core.view_apply(self._cache, self._view, tuple(edits))

    def avoid(self, nodes: Iterable[Node]) -> None:
        """Sets the nodes that every query in this view avoids, such as a tick's units."""
        _core.view_avoid(self._cache, self._view, _nodes(nodes))

    def clear(self) -> None:
        """Forgets the edits and the nodes to avoid."""
        _core.view_clear(self._view)


def attach(name: str, *, write: bool = False, patience: float = 2.0) -> Cache:
    """Maps a cache. Edits and repair need `write`; an edit waits `patience` seconds for others."""
    return Cache(name, write, patience)
