"""From a plan to the new content of every file."""

import json
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.edit.configuration import config_path, configured
from doc_check.edit.layout import Companion, Layout, Line, accompanied, runs, tidied
from doc_check.edit.moving import Moved, move
from doc_check.edit.names import plain_words, slug
from doc_check.edit.summary.digest import Digest, Entry, log_layout
from doc_check.edit.summary.generate import CLOSE, OPEN, is_hand_kept, logs, marked, regenerated
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.markdown.document import Document
from doc_check.project.suppressions import suppressions_in
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Segment
from split_claude_md.plan import Destination, Plan, Route
from split_claude_md.pointers import added_text


class Rewritten(NamedTuple):
    changes: dict[str, bytes | None]  # None deletes
    moved: Moved
    logs: list[str]  # those that received history


def rewrite(plan: Plan, known: Collection[str]) -> Rewritten:
    """The `known` files need no line in the root."""
    original, project = plan.original, plan.original.project
    layout: Layout = {original.path: _root(plan, known)}
    levels: dict[int, int] = {}
    for file, lines in plan.files.items():
        layout[file.path] = _file(plan, file, lines, levels)
        # Where a CLAUDE.md above keeps Claude Code from reading a folder's AGENTS.md, one beside it imports it.
        folder = paths.parent(file.path)
        is_shadowed = paths.name(file.path) == "AGENTS.md" and project.loader.shadowing_file(paths.lineage(folder))
        if file.route is Route.FOLDER and is_shadowed and not project.repo.has_entry(f"{folder}/CLAUDE.md"):
            layout[f"{folder}/CLAUDE.md"] = ["@AGENTS.md"]
    filled: Layout = {}
    if plan.summary:
        filled = log_layout(project, plan.summary, list(history_entries(plan)))
    if plan.summary and not plan.summary.is_index and not project.config.summary:
        for log in project.documents(logs(project, plan.summary)):
            if not any(marked(log)):  # turning the summary on would raise a warning for it
                layout[log.path] = [OPEN, CLOSE]
    moved = move(project, original.document, accompanied(layout | filled, _file_suppressions(original)), levels)
    changes: dict[str, bytes | None] = dict(moved.changes)
    if not layout[original.path]:
        changes[original.path] = None
    changes |= _configuration(plan, changes)
    settings = plan.summary or project.config.summary
    # A repointed citation in a log changes the summary too.
    if settings and any(map(settings.sources.match, changes)) and not is_hand_kept(project, settings.output):
        changes |= regenerated(project.with_changes(changes), settings)
    return Rewritten(changes, moved, sorted(filled))


def root_size(plan: Plan) -> int:
    """In lines, with its pointers."""
    if not plan.homes:
        return len(plan.root)
    return len(tidied(plan.original.document, _root(plan, ())))


def history_entries(plan: Plan) -> Iterator[Entry]:
    """Text that is no entry goes with the next one, or else gets a log of its own."""
    document = plan.original.document
    digest = Digest(plan.original.project, document)
    for run in runs(plan.history):
        start = run.start
        for entry in digest.entries(run):
            yield entry._replace(lines=range(start, entry.lines.stop))
            start = entry.lines.stop
        if document.text_of(range(start, run.stop)).strip():
            yield Entry(range(start, run.stop), plan.original.outline.section_at(start).title or "Notes")


def _root(plan: Plan, known: Collection[str]) -> list[Line]:
    outline, added = plan.original.outline, added_text(plan, known)
    headings = {}
    for section in outline.sections:
        headings[section] = {each: each.level for each in outline.lineage(section) if each.level}
    return [*added.get(0, []), *_framed(plan, plan.root, headings, added)]


