"""What a split does, for the user to read before and after."""

import shlex
from collections.abc import Iterable, Iterator

from doc_check.core import paths, words
from doc_check.core.findings import Report
from doc_check.core.terminal import Styled
from doc_check.core.text import plural, printable
from doc_check.edit.citations import Note
from doc_check.edit.layout import runs
from doc_check.loading.visible import estimated_tokens, visible_tokens
from doc_check.markdown.prose.orders import Force, has_open_task, strongest_order
from doc_check.project.project import Project
from split_claude_md.evidence import orders_in, quoted
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Destination, Plan, Route
from split_claude_md.split import Split, described
from split_claude_md.verify import Tracing


def describe(split: Split) -> Styled:
    plan, original, moved = split.plan, split.plan.original, split.result.moved
    before, after = _tokens(original, original.project), _tokens(original, split.after)
    moment = "When this file is read"
    if original.readers and not original.scope:
        moment = "At launch"
    change = (after - before) / max(before, 1)
    yield f"{moment}: about {plural(before, 'token')} before, {after:,} after ({change:+.0%})\n", "bold"
    if plan.files and not plan.is_lean:
        lean = _command(original.path, "--lean")
        yield f"The new files do not reduce context, since the agent loads every line of them. `{lean}` does.\n"
    lines = plural(len(original.document.lines), "line")
    yield f"\n{printable(original.path)}: {lines}, and the limit is {original.limit}\n", "bold"
    yield from _file(split, original.path, plan.root, "the root")
    for file, held in plan.files.items():
        yield from _file(split, file.path, held, _when(plan, file))
    if plan.summary:
        rows = [_row(original, run) for run in runs(plan.history)]
        rows.append(f"These go to {plural(len(split.result.logs), 'log')}, which {plan.summary.output} lists.")
        yield from _list("History, which stops loading", rows)
    yield from _list("Leaves, but might be a rule (`<!-- split: keep -->` keeps a section)", _possible_rules(plan))
    yield from _list("Instructions that the split may make wrong (reword them afterwards)", _orders_to_add(original))
    yield from _list("Citations repointed", map(_cited, moved.repointed))
    yield from _list("Citations left alone", map(_cited, moved.left))
    yield from _list("Phrases that may now point to another file", _directions(split))
    yield from _list("New findings", map(described, split.new))
    yield from _list("Notes", [*plan.remarks, *_remarks(split)])
    yield f"\nThe check before: {_counts(split.old_report)}. After: {_counts(split.new_report)}.\n\n"


def outcome(splits: list[Split], files: int, is_written: bool) -> str:
    findings = "no finding is new"
    if any(split.new for split in splits):
        findings = "only the findings above are new"
    proof = f"Verified: no text is lost, each line loads as this plan says, links lead where they did, and {findings}."
    if not is_written:
        return f"{proof}\nNothing was written. Add --write to change {plural(files, 'file')}.\n"
    undo = _command(splits[0].plan.original.path, "--undo")
    return f"{proof}\nWrote {plural(files, 'file')}. `{undo}` takes that back.\n"


def describe_tracing(tracing: Tracing, source: str, revision: str) -> Styled:
    yield printable(f"{source} in {revision}, against the work tree") + "\n", "bold"
    yield from _list("Where the text is now", tracing.homes)
    yield from _list("Lost: these lines are deleted or reworded", tracing.lost)
    yield from _list("Stopped loading, and nothing leads to it", tracing.astray)
    yield from _list("Links that broke", tracing.broken)
    if tracing.has_faults:
        yield "\nNot verified.\n"
    else:
        yield "\nVerified: no text is lost, every line loads or can be reached, and no link broke.\n"


def rows_of(plan: Plan, lines: list[int]) -> list[str]:
    rows = []
    for _, run in plan.stretches(lines):
        rows.append(_row(plan.original, run, plan.reasons.get(run[-1], "")))
    return rows


def _command(path: str, option: str) -> str:
    if path == "CLAUDE.md":
        return f"split-claude-md {option}"
    return printable(f"split-claude-md {shlex.quote(path)} {option}")


def _tokens(original: OriginalFile, project: Project) -> int:
    """Of all that its first reader loads with it."""
    documents = project.documents([original.path])
    for agent in project.agents:
        if original.readers and agent.title == original.readers[0].title and not original.scope:
            documents = [file.document for file in agent.context(original.start).files]
    return sum(map(visible_tokens, documents))


