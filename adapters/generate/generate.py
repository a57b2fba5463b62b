"""Turns an adapter's table of calls into C.

usage: generate.py NAME TABLE OUTPUT

Writes OUTPUT.h and OUTPUT.c. NAME is the adapter's, and begins the names of the lists in them.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import descriptions
import wrappers
from table import Table, TableError, read_into


def write(path: Path, source: Path, lines: Iterable[str]) -> None:
    path.write_text("\n".join([f"/* Generated from {source}. */", *lines, ""]))


def header_text(table: Table, name: str) -> Iterator[str]:
    yield "#pragma once\n"
    yield from descriptions.header(table, name)
    yield from wrappers.header(table, name)


def source_text(table: Table, name: str, header: str) -> Iterator[str]:
    yield f'#include "{header}"\n'
    if table.wrapper_sets:
        yield '#include "explain/wrapper.h"'
    yield from (f"#include {file}" for file in dict.fromkeys(table.includes))
    for function in table.functions:
        yield f"\n/* ---- {function.name} ---- */\n"
        if function.wrappers:
            yield from wrappers.before_description(function)
        yield from descriptions.description(function)
        if function.wrappers:
            yield from wrappers.after_description(table, function)
    yield from descriptions.lists(table, name)
    yield from wrappers.lists(table, name)


def main(name: str, source: Path, output: Path) -> None:
    table = Table()
    read_into(table, source)
    write(output.with_suffix(".h"), source, header_text(table, name))
    write(output.with_suffix(".c"), source, source_text(table, name, f"{output.name}.h"))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except TableError as error:
        sys.exit(str(error))
