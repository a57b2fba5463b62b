"""Turns an adapter's table of calls into C.

usage: generate.py NAME TABLE OUTPUT

Writes OUTPUT.h and OUTPUT.c. NAME is the adapter's, and begins the names of the lists in them.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import descriptions
from table import Table, TableError, read_into


def write(path: Path, source: Path, lines: Iterable[str]) -> None:
    path.write_text("\n".join([f"/* Generated from {source}. */", *lines, ""]))


def main(name: str, source: Path, output: Path) -> None:
    table = Table()
    read_into(table, source)
    write(output.with_suffix(".h"), source, ["#pragma once\n", *descriptions.header(table, name)])
    write(
        output.with_suffix(".c"),
        source,
        [f'#include "{output.name}.h"\n', *descriptions.source(table, name)],
    )


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except TableError as error:
        sys.exit(str(error))
