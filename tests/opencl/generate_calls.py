"""Writes the parts of the tests that have a function for each row of OpenCL's dispatch table.

usage: generate_calls.py faults|callers TABLE, with adapters/generate on PYTHONPATH
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from table import Function, Table, read_into
from wrappers import names, returning, returns_status, signature, status_parameter


def failure(function: Function) -> str:
    if status_parameter(function):
        return "return fail_through(errcode_ret);"
    if function.result == "void":
        return "return;"
    return "return armed_code;" if returns_status(function) else "return NULL;"


def faults(functions: list[Function]) -> Iterator[str]:
    """For fault_layer.c."""
    for each in functions:
        yield f"static {signature(each, f'fault_{each.name}')}\n{{"
        yield f'    if (strikes("{each.name}"))\n        {failure(each)}'
        yield "    " + returning(each, f"next.{each.name}({', '.join(names(each))})") + "\n}\n"
    yield "static cl_icd_dispatch faults = {"
    yield from (f"    .{each.name} = fault_{each.name}," for each in functions)
    yield "};"


def callers(functions: list[Function]) -> Iterator[str]:
    """For nonsense.c."""
    for each in functions:
        values = (f"({p.type})values[{i}]" for i, p in enumerate(each.parameters))
        yield f"static void call_{each.name}(const uintptr_t *values)\n{{"
        yield f'    {signature(each, "(*function)")} = dlsym(RTLD_DEFAULT, "{each.name}");\n'
        yield f"    function({', '.join(values)});\n}}\n"
    yield "static const struct caller callers[] = {"
    for each in functions:
        yield f'    {{"{each.name}", call_{each.name}, {len(each.parameters)}, {{'
        for parameter in each.parameters:
            kind = f".role = ROLE_{parameter.role.upper()}, .detail = {parameter.detail}"
            yield f"        {{{kind}, .required = {int(parameter.required)}}},"
        yield "    }},"
    yield "};"


if __name__ == "__main__":
    table = Table()
    read_into(table, Path(sys.argv[2]))
    write = {"faults": faults, "callers": callers}[sys.argv[1]]
    print(*write([each for each in table.functions if each.wrappers == "core"]), sep="\n")
