"""Running an experiment, and reading its tables and figures."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _native
from ._errors import InputError, RunError
from ._figure import Figure
from ._progress import Progress, shown, warn

Columns = dict[str, list[Any]]


class Results:
    """The tables of a run. Each is a dict of columns, which `pandas.DataFrame` takes as it is.

    A column holds ints, floats, bools or strs, and None where a value is unknown.
    """

    def __init__(self, folder: Path, temporary: "TemporaryDirectory[str] | None" = None) -> None:
        self._temporary = temporary
        self._tables = _native.table_names(folder)
        self.folder = folder
        """Where its files are. If the run was given no folder, they last as long as this object."""
        self._stamp = self._written()
        self.results: Columns = _native.read_table(folder, "results")
        """A row for each point and replication."""
        self.summary: Columns = _native.read_table(folder, "summary")
        """A row for each point, with the means and their 95% intervals."""
        self.notes: list[str] = []
        """The caveats of the run, which were also given as warnings."""
        self.points_reused = 0
        """The points that an earlier run had finished."""

    def _written(self) -> int:
        return (self.folder / "results.csv").stat().st_mtime_ns

    def _check_unchanged(self) -> None:
        if self._written() != self._stamp:
            raise InputError(f"a later run has written to {self.folder}: open it again")

    @cached_property
    def details(self) -> dict[str, Columns]:
        """The further tables of the kind of experiment, by name."""
        self._check_unchanged()
        names = [name for name in self._tables if name not in ("results", "summary")]
        return {name: _native.read_table(self.folder, name) for name in names}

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
        with TemporaryDirectory() as out:
            names, notes, error = _native.draw([self.folder], out, keys)
            warn(notes)
            if error:
                raise InputError(error)
            return {name: Figure(Path(out), name) for name in names}

    def __repr__(self) -> str:
        return f"<cubenet.Results of {len(self.summary['point'])} points in {self.folder}>"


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
    temporary = None if out is not None else TemporaryDirectory(prefix="cubenet-")
    folder = Path(temporary.name if temporary else out or "").absolute()
    given = dict(experiment) if isinstance(experiment, Mapping) else experiment
    with shown(progress) as show:
        notes, error, reused = _native.run(
            given,
            folder,
            dict(set or {}),
            fresh=fresh,
            plots=temporary is None,
            threads=threads,
            progress=show,
        )
    if error:
        raise RunError(error)
    warn(notes)
    results = Results(folder, temporary)
    results.notes, results.points_reused = notes, reused
    return results


def open(folder: str | PathLike[str]) -> Results:
    """Reads a result folder, whether Python or the command line wrote it."""
    return Results(Path(folder).absolute())