def _when(plan: Plan, file: Destination) -> str:
    if file.route is Route.NOTE:
        return "not loaded; the root points to it"
    if not plan.trigger(file):
        return "stays loaded"
    said = f"Claude Code loads it {plan.trigger(file)}"
    for reader in plan.original.other_readers:
        if reader.agent and not reader.agent.loads_on_read:
            said += f"; {reader.title} gets it only when started in {paths.parent(file.path)}/, or else by the pointer"
        else:
            said += f"; {reader.title} gets it by the pointer"
    return said


def _file(split: Split, path: str, lines: list[int], when: str) -> Styled:
    yield f"\n  {printable(path)}  "
    if not split.after.repo.is_file(path):
        yield "is left empty, and is deleted\n"
        return
    if path != split.plan.original.path and split.plan.original.project.repo.is_file(path):
        when = f"added to, {when}"
    yield f"{plural(len(split.after.library.open(path).lines), 'line')}, {printable(when)}\n", "dim"
    for row in rows_of(split.plan, lines):
        yield f"    {printable(row)}\n"


def _row(original: OriginalFile, lines: range, reason: str = "") -> str:
    numbers, title = f"{lines.start}-{lines[-1]}", original.outline.section_at(lines.start).title
    size = plural(estimated_tokens(original.document.text_of(lines)), "token")
    return f"{numbers:<10} {size:>12}  {title:<40.40}  {reason}".rstrip()


def _possible_rules(plan: Plan) -> Iterator[str]:
    """The orders and open tasks that only a pointer will lead to. A step of a procedure is none."""
    original, document = plan.original, plan.original.document
    leaving = {line for line, home in plan.homes.items() if home.route is Route.NOTE}
    blocks = [block for block in document.top_blocks if block.end_line in leaving]
    lines = set()
    for force, line in orders_in(blocks):
        if force >= Force.ADVICE:
            lines.add(line)
    for line in plan.history:
        if has_open_task(document.line_text(line)):
            lines.add(line)
    for line in sorted(lines & leaving):
        yield f"{original.path}:{line}  {quoted(original, line, 100)}"


def _orders_to_add(original: OriginalFile) -> Iterator[str]:
    """Orders to write in this very file, which would fill it up again."""
    for line, text in enumerate(original.document.lines, 1):
        if words.pattern("topics.write-here").search(text) and strongest_order(text):
            yield f"{original.path}:{line}  {quoted(original, line, 100)}"


def _directions(split: Split) -> Iterator[str]:
    """Each "see above" and "see below", at its new place. A link says where it leads, and has been repointed."""
    for line, place in sorted(split.result.moved.places.items()):
        text = split.plan.original.document.line_text(line)
        if "](#" not in text and (match := words.pattern("topics.direction").search(text)):
            yield f"{place.path}:{place.line}  {match[0]}"


def _remarks(split: Split) -> Iterator[str]:
    plan, original, config = split.plan, split.plan.original, split.after.config
    if config.source and config.source.path in split.result.changes:
        yield f"{config.source.path} gains settings, so that all this stays checked."
    loading = [file.path for file in plan.files if file.route is not Route.NOTE]
    if original.readers:
        loading.append(original.path)
    for document in split.after.documents(loading):
        if len(document.lines) > original.limit:
            yield f"{document.path} is still over the limit: shorten it by hand, or raise `limits.lines`."
        elif len(document.lines) > config.at(document.path).lines:
            yield f"doc-check will report line-limit for {document.path}: set `limits.lines = {original.limit}` too."
    if config.baseline:
        yield f"Known findings move with their text: run `doc-check --write-baseline {config.baseline}` afterwards."


def _cited(note: Note) -> str:
    return f"{note.path}:{note.line}  {note.text}"


def _counts(report: Report) -> str:
    errors = sum(finding.severity == "error" for finding in report.findings)
    warnings = len(report.findings) - errors
    return f"{plural(errors, 'error')} and {plural(warnings, 'warning')} in {plural(len(report.files), 'checked file')}"


def _list(title: str, lines: Iterable[str]) -> Styled:
    if shown := [f"  {printable(line)}\n" for line in lines]:
        yield f"\n{title}\n", "bold"
        yield from shown
