"""`summary --adopt`: from a hand-kept digest to logs and a generated summary."""

from doc_check.core import paths, words
from doc_check.core.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.edit.configuration import configured
from doc_check.edit.exposure import exposure
from doc_check.edit.layout import Line
from doc_check.edit.moving import move, require_utf8
from doc_check.edit.summary.digest import Digest, Entry, log_layout, named_sources, sign_of_order
from doc_check.edit.summary.generate import CLOSE, is_hand_kept, regenerated
from doc_check.edit.tool_blocks import tool_blocks
from doc_check.files.resolve.spelling import as_destination
from doc_check.markdown.document import Document
from doc_check.project.project import Project


def plan_adoption(project: Project, digest: Document) -> tuple[dict[str, bytes], list[str]]:
    """The new content of each file, and the lines that tell the user of it."""
    path = digest.path
    require_utf8(path, digest.data)
    entries = Digest(project, digest).entries(range(1, len(digest.lines) + 1))
    if not entries or not is_hand_kept(project, path):
        raise DocCheckError(f"{path}: no entries kept by hand; each must start with a date, a session number or a log")
    settings = project.config.summary or SummarySettings(named_sources(project, entries) or SummarySettings().sources)
    is_output = project.repo.real(settings.output) == path
    if settings.sources.match(path) and not is_output:
        raise DocCheckError(f"{path} is one of the logs; move it out of `summary.sources` first")
    # A full summary in the digest's place repeats every entry, so each goes on loading.
    staying = _staying(project, digest, entries, would_unload=not is_output or settings.is_index)
    moving, said = [], []
    for entry in entries:
        if entry in staying:
            said.append(f"  {path}:{entry.lines.start}-{entry.lines[-1]} stays, since {staying[entry]}")
        else:
            moving.append(entry)
    if staying and (is_output or not moving):
        raise DocCheckError("\n".join([f"cannot adopt {path}; move these to an instruction file first", *said]))

    layout = log_layout(project, settings, moving)
    unplaced, kept_in = _lines_outside(digest, entries), path
    if not is_output:
        layout[path] = _remainder(digest, moving, settings)
    elif unplaced:
        [(kept_in, markers)] = log_layout(project, settings, [Entry(range(0), "Notes")]).items()
        layout[kept_in] = [*markers[:-1], *_spaced(unplaced), CLOSE]
    if fault := exposure(project.repo, [path], [*layout, settings.output]):
        raise DocCheckError(f"the entries of {path} cannot move: {fault}; see [summary]")
    moved = move(project, digest, layout)
    changes = moved.changes | configured(project, settings)
    if is_output:  # every line of it is now in a log, so its place is free
        changes[path] = b""
    changes |= regenerated(project.with_changes(changes), settings)

    for lines in unplaced:
        said.append(f"  {path}:{lines.start}-{lines[-1]} fits no log; the text is kept in {kept_in}")
    for note in moved.left:
        said.append(f"  {note.path}:{note.line} left alone: {note.text}")
    return changes, [f"Entries moved from {path} into logs, which {settings.output} collects: {len(moving):,}", *said]


def _staying(project: Project, digest: Document, entries: list[Entry], would_unload: bool) -> dict[Entry, str]:
    """Logs are not loaded, so an instruction that moved there would stop working."""
    is_imported = any(file.document.path == digest.path for file in project.loader.everything.files)
    fixed = {}  # why a line cannot move
    if is_imported:
        fixed = dict.fromkeys(project.loader.import_lines(digest), "it imports a file")
    for block in tool_blocks(digest):
        if block.is_generated:
            fixed |= dict.fromkeys(block.lines, "another tool writes there")
        elif block.is_hand_written:
            fixed |= dict.fromkeys([block.lines[0], block.lines[-1]], "another tool's marker is there")
    is_loaded = is_imported or project.kind(digest.path).is_entry_point
    staying = {}
    for entry in entries:
        if lines := fixed.keys() & entry.lines:
            staying[entry] = fixed[min(lines)]
        elif is_loaded and would_unload and (reason := _instruction_in(digest, entry)):
            staying[entry] = reason
    return staying


def _instruction_in(digest: Document, entry: Entry) -> str | None:
    if sign := sign_of_order(digest.text_of(entry.lines)):
        return f'"{sign}" may be an order'
    for section in digest.sections_over(digest.offset(entry.lines.start)):
        is_title = section.level == 1 and len(digest.top_sections) == 1
        is_above = section.lines.start < entry.lines.start
        if is_above and not is_title and words.pattern("topics.rules").search(section.title):
            return f'it stands under "{section.title}"'
    return None


def _lines_outside(digest: Document, entries: list[Entry]) -> list[range]:
    """The stretches before, between and after the entries that hold any text."""
    gaps, start = [], 1
    for entry in entries:
        gaps.append(range(start, entry.lines.start))
        start = entry.lines.stop
    gaps.append(range(start, len(digest.lines) + 1))
    return [gap for gap in gaps if digest.text_of(gap).strip()]


def _spaced(kept: list[range]) -> list[Line]:
    items: list[Line] = []
    for run in kept:
        items += *run, ""
    return items


def _remainder(digest: Document, moving: list[Entry], settings: SummarySettings) -> list[Line]:
    """What the digest keeps, with a link to the summary where the last entry stood."""
    link = as_destination(paths.relative(settings.output, paths.parent(digest.path)))
    pointer = f"Past sessions are in the [session summary]({link})."
    kept = _lines_outside(digest, moving)
    if pointer in digest.lines:
        return _spaced(kept)
    above = [run for run in kept if run.start < moving[-1].lines.start]
    return [*_spaced(above), pointer, "", *_spaced(kept[len(above) :])]
