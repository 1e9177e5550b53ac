"""The entries of a hand-kept digest, and the log that each one goes to."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from doc_check.core import paths, words
from doc_check.core.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import Globs
from doc_check.edit.elements import lines_inside_elements
from doc_check.edit.layout import Layout
from doc_check.edit.names import slug
from doc_check.edit.summary.generate import CLOSE, OPEN, logs
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.prose.dates import day_in
from doc_check.markdown.prose.orders import Force, has_open_task, strongest_order
from doc_check.project.project import Project

_LEAD_CHARACTERS = 80  # of a plain paragraph, which stand for its title
_NUMBERED_SHARE = 0.75  # of the names in a folder of logs, which leaves room for a README and a template


class Entry(NamedTuple):
    lines: range
    title: str
    date: str = ""
    named: tuple[str, ...] = ()  # the logs that its first line may mean, the likeliest first


class Digest:
    """An entry starts at a heading, paragraph or list item that leads with a date, a session number or its log."""

    def __init__(self, project: Project, document: Document) -> None:
        self._project = project
        self._document = document
        inside = lines_inside_elements(document)
        blocks: list[Block] = []
        for top in document.top_blocks:
            if top.kind == "list":
                blocks += top.children
            else:
                blocks.append(top)
        self._blocks = [block for block in blocks if block.line not in inside]

    def entries(self, lines: range) -> list[Entry]:
        first = bisect_left(self._blocks, lines.start, key=lambda block: block.line)
        last = bisect_left(self._blocks, lines.stop, key=lambda block: block.line)
        found: list[Entry] = []
        opener = None
        for number, block in enumerate(self._blocks[first:last], first):
            if opener and not self._ends(opener, self._blocks[number - 1], block):
                continue
            if opener:
                found[-1] = found[-1]._replace(lines=range(opener.line, block.line))
            opener = None
            if entry := self._entry(block):
                found.append(entry._replace(lines=range(block.line, lines.stop)))
                opener = block
        return found

    def _ends(self, opener: Block, before: Block, block: Block) -> bool:
        if opener.kind == "heading":
            return block.kind == "heading" and block.level <= opener.level
        # After a rule, an undated paragraph is a footer, not more of the last entry.
        if opener.kind == "item" or block.kind == "heading" or before.kind == "rule":
            return True
        return block.kind == "paragraph" and self._entry(block) is not None

    def _entry(self, lead: Block) -> Entry | None:
        if lead.kind == "item" and lead.children:
            lead = lead.children[0]
        if lead.kind not in ("heading", "paragraph"):
            return None
        title, bold = lead.plain[:_LEAD_CHARACTERS], re.match(r"(\*\*|__)(.+?)\1", lead.text)
        if lead.kind == "heading":
            title = lead.plain.strip()
        elif bold:
            title = bold[2]
        date, named = day_in(title), self._named_logs(lead)
        if lead.kind == "heading" or bold:
            is_entry = bool(date or named or words.pattern("topics.numbered-session").search(title))
        elif named and lead.text[0] in "`[":
            is_entry = True
        else:  # plain text must begin with its date
            is_entry = date is not None and not re.search(r"[^\W\d]", title[: date.start])
        if not is_entry:
            return None
        if named and not date:
            date = day_in(paths.name(named[0]))
        day = date.iso if date else ""
        return Entry(range(0), title, day, tuple(named))

    def _named_logs(self, lead: Block) -> list[str]:
        """A log's name has a date in it, or it has a number and lies in a history folder."""
        resolver, named = self._project.resolver, []
        for reference in self._project.references.between(self._document, lead.start, lead.end):
            if reference.span.line > lead.line + 1 or not reference.may_name_a_document:
                continue
            meant = resolver.targets(reference) or [reading.path for reading in resolver.readings(reference)]
            for path in meant:
                if day_in(paths.name(path)) or (_is_numbered(path) and self._project.is_history(path)):
                    named.append(path)
        return named


def sign_of_order(text: str) -> str | None:
    """The words, if any, that suggest that an entry also tells the agent what to do, and so must stay loaded."""
    if order := strongest_order(text, Force.ADVICE):
        return order.words
    if has_open_task(text):
        return "[ ]"
    for label in re.findall(r"\n(?:#+ |[-*+ ]*\*\*)([^*\n]+)", text):
        if words.pattern("topics.rules").search(label):
            return str(label)
    return None


def named_sources(project: Project, entries: Iterable[Entry]) -> Globs | None:
    """The folder of logs that the entries point to, if it holds little else."""
    folders: Counter[str] = Counter()
    for entry in entries:
        if entry.named and project.repo.is_file(entry.named[0]):
            folders[paths.parent(entry.named[0])] += 1
    for folder, _ in folders.most_common(1):
        numbered = [_is_numbered(path) for path in project.markdown if paths.parent(path) == folder]
        if re.fullmatch(r"[\w. /-]+", folder) and numbered and sum(numbered) >= _NUMBERED_SHARE * len(numbered):
            return Globs([f"{folder}/*.md"])
    return None


def log_layout(project: Project, settings: SummarySettings, entries: list[Entry]) -> Layout:
    """The marked text that each log receives: the one that an entry names, the only one of its date, or a new one."""
    named: dict[Entry, str] = {}
    for entry in entries:
        for path in filter(settings.sources.match, entry.named):
            if (real := project.repo.real(path)) and real != settings.output:
                named.setdefault(entry, real)
    unclaimed = defaultdict(list)
    for path in set(logs(project, settings)).difference(named.values()):
        if date := day_in(paths.name(path)):
            unclaimed[date.iso].append(path)
    unplaced = Counter(entry.date for entry in entries if entry not in named)
    layout: Layout = {}
    for entry in entries:
        if entry in named:
            log = named[entry]
        elif len(unclaimed[entry.date]) == unplaced[entry.date] == 1:
            [log] = unclaimed[entry.date]
        else:
            log = _new_log(project, settings, entry, layout)
        layout.setdefault(log, []).extend(["", OPEN, "", *entry.lines, "", CLOSE])
    return layout


def _new_log(project: Project, settings: SummarySettings, entry: Entry, taken: Container[str]) -> str:
    if date := day_in(entry.title):
        topic = slug(entry.title[: date.start] + entry.title[date.end :])
    else:  # logs are listed by name, so session 9 must come before session 10
        topic = re.sub(r"\d+", lambda number: number[0].zfill(3), slug(entry.title))
    stem = f"{entry.date or '0000'}-{topic}".removesuffix("-")
    path, number = _log_path(settings, stem), 1
    while path in taken or project.repo.find(path) is not None:
        number += 1
        path = _log_path(settings, f"{stem}_{number:02}")
    return path


def _log_path(settings: SummarySettings, stem: str) -> str:
    """The stem takes the place of the stars in a glob's last part, or else the glob is a folder."""
    for glob in settings.sources.patterns:
        path, stars = re.subn(r"\*+(?=[^/]*$)", stem, glob.strip("/").replace("**/", ""), count=1)
        if not stars:
            path += f"/{stem}"
        if not paths.is_markdown(path):
            path += ".md"
        if not re.search(r"[*?\[!]", path) and settings.sources.match(path):
            return path
    raise DocCheckError(f"cannot name a new log `{stem}` that `summary.sources` matches; add a glob like `logs/*.md`")


def _is_numbered(path: str) -> bool:
    return any(map(str.isdigit, paths.name(path)))
