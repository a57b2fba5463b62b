"""Finds circles of dependence in the product, for `make lint-folders` and `make file-circles`.

usage: circles.py folders|files OBJECT-FOLDER < COMMANDS

COMMANDS are those that build the product. The objects on one line are linked together, which
settles whose definition is meant where two libraries use one name.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOTS = (Path("src"), Path("adapters"))
# The public adapter.h has every adapter define these, so code that uses them needs no one adapter.
PUBLIC_SYMBOLS = {"ur_link", "urGetAdapterOps"}


class Use(NamedTuple):
    user: Path
    used: Path
    how: str


def uses_by_include() -> Iterator[Use]:
    for root in ROOTS:
        for file in sorted(root.rglob("*")):
            if file.suffix not in (".c", ".h", ".def", ".S", ".cl"):
                continue
            for name in re.findall(r'^\s*#\s*include\s*"(.+?)"', file.read_text(), re.MULTILINE):
                places = (folder / name for folder in (file.parent, *ROOTS))
                header = next((place for place in places if place.is_file()), None)
                if header:
                    yield Use(file, header.resolve().relative_to(Path.cwd()), "includes")


def symbols(file: Path, kind: str) -> set[str]:
    listing = subprocess.check_output(["nm", "--extern-only", kind, "--portability", file], text=True)
    return {line.split()[0] for line in listing.splitlines()} - PUBLIC_SYMBOLS


def uses_by_symbol(object_folder: Path, commands: list[str]) -> Iterator[Use]:
    def source(file: Path) -> Path:
        return file.relative_to(object_folder).with_suffix(".c")

    def is_product_object(file: Path) -> bool:
        return file.suffix == ".o" and any(file.is_relative_to(object_folder / r) for r in ROOTS)

    links = [set(filter(is_product_object, map(Path, line.split()))) for line in commands]
    objects = sorted({file for link in links for file in link})
    if not objects:
        sys.exit(f"circles.py: no command names an object under {object_folder}")
    definers: dict[str, set[Path]] = defaultdict(set)
    for file in objects:
        for name in symbols(file, "--defined-only"):
            definers[name].add(file)
    for file in objects:
        linked_with = {other for link in links if file in link for other in link}
        for name in sorted(symbols(file, "--undefined-only")):
            # A name that no linked object defines comes from an archive or another library.
            for definer in sorted(definers[name] & linked_with or definers[name]):
                yield Use(source(file), source(definer), f"uses {name} of")


def circles(edges: set[tuple[Path, Path]]) -> list[list[Path]]:
    """Returns each largest group whose members can all reach each other."""
    successors: dict[Path, set[Path]] = defaultdict(set)
    for start, end in edges:
        successors[start].add(end)

    def reachable(start: Path) -> set[Path]:
        found, waiting = {start}, [start]
        while waiting:
            new = successors.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found

    reach = {node: reachable(node) for edge in edges for node in edge}
    groups = {frozenset(other for other in reach[node] if node in reach[other]) for node in reach}
    return sorted(sorted(group) for group in groups if len(group) > 1)


def refuse_folder_circles(uses: list[Use]) -> int:
    between: dict[tuple[Path, Path], list[Use]] = defaultdict(list)
    for use in uses:
        between[use.user.parent, use.used.parent].append(use)
    found = circles(set(between))
    for folders in found:
        print("these folders need each other:", *folders)
        for (user, used), reasons in sorted(between.items()):
            if user != used and user in folders and used in folders:
                first = reasons[0]
                more = f" (and {len(reasons) - 1} more)" if len(reasons) > 1 else ""
                print(f"    {first.user} {first.how} {first.used}{more}")
    return 1 if found else 0


def list_file_circles(uses: list[Use]) -> int:
    found = circles({(use.user, use.used) for use in uses})
    for files in found:
        print(f"a circle of {len(files)} files:", *files, sep="\n    ")
    print(f"{sum(map(len, found))} files lie in circles of symbols")
    return 0


def main() -> int:
    if len(sys.argv) != 3 or sys.argv[1] not in ("folders", "files"):
        sys.exit(__doc__)
    uses = list(uses_by_symbol(Path(sys.argv[2]), sys.stdin.readlines()))
    if sys.argv[1] == "files":
        return list_file_circles(uses)
    return refuse_folder_circles([*uses_by_include(), *uses])


if __name__ == "__main__":
    sys.exit(main())
