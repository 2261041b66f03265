"""Checks the syntax of a script, and of the modules that it is sure to import.

Arguments: the script, the file that the program starts in, and the modules that may be checked.

A module that is never imported must cost no marks. So only plain imports at the top of a file are
followed, and only until a statement that could end the program or change where modules are found.
"""

from __future__ import annotations

import ast
import sys
from importlib.util import find_spec
from pathlib import Path

SCRIPT = Path(sys.argv[1])
ROOT = Path(sys.argv[2]).parent
unchecked = {Path(name) for name in sys.argv[3:]} - {SCRIPT}


def files_along(folder: Path, dotted_name: str) -> list[Path]:
    """The files that importing this name runs, in order."""
    files = []
    for part in dotted_name.split("."):
        folder = folder / part
        package, module = folder / "__init__.py", folder.with_suffix(".py")
        if package.is_file():
            files.append(package)
        elif module.is_file():
            return [*files, module]
    return files


def is_installed(dotted_name: str) -> bool:
    """Such a module may be loaded already, and then a file of its name is never read."""
    name = dotted_name.partition(".")[0]
    return name in sys.modules or find_spec(name) is not None


def imported_by(statement: ast.Import | ast.ImportFrom, user: Path) -> list[Path]:
    if isinstance(statement, ast.Import):
        names = [it.name for it in statement.names if not is_installed(it.name)]
        return [file for name in names for file in files_along(ROOT, name)]
    module = statement.module
    if not module or statement.level > 1 or (statement.level == 0 and is_installed(module)):
        return []
    folder = user.parent if statement.level else ROOT
    files = files_along(folder, module)
    # A package with code of its own may define the name, in place of the module so called.
    if all(file.name == "__init__.py" and file.stat().st_size == 0 for file in files):
        for alias in statement.names:
            files += files_along(folder, f"{module}.{alias.name}")
    return files


def only_defines(statement: ast.stmt, file: Path) -> bool:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return True
    if isinstance(statement, ast.If):
        is_start_guard = ast.dump(statement.test) == ast.dump(
            ast.parse("__name__ == '__main__'", mode="eval").body
        )
        return is_start_guard and file != SCRIPT and not statement.orelse
    if not isinstance(statement, (ast.Assign, ast.AnnAssign, ast.Expr)):
        return False
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") != "setrecursionlimit":
            return False
        if isinstance(node, ast.Attribute) and node.attr in ("path", "modules"):
            return False
    return True


def check(file: Path) -> bool:
    """Raises the first syntax error. Returns whether the program is sure to go on after `file`."""
    source = file.read_bytes()
    compile(source, str(file), "exec", dont_inherit=True)
    try:
        statements = ast.parse(source).body
    except (RecursionError, MemoryError):
        return False
    for statement in statements:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            for module in imported_by(statement, file):
                if module in unchecked:
                    unchecked.remove(module)
                    if not check(module):
                        return False
        elif not only_defines(statement, file):
            return False
    return True


sys.tracebacklimit = 0
try:
    check(SCRIPT)
except (RecursionError, OSError):
    # Following the imports failed, which says nothing against the script.
    compile(SCRIPT.read_bytes(), str(SCRIPT), "exec", dont_inherit=True)
