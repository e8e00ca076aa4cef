"""Plays cases.txt through the Python binding."""
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import pathshm

name, saved = sys.argv[1:]
cache: Any = None
view: Any = None
state: Any = None
memory = pathshm.Memory()


def numbers(text: str) -> list[Any]:
    return [float(number) if "." in number else int(number) for number in text.split(",")]


def place(word: str) -> Any:
    kind, *points = word.split(":")
    if points:
        return pathshm.Selection(kind, *map(numbers, points))
    return numbers(word) if "," in word else word


def places(word: str) -> list[Any]:
    return [place(one) for one in word.split("/")]


def pairs(word: str) -> Iterator[tuple[Any, Any]]:
    return zip(places(word)[::2], places(word)[1::2])


def option(key: str, value: str) -> Any:
    if key == "memory":
        return memory
    if key in ("avoid", "profiles"):
        return places(value) if key == "avoid" else value.split("/")
    if re.fullmatch("[-0-9.,]+", value):
        return numbers(value) if "," in value else numbers(value)[0]
    return value


def text(value: object) -> str:
    if isinstance(value, pathshm.Path):
        steps = [[step, "link"] if i in value.links else step for i, step in enumerate(value)]
        target = [] if value.target is None else ["target", value.target]
        return text([value.status, value.cost, steps, target] if value else value.status)
    if isinstance(value, pathshm.Answer):
        return text([value.status, value.value] if value else value.status)
    if isinstance(value, (list, tuple)):
        return " ".join(map(text, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def build(make: Callable[..., pathshm.Cache], *source: Any, **options: Any) -> tuple[str, int]:
    global cache, view
    dropped: list[str] = []
    made = make(name, *source, replace=True, dropped=dropped.append, **options)
    if cache is None:
        cache, view = made, made.view()
    return "ok", len(dropped)


def follow(changes: list[pathshm.Change], after: pathshm.State) -> tuple[int, list[str]]:
    global state
    state = after
    return after.version, [change.kind for change in changes]


def play(verb: str, a: str = "", b: str = "", c: str = "", d: str = "", **o: Any) -> object:
    on = view if o.pop("view", False) else cache
    match verb:
        case "build":
            return build(pathshm.build, a, **o)
        case "mesh":
            flat, indices, link = numbers(a), iter(numbers(b)), numbers(d)
            return build(pathshm.build_mesh, zip(flat[::3], flat[1::3], flat[2::3]),
                         [[next(indices) for _ in range(size)] for size in numbers(c)],
                         off_mesh_links=[pathshm.OffMeshLink(link[:3], link[3:6], *link[6:])], **o)
        case "reload":
            cache.save(saved)
            return build(pathshm.build, saved)[0]
        case "info":
            info = cache.info()
            return info.width, info.height, info.nodes, info.moves, info.profiles
        case "profiles":
            return [(name, p.unit_size, p.costs[1], p.by_area)
                    for name, p in cache.profiles().items()]
        case "path" | "distance" | "next_step" | "reachable":
            return getattr(on, verb)(place(a), place(b), **o)
        case "sight":
            return on.line_of_sight(place(a), place(b), **o)
        case "nearest":
            return on.nearest(place(a), places(b), **o)
        case "distances":
            found = on.distances(place(a), places(b), **o)
            return found.status, [-1 if cost is None else cost for cost in found.value]
        case "flood":
            found = on.flood_many(places(a), **o)
            return found.status, len(found.value)
        case "random" if len(place(a)) == 2:
            return on.random_reachable(place(a), int(b), **o)
        case "random" | "locate":
            found = on.random_point(place(a), None, int(b)) if b else on.locate(place(a))
            return found.status, found.value.node
        case "raycast":
            found = on.raycast(place(a), place(b), **o)
            return found.status, found.value.fraction, found.value.at
        case "polygon":
            found = on.polygon(int(a))
            return len(found.vertices), found.one_way, found.user_id
        case "pair_distances" | "pair_next_steps" | "pair_paths":
            return getattr(on, verb)(pairs(a), **o)
        case "fence_would_cut":
            return on.would_cut([pathshm.ArcEdit("close", place(a), place(b))], places(c)).value
        case "would_cut":
            return on.would_cut([pathshm.Edit("block", place(a))], places(b), **o).value
        case "first_cut":
            return on.first_cut(places(a), **o)
        case "node":
            found = on.node(place(a), **o)
            return found.open, found.cost, found.covers
        case "arcs":
            return list(on.arcs(place(a)).items())
        case "fences":
            return on.fences(place(a))
        case "edit":
            return on.apply([pathshm.Edit(a, place(b), int(c or 0))], **o) or "ok"
        case "arc":
            return cache.apply([pathshm.ArcEdit(a, place(b), place(c), float(d), **o)])
        case "edits" | "changes":
            return follow(*(cache.edits() if verb == "edits" else cache.changes(state)))
        case "settle":
            cache.repair()
            cache.sync()
            return cache.check(), cache.stats().pending_edits
        case "named_views":
            return cache.named_views()
    {"avoid": lambda: view.avoid(places(a)), "clear_view": view.clear, "close": cache.close,
     "create_view": lambda: cache.create_named_view(a),
     "destroy_view": lambda: cache.destroy_named_view(a)}[verb]()
    return "ok"


for line in sys.stdin:
    words = [word for word in line.split() if "=" not in word]
    given = [word.split("=", 1) for word in line.split() if "=" in word]
    try:
        print(text(play(*words, **{key: option(key, value) for key, value in given})))
    except pathshm.Error as error:
        kind = "_".join(re.findall("[A-Z][a-z]+", type(error).__name__)[:-1]).lower()
        print("error", "closed" if "is closed" in str(error) else kind)
pathshm.destroy(name)