def _file(plan: Plan, file: Destination, lines: list[int], levels: dict[int, int]) -> list[Line]:
    """What the file receives. `levels` gets the new level of each heading, by line."""
    outline, held = plan.original.outline, set(lines)
    chains: dict[Segment, list[Segment]] = {}  # the headings that each section stands under in this file
    for section, _ in plan.stretches(lines):
        chains[section] = []
        for holder in section.above:
            if holder.head.start in held or not outline.is_broad(holder):
                chains[section].append(holder)
        if section.level:
            chains[section].append(section)
    opening: list[Line] = []
    title: list[Segment] = []
    if not plan.original.project.repo.is_file(file.path):
        opening += _frontmatter(file.scope)
        # A file on one subject has that for its title, and any other has its name.
        name = paths.name(file.path).removesuffix(".md")
        if file.route is Route.FOLDER:
            name = paths.name(paths.parent(file.path))
        name = plain_words(name.replace("-", " ")).capitalize()
        first = chains[outline.section_at(lines[0])][:1]
        is_one_subject = all(chain[:1] == first for chain in chains.values())
        if first and (is_one_subject or slug(first[0].title) == slug(name)):
            title = first
        else:
            opening += f"# {name}", ""
    headings = {}
    for section, chain in chains.items():
        top_level = 2
        if title and chain[:1] == title:
            top_level = 1
        headings[section] = {each: min(level, 6) for level, each in enumerate(chain, top_level)}
        if len(section.head) == 1 and section.head.start in held:  # an underlined one has only two levels
            levels[section.head.start] = headings[section][section]
    return [*opening, *_framed(plan, lines, headings, {})]


def _frontmatter(scope: tuple[str, ...]) -> list[str]:
    if not scope:
        return []
    globs = [f"  - {json.dumps(glob, ensure_ascii=False)}" for glob in scope]
    return ["---", "paths:", *globs, "---", ""]


def _framed(
    plan: Plan, lines: list[int], headings: dict[Segment, dict[Segment, int]], added: dict[int, list[str]]
) -> list[Line]:
    """The lines, each with what is added after it, under the headings that their sections need, at those levels."""
    items: list[Line] = []
    shown: Collection[Segment] = ()
    for section, run in plan.stretches(lines):
        items += _joint(plan.original.document, items, run.start)
        for holder, level in headings[section].items():
            if holder not in shown and holder.head.start not in run:
                title = plan.original.phrases["continued"].format(title=plain_words(holder.title))
                items += "", f"{'#' * level} {title.strip()}", ""
        shown = headings[section]
        for line in run:
            items += line, *added.get(line, [])
    return items


def _joint(document: Document, items: list[Line], line: int) -> list[str]:
    """What must stand between the last of the items and this line."""
    if not items or isinstance(items[-1], str) or items[-1] + 1 == line:
        return []
    blocks = document.top_blocks
    before = blocks[bisect_right(blocks, items[-1], key=lambda block: block.line) - 1]
    after = blocks[bisect_right(blocks, line, key=lambda block: block.line) - 1]
    if before is after:
        return []
    if before.kind == after.kind == "list":
        return ["", "<!-- -->", ""]  # Markdown joins two lists that only blank lines part
    return [""]


def _file_suppressions(original: OriginalFile) -> list[Companion]:
    """An `ignore-file` comment must follow the findings that it silences."""
    rules: dict[range, set[str]] = {}
    for each in suppressions_in(original.document):
        block = each.comment.block
        if "ignore-file[" in each.comment.text and each.comment.is_block and not (block.parent or block.plain.strip()):
            rules.setdefault(range(block.line, block.end_line + 1), set()).add(each.rule)
    if not rules:
        return []
    unsilenced = original.project.with_changes({original.path: original.document.data.replace(b"ignore-file[", b"[")})
    findings = Checker.of(unsilenced).full_report(Selection([original.path])).findings
    companions = []
    for lines, names in rules.items():
        silenced = {finding.span.line for finding in findings if finding.rule in names}
        companions.append(Companion(lines, silenced))
    return companions


def _configuration(plan: Plan, changes: dict[str, bytes | None]) -> dict[str, bytes]:
    """What was checked stays checked."""
    project = plan.original.project
    after, summary = project.with_changes(changes), plan.summary or project.config.summary
    included = []
    wanted = {file.path for file in plan.files}.union(project.corpus)
    for path in sorted(wanted.difference(after.corpus)):
        if after.repo.is_file(path) and not (summary and summary.sources.match(path)):
            included.append(path)
    configuration = configured(project, plan.summary, included)
    if configuration and project.repo.kept_out_of_git([config_path(project)]):
        plan.remarks.append(f"{config_path(project)} is not told of the new files, because git ignores it.")
        return {}
    return configuration
