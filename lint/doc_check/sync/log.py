"""The record of what sync kept and refused: one JSON object a line."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from doc_check.code.passages import Passage
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.repo.tree import Repo
from doc_check.sync.guardrails import Rewrite

VERSION = 1
Event = Literal["fixed", "kept", "refused", "left"]
NO_TEXT = Rewrite(0, "", "", [])


class Log:
    def __init__(self, repo: Repo, path: str, commit: str) -> None:
        """Refuses a bad place at once, before anything is edited. The repository chooses it, so it is not trusted."""
        inside = paths.join("", path)
        real = repo.real(inside) if inside else None
        if not real or ".git" in real.lower().split("/"):
            raise DocCheckError(f"cannot log to {path}: it is outside the project's files")
        self.path = path
        self._file = Path(repo.location.root, real)
        self._commit = commit
        self._lines: list[str] = []
        if self._file.is_file():
            self._check_existing()
        elif repo.disk.mode(real):
            raise DocCheckError(f"cannot log to {path}: it is not a regular file")

    def add(self, event: Event, document: str, rewrite: Rewrite, reason: str = "") -> None:
        touches = [touch for passage in rewrite.passages for touch in passage.touches]
        # Of a passage's claims, the one that the edit took out is what it was about.
        likeliest = max(
            touches,
            key=lambda t: (t.claim in rewrite.before, t.claim not in rewrite.after, t.cause.false),
            default=None,
        )
        record = {
            "version": VERSION,
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "since": self._commit or None,
            "event": event,
            "document": document or None,
            "line": rewrite.line or None,
            "claim": likeliest and likeliest.claim,
            "hunk": likeliest and likeliest.cause.hunk._asdict(),
            "before": rewrite.before,
            "after": rewrite.after,
            "reason": reason or (likeliest and likeliest.cause.reason),
        }
        self._lines.append(json.dumps(record, ensure_ascii=False) + "\n")

    def add_unchanged(self, event: Event, passage: Passage, reason: str = "") -> None:
        self.add(event, passage.document.path, Rewrite(passage.lines[0], passage.text, passage.text, [passage]), reason)

    def write(self) -> None:
        if not self._lines:
            return
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a+b") as file:
                file.seek(max(0, file.tell() - 1))
                is_cut_short = file.read(1) not in (b"", b"\n")
                file.write("".join(["\n" * is_cut_short, *self._lines]).encode("utf-8", "backslashreplace"))
        except OSError as error:
            raise DocCheckError(f"cannot log to {self.path}: {error.strerror}") from None
        self._lines.clear()

    def _check_existing(self) -> None:
        """Appending to any other file, which the configuration may name, would damage it."""
        try:
            with self._file.open("rb") as file:
                first = file.readline()
            version = json.loads(first)["version"] if first.strip() else VERSION
            is_newer = version > VERSION
        except (ValueError, KeyError, TypeError, RecursionError):
            raise DocCheckError(f"cannot log to {self.path}: it exists, and is not a sync log") from None
        if is_newer:
            raise DocCheckError(f"cannot log to {self.path}: log version {version} needs a newer doc-check")
