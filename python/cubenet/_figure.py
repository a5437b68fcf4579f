"""A figure that has been drawn."""

from os import PathLike
from pathlib import Path

from ._errors import InputError

FORMATS = (".svg", ".pdf", ".png")


class Figure:
    """A figure as the command line draws it. A notebook shows it, and `save` writes it."""

    def __init__(self, name: str, files: dict[str, bytes]) -> None:
        self.name = name
        self._files = {end: files[f"plots/{name}{end}"] for end in FORMATS}

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it as SVG, PDF or PNG, as the path's extension says."""
        content = self._files.get(Path(path).suffix.lower())
        if content is None:
            raise InputError(f"{path} must end in one of {', '.join(FORMATS)}")
        Path(path).expanduser().write_bytes(content)

    def _repr_svg_(self) -> str:
        return self._files[".svg"].decode()

    def __repr__(self) -> str:
        return f"<cubenet.Figure {self.name}>"
