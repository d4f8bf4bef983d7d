"""Errors and warnings."""


class InputError(ValueError):
    """Input that is bad or past a limit. Its text names the place, the value and the remedy."""

    kind: str
    """One of invalid, no_target, limit, unverified, io and usage."""
    file: str | None
    line: int | None

    def __init__(
        self, message: str, kind: str = "invalid", file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.kind, self.file, self.line = kind, file, line


class InputWarning(UserWarning):
    """Something was changed, guessed or left out, or a figure may mislead."""


class InputNote(InputWarning):
    """How the input was understood, with nothing changed or lost."""
