"""Every speed and memory target, in one table. Name modules of this folder to run those instead."""

import sys
from importlib import import_module

from benchmarks.harness import report

_SPEED = ("converting", "reading", "scaling", "scoring")

if __name__ == "__main__":
    report(result for name in sys.argv[1:] or _SPEED for result in import_module(f"benchmarks.{name}").results())
