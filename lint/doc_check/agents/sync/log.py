"""The record of what agents found, and of the edits that were kept and refused: one JSON object a line."""

import json
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from doc_check.agents.privacy import Privacy
from doc_check.agents.sync.edits import DocumentEdit, Rewrite
from doc_check.agents.sync.passages import Passage
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.edit.writer.files import PRIVATE, Access, access_like
from doc_check.project.project import Project

VERSION = 1
EDIT_EVENTS = ("fixed", "kept", "refused")
AUDIT_EVENTS = ("found", "dropped", "failed")
LOCAL_LOG = "log.jsonl"  # in the state folder
NO_TEXT = Rewrite(0, "", "", [])


def read_log(file: Path) -> tuple[list[tuple[datetime, dict[str, Any]]], int]:
    """The records with their times, and how many lines hold none, as a kill or a merge can leave."""
    if not file.is_file():
        return [], 0
    records, damaged = [], 0
    for line in file.read_bytes().split(b"\n"):
        try:
            record = json.loads(line)
            if record["version"] > VERSION:
                raise DocCheckError(f"{file}: log version {record['version']} needs a newer doc-check")
            records.append((datetime.fromisoformat(record["time"]).astimezone(UTC), record))
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            if line.strip():
                damaged += 1
    return records, damaged


def project_log(project: Project) -> Path:
    """The repository chooses the place, so it is not trusted."""
    repo, path = project.repo, project.config.sync.log
    inside = paths.join("", path)
    real = inside and repo.real(inside)
    if not real or paths.is_in_git_directory(real) or (repo.has_entry(real) and not repo.is_file(real)):
        raise DocCheckError(f"cannot log to {path}: it is not a regular file of the project")
    return Path(repo.location.root, real)


def editing(project: Project) -> AbstractContextManager[object]:
    """Around a run that may edit. A second one would pay an agent for edits that can no longer be written."""
    records, damaged = read_log(project_log(project))
    if damaged and not records:
        raise DocCheckError(f"cannot log to {project.config.sync.log}: it exists, and is not a sync log")
    try:
        return FileLock(Path(project.repo.location.make_state_folder(), "sync.lock")).acquire(timeout=0)
    except Timeout:
        raise DocCheckError("another `doc-check sync`, or an audit with a fixer, is running here") from None


class AgentLog:
    """Every record goes to the local log whole. The project's log is committed, so it gets only what git tracks."""

    def __init__(self, project: Project, command: str, commit: str | None) -> None:
        self.command = command
        self.context: dict[str, object] = {"since": commit or None}  # goes into every record
        self._project = project
        self._privacy = Privacy(project)

    def add(self, event: str, document: str, rewrite: Rewrite, reason: str = "", **more: object) -> None:
        record: dict[str, Any] = {"version": VERSION, "time": datetime.now(UTC).isoformat(timespec="seconds")}
        record |= {**self.context, "event": event, "document": document or None, "line": rewrite.line or None}
        record |= {"claim": None, "hunk": None, "before": rewrite.before, "after": rewrite.after}
        record |= {"reason": reason or None, **more}
        touches = []
        sources = set()  # of the hunks
        for passage in rewrite.passages:
            for touch in passage.touches:
                touches.append(touch)
                if touch.cause.hunk.diff:
                    sources.add(touch.cause.hunk.path)
        if touches:
            # Of a passage's claims, the one that the edit took out is what it was about.
            touch = max(touches, key=lambda each: (each.claim not in rewrite.after, each.claim in rewrite.before))
            record |= {"claim": touch.claim, "reason": reason or touch.cause.reason}
            if touch.cause.hunk.diff:
                record["hunk"] = touch.cause.hunk._asdict()
        location = self._project.repo.location
        _append(Path(location.make_state_folder(), LOCAL_LOG), record, PRIVATE)
        if event not in AUDIT_EVENTS and self._privacy.tracks(document):
            access = access_like(location, {document, *sources} - {""})
            _append(project_log(self._project), self._shared(record, sources), access)

    def add_edits(
        self, event: str, edits: list[DocumentEdit], passages: list[Passage], reason: str = "", **more: object
    ) -> None:
        """With no edit to show, the records say which passages stay as they were."""
        for edit in edits:
            for rewrite in edit.rewrites:
                self.add(event, edit.path, rewrite, reason, **more)
        if not edits:
            for passage in passages:
                unchanged = Rewrite(passage.lines[0], passage.text, passage.text, [passage])
                self.add(event, passage.document.path, unchanged, reason, **more)

    def _shared(self, record: dict[str, Any], sources: set[str]) -> dict[str, Any]:
        privacy, document = self._privacy, record["document"] or ""
        shared = record | {"after": privacy.redacted(record["after"], written_to=document)}
        shared["reason"] = privacy.redacted(record["reason"] or "") or None
        if record["event"] == "refused" and record["after"] != record["before"]:
            shared["after"] = ""  # it is in no document, and may be anything
        if "guardrails" in record:
            shared["reason"] = None  # it may quote any of the agent's edits
        if self._project.repo.private(sources):
            shared |= {"hunk": None, "reason": None}
        if not privacy.tracks(document, record["claim"] or "") or not privacy.tracks(document, record["before"]):
            shared |= {"claim": None, "before": "", "after": "", "reason": None}
        return shared


def _append(path: Path, record: dict[str, Any], access: Access) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(access.mode)
    if path.stat().st_mode & access.barred:
        path.chmod(path.stat().st_mode & ~access.barred)
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        if file.read(1) not in (b"", b"\n"):  # a kill cut the last line short
            file.write(b"\n")
        file.write(json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n")
