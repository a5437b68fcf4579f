"""Exact simulation of hypercube, hierarchical hypercube and dual-cube networks.

`run` runs an experiment, and `open` reads the folder of an earlier one. A `Network` answers single
questions about routes, groups and exchanges.

>>> import cubenet
>>> cubenet.Network("hhc:m=2").exchange(range(16)).collisions
32
"""

import sysconfig
from pathlib import Path

from . import _native
from ._errors import Error, InputError, Note, RefusedError, RunError
from ._figure import Figure
from ._measurement import Measurement
from ._network import DisjointPaths, Machine, Network
from ._results import Results, open, run

__all__ = [
    "DisjointPaths",
    "Error",
    "Figure",
    "InputError",
    "Machine",
    "Measurement",
    "Network",
    "Note",
    "RefusedError",
    "Results",
    "RunError",
    "open",
    "run",
]
__version__: str = _native.VERSION

# Finished rows belong to the code that computed them, which is the extension and not the interpreter.
_native.hosted(_native.__file__, Path(sysconfig.get_path("scripts"), "cubenet"))
