"""What cubenet raises and warns of. Each has the message that the command line would print."""


class Error(Exception):
    """The base of cubenet's exceptions."""


class InputError(Error, ValueError):
    """A file, a key or an argument is wrong, or is past a limit."""


class RefusedError(Error):
    """The question is valid and the answer is no, as when there is no free group or no path."""


class RunError(Error, RuntimeError):
    """A plugin gave a wrong answer, or the machine went wrong."""


class Note(UserWarning):
    """A caveat on a result, such as a point that was skipped."""
