"""Running an experiment, and reading its tables and figures."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any

from . import _native
from ._errors import InputError
from ._figure import Figure
from ._matrices import matrices_as_files
from ._progress import Progress, shown, warn

Columns = dict[str, list[Any]]


class Results:
    """The tables of a run. Each is a dict of columns, which `pandas.DataFrame` takes as it is.

    A column holds ints, floats, bools or strs, and None where a value is unknown.
    """

    def __init__(self, native: _native.Results, folder: Path | None) -> None:
        self._native = native
        self.folder = folder
        """Where its files are, or None if the run was given no folder and all is in memory."""
        self._stamp = self._written()
        self.results: Columns = native.table("results")
        """A row for each point and replication."""
        self.summary: Columns = native.table("summary")
        """A row for each point, with the means and their 95% intervals."""
        self.notes: list[str] = []
        """The caveats of the run, which were also given as warnings."""
        self.points_reused = 0
        """The points that an earlier run had finished."""

    def _written(self) -> int | None:
        return (self.folder / "results.csv").stat().st_mtime_ns if self.folder else None

    def _check_unchanged(self) -> None:
        if self._written() != self._stamp:
            raise InputError(f"a later run has written to {self.folder}: open it again")

    @cached_property
    def details(self) -> dict[str, Columns]:
        """The further tables of the kind of experiment, by name."""
        self._check_unchanged()
        names = [name for name in self._native.table_names() if name not in ("results", "summary")]
        return {name: self._native.table(name) for name in names}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The figures that the experiment asks for, or else the default ones, by name."""
        return self._draw(None)

    def plot(self, **keys: Any) -> Figure:
        """Draws one figure, from the keys of a [[plot]] table."""
        figures = list(self._draw(keys).values())
        if len(figures) != 1:
            raise InputError(f"these keys give {len(figures)} figures: change the filter")
        return figures[0]

    def _draw(self, keys: dict[str, Any] | None) -> dict[str, Figure]:
        self._check_unchanged()
        names, files, notes = self._native.draw(keys)
        warn(notes)
        return {name: Figure(name, files) for name in names}

    def __repr__(self) -> str:
        points = len(self.summary["point"])
        return f"<cubenet.Results of {points} points in {self.folder or 'memory'}>"


def run(
    experiment: str | PathLike[str] | Mapping[str, Any],
    out: str | PathLike[str] | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    fresh: bool = False,
    threads: int | None = None,
    progress: bool | Progress = True,
) -> Results:
    """Runs an experiment: the path of a TOML file, or a dict with the same keys.

    A `topology` may be a `Network`, and a `router`, `allocator`, `grouping` or `schedule` may be a
    function. `set` overrides keys, as `--set` does. With the folder `out`, the results are kept as
    on the command line, and a later run goes on from them, unless it is `fresh` or has a function.
    `progress` may be a function that hears the share that is done.
    """
    folder = None if out is None else Path(out).expanduser().absolute()
    given: object = dict(experiment) if isinstance(experiment, Mapping) else experiment
    if isinstance(given, str | PathLike):
        given = expanduser(given)
    with shown(progress) as show, matrices_as_files(given) as given:
        native, notes, reused = _native.run(
            given, folder, dict(set or {}), fresh=fresh, threads=threads, progress=show
        )
    warn(notes)
    results = Results(native, folder)
    results.notes, results.points_reused = notes, reused
    return results


def open(folder: str | PathLike[str]) -> Results:
    """Reads a result folder, whether Python or the command line wrote it."""
    path = Path(folder).expanduser().absolute()
    return Results(_native.Results.open(path), path)
