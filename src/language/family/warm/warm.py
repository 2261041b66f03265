"""Runs the script that its first argument names on one input after another, each in a fork.

src/language/family/warm/mod.rs describes what it reads and writes.
"""

from __future__ import annotations

import atexit
import os
import sys
from types import ModuleType

# Importing one of these takes longer than most runs, so it is done before the fork.
COMMON_MODULES = {
    "array", "bisect", "collections", "copy", "dataclasses", "decimal", "fractions", "functools",
    "heapq", "itertools", "math", "operator", "queue", "random", "re", "string", "threading",
    "typing",
}  # fmt: skip


def attach_nameless_file(descriptor: int) -> None:
    """Makes a standard stream a file, as it is in an ordinary run."""
    name = "gradekit_stream"
    file = os.open(name, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o644)
    os.unlink(name)
    os.dup2(file, descriptor)
    os.close(file)


def refill(descriptor: int, content: bytes) -> None:
    os.ftruncate(descriptor, 0)
    os.pwrite(descriptor, content, 0)
    os.lseek(descriptor, 0, os.SEEK_SET)


def finish_as_python_does() -> None:
    """Does what matters of the interpreter's own ending, which takes longer than most runs."""
    threading = sys.modules.get("threading")
    if threading is not None:
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()


def run_script() -> bool:
    """Whether it ended with the code 0."""
    sys.modules["__main__"] = script
    try:
        exec(code, vars(script))  # noqa: S102
    except SystemExit as ending:
        if ending.code not in (None, 0):
            return False
    finish_as_python_does()
    return True


def run_in_fork() -> bool:
    child = os.fork()
    if child != 0:
        return os.waitpid(child, 0)[1] == 0
    has_ended_well = False
    try:
        os.close(requests.fileno())
        os.close(replies.fileno())
        has_ended_well = run_script()
    finally:
        os._exit(0 if has_ended_well else 1)


def reply(output: bytes | None) -> None:
    replies.write(b"-\n" if output is None else b"%d\n%s" % (len(output), output))
    replies.flush()


del sys.argv[0]
with open(sys.argv[0], "rb") as source:
    code = compile(source.read(), sys.argv[0], "exec", dont_inherit=True)
script = ModuleType("__main__")
script.__file__ = sys.argv[0]
vars(script)["__builtins__"] = sys.modules["builtins"]
sys.path[0] = os.path.dirname(sys.argv[0])
for module in COMMON_MODULES.intersection(code.co_names):
    __import__(module)

requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
attach_nameless_file(0)
attach_nameless_file(1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
own_files = os.listdir()

reply(b"")
for length in requests:
    refill(0, requests.read(int(length)))
    refill(1, b"")
    is_clean = run_in_fork()
    if os.listdir() != own_files:
        break
    reply(os.pread(1, os.fstat(1).st_size, 0) if is_clean else None)
