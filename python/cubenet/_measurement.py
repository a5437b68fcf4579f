"""One exchange or collective: its measures at once, and its schedule when that is asked for."""

import json
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import RunError
from ._progress import shown, warn
from ._results import Columns

if TYPE_CHECKING:
    from ._network import Network

# The same work must give these again when it is traced.
REPEATED = ("collisions", "clocks", "hops", "steps", "seconds")


def _first_row(results: _native.Results) -> dict[str, Any]:
    return {name: cells[0] for name, cells in results.table("results").items()}


class Measurement:
    """A row of results, whose columns are its attributes: `collisions`, `clocks`, `seconds` and so on.

    The first use of `schedule`, `proof` or `verdict` runs the point again, with a trace.
    """

    def __init__(self, network: "Network", keys: dict[str, Any]) -> None:
        self._network = network
        self._keys = keys
        self.row = _first_row(self._run())
        """Every column, the settings included."""
        warn([self.row["note"]] if self.row["note"] else [])

    def _run(self, **more: Any) -> _native.Results:
        with shown() as progress:
            return _native.measure(self._network._native, {**self._keys, **more}, progress)

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("row", ()):
            return self.row[name]
        raise AttributeError(f"there is no column `{name}`; `row` has them all")

    def __getitem__(self, name: str) -> Any:
        return self.row[name]

    @cached_property
    def _traced(self) -> tuple[_native.Results, dict[str, Any]]:
        results = self._run(trace=True)
        row = _first_row(results)
        if any(self.row.get(name) != row.get(name) for name in REPEATED):
            raise RunError(
                "a function gave other answers when the point was run again for its trace"
            )
        return results, row

    def save_trace(self, path: str | PathLike[str]) -> None:
        """Writes the trace for `cubenet verify` and `convert`, and the JSON file that goes beside it."""
        results, row = self._traced
        target, name = Path(path).expanduser(), Path(row["trace_file"])
        target.write_bytes(results.file(name.as_posix()) or b"")
        if setup := results.file(name.with_suffix(".json").as_posix()):
            target.with_suffix(".json").write_bytes(setup)

    @cached_property
    def schedule(self) -> Columns:
        """The columns of the trace: every message, or every transfer of a collective."""
        results, row = self._traced
        return results.table(row["trace_file"])

    @cached_property
    def proof(self) -> Columns | None:
        """The weights on links that prove `clocks_proved`, under `optimized` or with `prove=True`."""
        results, row = self._traced
        name = row.get("certificate_file")
        return None if name is None else results.table(name)

    @cached_property
    def verdict(self) -> dict[str, Any]:
        """What `cubenet verify --json` says of the schedule and of its proof. `ok` sums it up."""
        results, row = self._traced
        text = results.verdict(
            self._network._native,
            row["trace_file"],
            row.get("certificate_file"),
            row.get("collision_model"),
        )
        verdict: dict[str, Any] = json.loads(text)
        return verdict

    def __repr__(self) -> str:
        shown = [f"{name}={self.row[name]}" for name in REPEATED if self.row.get(name) is not None]
        return f"<cubenet.Measurement {', '.join(shown)}>"
