"""The reasons to spare a reference, and to doubt a finding. In each table, the first that applies decides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from doc_check.refs.judge import predicates as it
from doc_check.refs.judge.suspects import IN_GIT, Ground, Suspect

_Subject = TypeVar("_Subject")


@dataclass(frozen=True)
class Reason(Generic[_Subject]):
    applies: Callable[[_Subject], bool]
    grounds: tuple[Ground, ...] = ()  # on which it is heard; empty for all

    @property
    def name(self) -> str:
        return self.applies.__name__.replace("_", "-")

    @property
    def explanation(self) -> str:
        return self.applies.__doc__ or ""


_UNDECLARED: tuple[Ground, ...] = (*IN_GIT, "case", "likeness")

# These need no more of git than the list of paths that it once held. The cheap ones come first.
SPARED_BY_TEXT = (
    Reason(it.is_an_import),
    Reason(it.wording_of_a_record),
    Reason(it.outside_the_project),
    Reason(it.short_for_a_live_file, ("likeness",)),
    Reason(it.note_yet_to_write, ("likeness",)),
    Reason(it.kind_of_file, _UNDECLARED),
    Reason(it.in_a_template, ("declared", "likeness")),
    Reason(it.generated, ("declared", "likeness")),
    Reason(it.placeholder, ("declared", "registered", "likeness")),
    Reason(it.nothing_like_it, ("likeness",)),
    Reason(it.not_a_path, _UNDECLARED),
    Reason(it.name_of_an_output, ("former name",)),
    Reason(it.namesake, ("case",)),
    Reason(it.page_of_a_site, ("declared",)),
    Reason(it.sample_markup, ("declared", "likeness")),
    Reason(it.example, ("declared", "former name")),
    Reason(it.copied_from_elsewhere, ("declared",)),
    Reason(it.note_on_a_past_task),
    Reason(it.layout_for_any_project, _UNDECLARED),
    Reason(it.sample_in_a_skill, _UNDECLARED),
    Reason(it.entry_of_a_log, _UNDECLARED),
    Reason(it.said_to_be_gone),
    Reason(it.hypothetical, ("likeness",)),
    Reason(it.folder_to_fill, IN_GIT),
    Reason(it.ignored, ("declared", "registered", *IN_GIT, "likeness")),
)

# These need what evidence.py gathers.
SPARED_BY_EVIDENCE = (
    Reason(it.target_deleted_since, ("declared", "history")),
    Reason(it.folder_that_comes_and_goes, IN_GIT),
    Reason(it.file_that_a_skill_makes, ("history",)),
    Reason(it.new_name_beside_it, IN_GIT),
    Reason(it.story_of_the_past, IN_GIT),
    Reason(it.key_in_the_code, (*IN_GIT, "likeness")),
    Reason(it.made_by_the_code, (*IN_GIT, "likeness")),
)

# The text may be right as it stands, so the finding is a warning and has no fix.
DOUBTED = (
    Reason(it.only_looks_like_ours, ("likeness",)),
    Reason(it.only_the_name_matches, ("former name",)),
    Reason(it.about_the_past, IN_GIT),
    Reason(it.written_afterwards, IN_GIT),
    Reason(it.may_be_made_again, IN_GIT),
    Reason(it.link_of_a_copy, ("declared",)),
)

# The text is wrong, but does too little harm to fail a build. The finding is a warning and keeps its fix.
MINOR = (
    Reason(it.only_the_case_differs, ("case",)),
    Reason(it.still_found_by_its_ending, ("history",)),
    Reason(it.seldom_read, (*IN_GIT, "case")),
    Reason(it.link_in_a_record, ("declared", "history")),
    Reason(it.link_in_raw_html, ("declared",)),
)


def first_reason(table: Iterable[Reason[Suspect]], suspect: Suspect) -> Reason[Suspect] | None:
    for reason in table:
        if (not reason.grounds or suspect.ground in reason.grounds) and reason.applies(suspect):
            return reason
    return None
