"""The failures that users are told about."""


class DocCheckError(Exception):
    """The run cannot do its job. The message names the file and the cause, and the exit status is 2."""


class UnreadableError(DocCheckError):
    """One file cannot be read or parsed. The others can still be checked."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause
