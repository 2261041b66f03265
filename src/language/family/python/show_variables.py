"""Runs a script, and after an uncaught exception reports the variables on its lines.

Arguments: the script and its own. Each of the innermost frames is one line of JSON on standard
error, which `language/variables.rs` reads. Looking at a value runs none of the program's code.
"""

from __future__ import annotations

import sys

# The working folder may hold files that are named like the modules below.
sys.path[:] = [folder for folder in sys.path if folder]

import ast
import json
import linecache
import os
import threading
from collections import Counter, defaultdict, deque
from types import FrameType, ModuleType, TracebackType
from typing import Any

MARK = "gradekit-variables "
MOST_FRAMES = 8
MOST_VARIABLES = 6
MOST_ITEMS = 8
LONGEST_VALUE = 40
LONGEST_LINE = 200
SCALARS = (int, float, bool, type(None))
TEXTS = (str, bytes)
SEQUENCES = (list, tuple, deque)
MAPPINGS = (dict, defaultdict, Counter)
SIZED = (*TEXTS, *SEQUENCES, *MAPPINGS, set, frozenset, range, bytearray)
LIBRARIES = (os.path.dirname(os.__file__) + os.sep, "<")


def evaluate(node: ast.AST, frame: FrameType) -> Any:
    """The value of a name, or of a field or an item of one. Raises where it is not plain."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        if node.id in frame.f_locals or node.id not in frame.f_code.co_names:
            return frame.f_locals[node.id]
        return frame.f_globals[node.id]
    if isinstance(node, ast.Attribute):
        owner = evaluate(node.value, frame)
        if type(owner) is not ModuleType:
            return object.__getattribute__(owner, "__dict__")[node.attr]
    if isinstance(node, ast.Subscript):
        whole, key = evaluate(node.value, frame), evaluate(node.slice, frame)
        if type(key) is int and type(whole) in SEQUENCES:
            return whole[key]
        if type(key) in (int, str) and type(whole) in MAPPINGS and key in whole:
            return whole[key]
    raise LookupError


def is_short(value: Any) -> bool:
    if type(value) is int:
        return bool(abs(value) < 10**LONGEST_VALUE)
    return type(value) in SCALARS or (type(value) in TEXTS and len(value) <= LONGEST_VALUE)


def short_repr(value: Any) -> str | None:
    items = [value]
    if type(value) in (list, tuple, set) and len(value) <= MOST_ITEMS:
        items = list(value)
    elif type(value) is dict and len(value) <= MOST_ITEMS:
        items = [*value, *value.values()]
    if all(map(is_short, items)) and len(repr(value)) <= LONGEST_VALUE:
        return repr(value)
    return None


def read_on(line: int, frame: FrameType) -> list[ast.expr]:
    """The names, fields and rows that this line reads, from left to right."""
    tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    read: list[ast.expr] = []
    inner_names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.comprehension) and node.target.lineno == line:
            inner_names |= {it.id for it in ast.walk(node.target) if isinstance(it, ast.Name)}
        if getattr(node, "lineno", None) != line:
            continue
        if isinstance(node, ast.Lambda):
            inner_names |= {it.arg for it in node.args.args}
        elif isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
            read.append(node)
        elif isinstance(node, ast.AugAssign):
            read.append(node.target)
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Subscript):
            read.append(node.value)
    # Outside a comprehension or a lambda, its variable's name means another.
    inner_names -= set(frame.f_locals) if is_inner(frame) else set()
    read = [
        node
        for node in read
        if not any(getattr(it, "id", None) in inner_names for it in ast.walk(node))
    ]
    return sorted(read, key=lambda node: (node.col_offset, node.end_col_offset or 0))


def is_inner(frame: FrameType) -> bool:
    return frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"


def variables_on(line: int, frame: FrameType) -> list[dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for node in read_on(line, frame):
        try:
            value = evaluate(node, frame)
        except (LookupError, AttributeError):
            continue
        name = ast.unparse(node)
        if not callable(value) and type(value) is not ModuleType and name != "self":
            found[name] = {
                "name": name,
                "type_name": type(value).__name__,
                "length": len(value) if type(value) in SIZED else None,
                "value": short_repr(value),
            }
    return list(found.values())[:MOST_VARIABLES]


def report(trace: TracebackType | None) -> None:
    steps = []
    while trace:
        if not trace.tb_frame.f_code.co_filename.startswith(LIBRARIES):
            steps.append(trace)
        trace = trace.tb_next
    sys.stderr.flush()
    for step in steps[-MOST_FRAMES:]:
        line, frame = step.tb_lineno, step.tb_frame
        code = linecache.getline(frame.f_code.co_filename, line).strip()[:LONGEST_LINE]
        entry = {"line": line, "code": code, "variables": variables_on(line, frame)}
        os.write(2, f"\n{MARK}{json.dumps(entry)}\n".encode())


def on_exception(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    sys.__excepthook__(kind, error, trace)
    report(trace)


def main() -> None:
    usual_thread_hook = threading.excepthook

    def on_thread_exception(arguments: threading.ExceptHookArgs) -> None:
        usual_thread_hook(arguments)
        report(arguments.exc_traceback)

    sys.excepthook = on_exception
    threading.excepthook = on_thread_exception
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    sys.path.insert(0, os.path.dirname(path))
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    module = ModuleType("__main__")
    module.__file__ = path
    sys.modules["__main__"] = module
    exec(code, vars(module))  # noqa: S102


main()
