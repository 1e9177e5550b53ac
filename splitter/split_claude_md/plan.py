"""Which lines go where. The planner, an agent's answer, a saved plan and `--move` all fill a `Plan`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.config.model import SummarySettings
from doc_check.edit.layout import runs
from doc_check.loading.scope import rule_owner
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Segment
from split_claude_md.verify import BY_POINTER, on_reading


class Route(StrEnum):
    """How the text of a file reaches the agent."""

    IMPORT = "import"  # with the root, which imports it
    RULE = "rule"  # from .claude/rules/: always, or on reading a file that its `paths:` match
    FOLDER = "folder"  # as a folder's own CLAUDE.md or AGENTS.md
    NOTE = "note"  # only when the agent follows the root's pointer


class Destination(NamedTuple):
    route: Route
    path: str
    scope: tuple[str, ...] = ()  # a rule's `paths:`
    when: str = ""  # how the root's pointer starts, such as "Before a release"


LOGS = Destination(Route.NOTE, "")  # each entry gets its own file when the plan is carried out


@dataclass
class Plan:
    original: OriginalFile
    is_lean: bool
    homes: dict[int, Destination] = field(default_factory=dict)  # of the lines that leave
    reasons: dict[int, str] = field(default_factory=dict)  # why a line stays
    taken: set[str] = field(default_factory=set)  # the paths that are given out, in lower case
    summary: SummarySettings | None = None  # where the history goes
    remarks: list[str] = field(default_factory=list)  # for the user, on why the plan is as it is
    listed_root: list[int] | None = None  # a plan of version 2 may reorder the root, and repeat lines there

    def send(self, lines: Iterable[int], home: Destination) -> None:
        self.homes |= dict.fromkeys(lines, home)
        self.taken.add(home.path.lower())

    def keep(self, lines: Iterable[int], reason: str = "") -> None:
        for line in lines:
            self.homes.pop(line, None)
            self.reasons[line] = reason

    def staying(self, lines: Iterable[int]) -> list[int]:
        return [line for line in lines if line not in self.homes]

    @property
    def root(self) -> list[int]:
        return self.listed_root or self.staying(self.original.outline.lines)

    @property
    def history(self) -> list[int]:
        return [line for line in sorted(self.homes) if self.homes[line] is LOGS]

    @property
    def files(self) -> dict[Destination, list[int]]:
        files: dict[Destination, list[int]] = {}
        for line, home in sorted(self.homes.items()):
            if home is not LOGS:
                files.setdefault(home, []).append(line)
        return files

    def stretches(self, lines: list[int]) -> Iterator[tuple[Segment, range]]:
        """The runs of these lines, cut at each heading."""
        for section, held in groupby(lines, self.original.outline.section_at):
            for run in runs(held):
                yield section, run

    def trigger(self, file: Destination) -> str | None:
        """What brings the file before the agent. None if it loads together with the root."""
        if file.route is Route.NOTE:
            return BY_POINTER
        if file.route is Route.FOLDER:
            return on_reading(paths.parent(file.path))
        if file.route is Route.RULE and file.scope != self.original.scope:
            return on_reading(rule_owner(file.path) or "", file.scope)
        return None

    def settle(self) -> None:
        """No heading is left with nothing under it, and no text stays without the headings over it."""
        outline = self.original.outline
        for section in reversed(outline.sections):
            first = section.pieces[0]
            rest = range(first.stop, section.span.stop)
            if not section.level or not rest:
                continue
            if self.staying(rest):
                if first.start in self.homes:
                    self.keep(first, "text under it stays")
                continue
            is_only_heading = section.is_bare or section.blocks[0].line >= first.stop
            is_with_its_text = self.homes.get(first.start) in map(self.homes.get, rest)
            is_bound = section is outline.title or not self.original.pinned.keys().isdisjoint(first)
            # Over a log it stays, and says where the entries are.
            if is_only_heading and not is_with_its_text and not is_bound and self.homes[rest.start] is not LOGS:
                self.send(first, self.homes[rest.start])
