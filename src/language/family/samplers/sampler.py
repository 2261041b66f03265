"""Runs the script that its first argument names, and samples its stack.

src/language/sampling.rs describes what it writes.
"""

from __future__ import annotations

import faulthandler
import os
import runpy
import signal
import sys
from types import FrameType

SECONDS = 1.0
SECONDS_APART = 0.01
DEEPEST = 64

out = os.open("gradekit_samples", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)


def sample_at_safepoint(_signal: int, frame: FrameType | None) -> None:
    lines = ["Safepoint\n"]
    while frame is not None and len(lines) <= DEEPEST:
        lines.append(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno}\n')
        frame = frame.f_back
    os.write(out, "".join(lines).encode())


if sys.implementation.name == "cpython":
    # A handler in Python would run only at the next call or turn of a loop, on another line.
    faulthandler.register(signal.SIGPROF, out, all_threads=False)
else:
    signal.signal(signal.SIGPROF, sample_at_safepoint)
signal.setitimer(signal.ITIMER_PROF, SECONDS_APART, SECONDS_APART)
# Nothing handles this timer's signal, so it ends the program even inside a built-in function.
signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)

del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
