#!/usr/bin/env python3
"""Holds the library's layout: a folder includes only those before it, no files include each other
in a circle, and the programs and bindings use only the public headers. A header and its source
count as one file."""
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = Path("libpathshm")
FOLDERS = "base map matrix segment cache query repair check saved build formats".split()
OUTSIDERS = ("admin", "workers", "bench", "libpathshm/bindings")


def includes(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each file under the folder, with each private header of the library that it includes."""
    for file in sorted([*folder.rglob("*.[ch]"), *folder.rglob("*.cpp")]):
        for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE):
            if Path(name).parts[0] in FOLDERS and (LIBRARY / name).exists():
                yield file, Path(name)


def faults() -> Iterator[str]:
    needs: dict[Path, set[Path]] = {}
    for rank, folder in enumerate(FOLDERS):
        for file, header in includes(LIBRARY / folder):
            if FOLDERS.index(header.parts[0]) > rank:
                yield f"{file} includes {header}, which is in a later folder"
            unit, other = file.relative_to(LIBRARY).with_suffix(""), header.with_suffix("")
            needs.setdefault(unit, set()).update({other} - {unit})
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as circle:
        yield "these include each other in a circle: " + " < ".join(map(str, circle.args[1]))
    for folder in OUTSIDERS:
        for file, header in includes(Path(folder)):
            yield f"{file} includes {header}, which is private"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
