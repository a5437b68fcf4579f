"""The matrices of a program, which Python may hold as arrays and the readers take as files."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._errors import InputError


def _text(matrix: Any) -> str:
    rows = matrix.toarray() if hasattr(matrix, "toarray") else matrix
    rows = rows.to_numpy() if hasattr(rows, "to_numpy") else rows
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    try:
        # A zero diagonal tells a matrix of three ranks from a list.
        lines = [
            [0.0 if i == j else float(it) for j, it in enumerate(row)] for i, row in enumerate(rows)
        ]
    except (TypeError, ValueError) as error:
        raise InputError(f"`matrix` is a path, or rows of numbers: {error}") from None
    if any(len(line) != len(lines) for line in lines):
        raise InputError(f"each row of `matrix` needs {len(lines)} numbers, as many as it has rows")
    return "".join(",".join(map(repr, line)) + "\n" for line in lines)


@contextmanager
def matrices_as_files(experiment: object) -> Iterator[object]:
    """The experiment with a file in place of each array. The files last as long as the context."""
    with ExitStack() as stack:

        def replaced(key: object, value: Any) -> Any:
            if key == "matrix" and not isinstance(value, str | PathLike | None):
                text, folder = _text(value), stack.enter_context(TemporaryDirectory())
                file = Path(folder, f"matrix-{sha256(text.encode()).hexdigest()[:8]}.csv")
                file.write_text(text, encoding="utf-8")
                return file
            if key in (None, "phase", "case") and isinstance(value, Mapping):
                return {name: replaced(name, inner) for name, inner in value.items()}
            if key in ("phase", "case") and isinstance(value, list | tuple):
                return [replaced(key, item) for item in value]
            return value

        yield replaced(None, experiment)
