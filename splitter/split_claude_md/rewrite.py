"""From a plan to the new content of every file."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from doc_check.config.model import SummarySettings
from doc_check.edit.companions import Layout, accompanied
from doc_check.edit.moving import Moved, move
from doc_check.summary.adopt import log_layout
from doc_check.summary.configure import config_path, configured
from doc_check.summary.digest import Digest, Entry
from doc_check.summary.generate import is_hand_kept, logs, regenerated
from doc_check.summary.markers import CLOSE, OPEN, marked
from split_claude_md import index
from split_claude_md.frame import Frame, Item
from split_claude_md.plan import Plan, lines_of
from split_claude_md.source import Source


class Rewritten(NamedTuple):
    changes: dict[str, bytes]  # in the order to write them: the source last
    moved: Moved
    logs: list[str]  # those that received history
    notes: list[str]


def rewrite(source: Source, frame: Frame, plan: Plan) -> Rewritten:
    project, notes = source.project, []
    layout: Layout = {source.path: _root(source, frame, plan)}
    layout |= {file.path: frame.new_file(file) for file in plan.files}
    filled = log_layout(project, plan.summary, list(_entries(source, plan))) if plan.summary else {}
    bare = _unmarked_logs(source, plan.summary, filled) if plan.summary and not project.config.summary else {}
    if bare:
        notes.append(f"Logs with no entry get empty summary markers, such as {next(iter(bare))}.")
    moved = move(project, source.document, accompanied(layout | filled | bare, frame.companions))
    changes = dict(moved.changes)
    if source.ignored([config_path(project)]):
        notes.append(f"The new files are not registered, because git ignores {config_path(project)}.")
    else:
        changes |= configured(project, [file.path for file in plan.files], plan.summary)
    settings = plan.summary or project.config.summary
    # A repointed citation in a log changes the summary too.
    if settings and any(map(settings.sources.match, changes)) and not is_hand_kept(project, settings.output):
        changes |= regenerated(project.with_changes(changes), settings)
    changes[source.path] = changes.pop(source.path)
    return Rewritten(changes, moved, sorted(filled), notes)


def _root(source: Source, frame: Frame, plan: Plan) -> list[Item]:
    runs = sorted((section.lines for section in plan.root), key=lambda run: run.start)
    body = frame.body(runs, in_root=True)
    pointer = index.history_pointer(source, plan.summary) if plan.summary else []
    pointer *= not any(line in source.document.lines for line in pointer if line)
    listing = index.file_list(source, plan.files, source.limit - len(body) - len(pointer))
    place = _list_place(source, plan)
    added = {place: listing}
    kept = set(lines_of(plan.root))
    starts = (section.lines.start for section in plan.history)
    after_heading = (start for start in starts if start - 1 in kept and source.outline.title_at(start - 1))
    added.setdefault(next(after_heading, place), []).extend(pointer)
    for line in sorted(added, reverse=True):
        before = (at + 1 for at, item in enumerate(body) if isinstance(item, int) and item < line)
        at = max(before, default=0)
        body[at:at] = added[line]
    return body


def _list_place(source: Source, plan: Plan) -> int:
    """The line before which the files are listed: after an earlier list, where a generator spares it, or at the cut."""
    if earlier := index.earlier_list(source):
        return earlier.end_line + 1
    if spared := source.outline.hand_written:
        return source.outline.leaf_at(spared.start).lines.stop
    return min(section.lines.start for section in chain(plan.history, *(file.sections for file in plan.files)))


def _entries(source: Source, plan: Plan) -> Iterator[Entry]:
    """Text that is no entry goes with the next one if it is only headings, and else gets a log of its own."""
    document, digest = source.document, Digest(source.project, source.document)
    heads = {line for node in source.outline.top.walk() if node.level for line in node.head}
    for section in plan.history:
        start = section.lines.start
        for entry in [*digest.entries(section.lines), None]:
            gap = range(start, entry.lines.start if entry else section.lines.stop)
            written = [line for line in gap if document.line_text(line).strip()]
            if written and not (entry and heads.issuperset(written)):
                yield Entry(gap, source.outline.title_at(written[0]) or "Notes")
                start = gap.stop
            if entry:
                yield entry._replace(lines=range(start, entry.lines.stop))
                start = entry.lines.stop


def _unmarked_logs(source: Source, settings: SummarySettings, filled: Layout) -> Layout:
    """Turning the summary on would otherwise raise a warning for each."""
    others = source.project.documents([path for path in logs(source.project, settings) if path not in filled])
    return {log.path: [OPEN, CLOSE] for log in others if not any(marked(log))}
