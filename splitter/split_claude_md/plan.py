"""Which lines go where."""

from typing import NamedTuple

from doc_check.config.model import SummarySettings
from doc_check.loading.scope import rule_owner


class Section(NamedTuple):
    lines: range
    title: str

    def __str__(self) -> str:
        return f"{self.lines.start}-{self.lines[-1]} {self.title}".rstrip()


class NewFile(NamedTuple):
    path: str
    sections: list[Section]
    scope: tuple[str, ...] = ()  # a rule's `paths:`

    @property
    def is_imported(self) -> bool:
        return rule_owner(self.path) is None


class Offer(NamedTuple):
    """Text that may be history, and stays loaded unless the user says so."""

    section: Section
    doubt: str


class Plan(NamedTuple):
    root: list[Section]
    files: list[NewFile]
    history: list[Section]
    summary: SummarySettings | None  # where the history goes
    offers: list[Offer]


def lines_of(sections: list[Section]) -> list[int]:
    return [line for section in sections for line in section.lines]
