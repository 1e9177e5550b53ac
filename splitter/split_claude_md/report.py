"""What a split does, for the user to read before and after."""

import shlex
from collections.abc import Iterable, Iterator

from doc_check.core.text import plural, printable
from doc_check.edit.citations import Note
from doc_check.loading.visible import estimated_tokens, visible_text
from doc_check.project.project import Project
from doc_check.summary.digest import Digest
from split_claude_md.directions import crossing_directions
from split_claude_md.plan import Section
from split_claude_md.split import Split

_Pieces = Iterator[str | tuple[str, str]]


def describe(split: Split) -> _Pieces:
    source, plan, result = split.source, split.plan, split.result
    yield _heading(f"{source.path}: {plural(len(source.document.lines), 'line')}, and the limit is {source.limit}")
    for path, sections in [(source.path, plan.root), *((file.path, file.sections) for file in plan.files)]:
        size = len(split.after.library.open(path).lines)
        over = ", still over the limit" if size > source.limit else ""
        yield f"\n  {printable(path)}"
        yield f"  {plural(size, 'line')}{over}\n", "yellow" if over else "dim"
        yield from (f"    {_section(section)}\n" for section in sections)
    yield from _list("Stops loading at launch", list(_unloaded(split)) or ["Nothing."])
    offers = (f"{_section(offer.section)}: {offer.doubt}" for offer in plan.offers)
    yield from _list("May be history, but stays loaded (to move it, edit the plan from --save-plan)", offers)
    yield from _list("Citations repointed", _notes(note for note in result.moved.repointed if note.path != source.path))
    yield from _list("Citations left alone", _notes(result.moved.left))
    crossing = crossing_directions(source.document, result.moved.places)
    yield from _list("Phrases that may now point to another file", _notes(crossing))
    yield from _list("Notes", [*result.notes, *_remarks(split)])
    sizes = [_launch_size(project, source.start) for project in (source.project, split.after)]
    yield "\n"
    yield _heading(f"At launch{f' in {source.start}' if source.start else ''}: {sizes[0]} before, {sizes[1]} after")
    if plan.files and not any(file.scope for file in plan.files):
        kind = "Imports" if plan.files[0].is_imported else "Rule files with no `paths:`"
        yield f"{kind} do not reduce context: the agent still loads every line of them.\n"


def outcome(split: Split, written: bool) -> str:
    proof = "Verified: no text is lost, all else loads as before, links lead where they did, and no finding is new."
    files = plural(len(split.result.changes), "file")
    if not written:
        return f"{proof}\nNothing was written. Add --write to change {files}.\n"
    argument = f" {shlex.quote(split.source.path)}" * (split.source.path != "CLAUDE.md")
    return f"{proof}\nWrote {files}. `split-claude-md{printable(argument)} --undo` takes that back.\n"


def _unloaded(split: Split) -> Iterator[str]:
    plan = split.plan
    digest = Digest(split.source.project, split.source.document)
    for section in plan.history:
        entries = digest.entries(section.lines)
        span = (
            f"{len(entries):,} entries: {entries[0].title} … {entries[-1].title}" if len(entries) > 1 else section.title
        )
        yield _section(section._replace(title=span))
    if plan.summary:
        new = sum(not split.source.project.repo.is_file(log) for log in split.result.logs)
        yield f"These go to {plural(len(split.result.logs), 'log')} ({new} new), which make up {plan.summary.output}."
    for file in plan.files:
        if file.scope != split.source.scope:
            yield f"{file.path} waits until the agent reads a file that matches {', '.join(file.scope)}"


def _remarks(split: Split) -> Iterator[str]:
    source, plan, config = split.source, split.plan, split.after.config
    if config.source and config.source.path in split.result.changes:
        yield f"{config.source.path} registers the new files, so a dead reference to one is an error."
    if source.is_main and any(file.is_imported for file in plan.files):
        yield "An agent that starts in a subfolder skips imports until you approve them; `--layout rules` avoids that."
    if any(len(split.after.library.open(file.path).lines) > source.limit for file in plan.files):
        yield "A fence, table or HTML element is never cut: shorten it by hand, or raise `limits.lines`."
    if config.baseline:
        yield f"Known findings move with their text: run `doc-check --write-baseline {config.baseline}` afterwards."


def _launch_size(project: Project, folder: str) -> str:
    context = project.loader.context(folder)
    tokens = sum(estimated_tokens(visible_text(file.document)) for file in context.files)
    return f"{plural(context.launch_lines, 'line')} (about {plural(tokens, 'token')})"


def _heading(text: str) -> tuple[str, str]:
    return f"{printable(text)}\n", "bold"


def _section(section: Section) -> str:
    return printable(f"{f'{section.lines.start}-{section.lines[-1]}':<10} {section.title}".rstrip())


def _notes(notes: Iterable[Note]) -> Iterator[str]:
    return (f"{note.path}:{note.line}  {note.text}" for note in notes)


def _list(title: str, lines: Iterable[str]) -> _Pieces:
    if shown := [f"  {printable(line)}\n" for line in lines]:
        yield "\n"
        yield _heading(title)
        yield from shown
