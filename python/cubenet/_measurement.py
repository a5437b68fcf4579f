"""One exchange or collective: its measures at once, and its schedule when that is asked for."""

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from . import _native
from ._errors import RunError
from ._results import Columns, Results

# The same work must give these again when it is traced.
REPEATED = ("collisions", "clocks", "hops", "steps", "seconds")


class Measurement:
    """A row of results, whose columns are its attributes: `collisions`, `clocks`, `seconds` and so on.

    The first use of `schedule`, `proof` or `verdict` runs the point again, with a trace.
    """

    def __init__(
        self, row: dict[str, Any], network: _native.Network, trace: Callable[[], Results]
    ) -> None:
        self.row = row
        """Every column, the settings included."""
        self._network = network
        self._trace = trace

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("row", ()):
            return self.row[name]
        raise AttributeError(f"there is no column `{name}`; `row` has them all")

    def __getitem__(self, name: str) -> Any:
        return self.row[name]

    @cached_property
    def _traced(self) -> Results:
        traced = self._trace()
        if any(self.row.get(name) != traced.results.get(name, [None])[0] for name in REPEATED):
            raise RunError(
                "a function gave other answers when the point was run again for its trace"
            )
        return traced

    def _file(self, column: str) -> str | None:
        name: str | None = self._traced.results.get(column, [None])[0]
        return name

    @property
    def trace_file(self) -> Path:
        """The trace, for `cubenet verify` and `cubenet convert`. It lasts as long as this object."""
        return self._traced.folder / str(self._file("trace_file"))

    @cached_property
    def schedule(self) -> Columns:
        """The columns of the trace: every message, or every transfer of a collective."""
        return _native.read_table(self._traced.folder, str(self._file("trace_file")))

    @cached_property
    def proof(self) -> Columns | None:
        """The weights on links that prove `clocks_proved`, under `optimized` or with `prove=True`."""
        name = self._file("certificate_file")
        return None if name is None else _native.read_table(self._traced.folder, name)

    @cached_property
    def verdict(self) -> dict[str, Any]:
        """What `cubenet verify --json` says of the schedule and of its proof. `ok` sums it up."""
        arguments: list[str | Path] = ["verify", "network", self.trace_file, "--json"]
        if model := self.row.get("collision_model"):
            arguments += ["--collision-model", model]
        if name := self._file("certificate_file"):
            arguments += ["--certificate", self._traced.folder / name]
        verdict: dict[str, Any] = json.loads(_native.command(self._network, arguments))
        return verdict

    def __repr__(self) -> str:
        shown = [f"{name}={self.row[name]}" for name in REPEATED if self.row.get(name) is not None]
        return f"<cubenet.Measurement {', '.join(shown)}>"
