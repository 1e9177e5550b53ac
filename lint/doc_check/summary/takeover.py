"""`summary --adopt`: from a hand-kept digest to logs and a generated summary."""

from itertools import groupby
from typing import NamedTuple

from doc_check.config.model import SummarySettings
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.edit.citations import Note
from doc_check.edit.companions import accompanied, definitions
from doc_check.edit.moving import move, require_utf8
from doc_check.edit.rebase import as_destination
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.summary.adopt import log_layout, named_sources
from doc_check.summary.configure import configured
from doc_check.summary.digest import Digest, Entry
from doc_check.summary.generate import is_hand_kept, regenerated


class Takeover(NamedTuple):
    changes: dict[str, bytes]
    settings: SummarySettings
    entries: int
    logs: list[str]
    unplaced: list[range]  # the digest's lines that fit no log
    kept_in: str  # the file that has those now
    repointed: list[Note]
    left: list[Note]


def take_over(project: Project, path: str) -> Takeover:
    digest = project.library.open(path)
    require_utf8(digest.path, digest.data)
    if not is_hand_kept(project, digest.path):
        raise DocCheckError(f"{path}: nothing to adopt, since it is empty or generated")
    entries = Digest(project, digest).entries(range(1, len(digest.lines) + 1))
    if not entries:
        raise DocCheckError(f"{path}: no entries; each must start with a date, a session number or its log's name")
    settings = project.config.summary or SummarySettings(named_sources(project, entries) or SummarySettings().sources)
    is_output = project.repo.real(settings.output) == digest.path
    if settings.sources.match(digest.path) and not is_output:
        raise DocCheckError(f"{path} is one of the logs; move it out of `summary.sources` first")
    placed = {line for entry in entries for line in entry.lines}
    rest = [line for line in range(1, len(digest.lines) + 1) if line not in placed]
    unplaced = [run for run in runs(rest) if any(digest.line_text(line).strip() for line in run)]
    layout = log_layout(project, settings, entries)
    logs, kept_in = sorted(layout), digest.path
    kept: list[int | str] = []
    for run in unplaced:
        kept += "", *run
    if not is_output:
        layout[digest.path] = [*kept, "", _pointer(digest, settings)]
    elif unplaced:
        [(kept_in, marked)] = log_layout(project, settings, [Entry(range(0), "Notes")]).items()
        layout[kept_in] = [*marked[:-1], *kept, "", marked[-1]]
    moved = move(project, digest, accompanied(layout, definitions(digest)))
    changes = moved.changes | configured(project, [], settings)
    # Every line of the digest is now in a log, so its place is free.
    changes |= regenerated(project.with_changes(changes | ({digest.path: b""} if is_output else {})), settings)
    changes[digest.path] = changes.pop(digest.path)  # last, so that no entry is ever in neither place
    return Takeover(changes, settings, len(entries), logs, unplaced, kept_in, moved.repointed, moved.left)


def runs(lines: list[int]) -> list[range]:
    """Sorted line numbers as ranges."""
    groups = ([line for _, line in group] for _, group in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    return [range(group[0], group[-1] + 1) for group in groups]


def _pointer(digest: Document, settings: SummarySettings) -> str:
    link = as_destination(paths.relative(settings.output, paths.parent(digest.path)))
    return f"Past sessions are in the [session summary]({link})."
