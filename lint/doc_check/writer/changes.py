"""What a command means to write, and the bytes that it planned on."""

from collections.abc import Mapping
from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.repo.tree import Repo


class FileUpdate(NamedTuple):
    """None stands for no file."""

    before: bytes | None
    after: bytes | None


class ChangedMeanwhileError(DocCheckError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while the command ran, so nothing was written; run it again")
        self.path = path


def planned_bytes(repo: Repo, path: str) -> bytes | None:
    """The file as the snapshot `repo` has seen it all along."""
    return repo.read_if_present(path)


def updates_of(repo: Repo, changes: Mapping[str, bytes | None]) -> dict[str, FileUpdate]:
    return {path: FileUpdate(planned_bytes(repo, path), data) for path, data in changes.items()}
