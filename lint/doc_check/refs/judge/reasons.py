"""The reasons to spare a reference, and to doubt a finding. In each table, the first that applies decides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from doc_check.refs.judge import by_evidence, by_text, doubts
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
    Reason(by_text.is_an_import),
    Reason(by_text.wording_of_a_record),
    Reason(by_text.outside_the_project),
    Reason(by_text.short_for_a_live_file, ("likeness",)),
    Reason(by_text.note_yet_to_write, ("likeness",)),
    Reason(by_text.kind_of_file, _UNDECLARED),
    Reason(by_text.in_a_template, ("declared", "likeness")),
    Reason(by_text.generated, ("declared", "likeness")),
    Reason(by_text.placeholder, ("declared", "registered", "likeness")),
    Reason(by_text.nothing_like_it, ("likeness",)),
    Reason(by_text.faint_likeness, ("likeness",)),
    Reason(by_text.unproven_in_a_followed_document, ("likeness",)),
    Reason(by_text.folder_made_later, ("likeness",)),
    Reason(by_text.run_in_another_folder, ("history",)),
    Reason(by_text.not_a_path, _UNDECLARED),
    Reason(by_text.name_of_an_output, ("former name",)),
    Reason(by_text.any_file_of_that_name, ("former name", "likeness")),
    Reason(by_text.namesake, ("case",)),
    Reason(by_text.page_of_a_site, ("declared",)),
    Reason(by_text.sample_markup, ("declared", "likeness")),
    Reason(by_text.example, ("declared", "former name")),
    Reason(by_text.copied_from_elsewhere, ("declared",)),
    Reason(by_text.note_on_a_past_task),
    Reason(by_text.out_of_use),
    Reason(by_text.page_that_nobody_opens, ("declared", *_UNDECLARED)),
    Reason(by_text.layout_for_any_project, _UNDECLARED),
    Reason(by_text.sample_in_a_skill, _UNDECLARED),
    Reason(by_text.entry_of_a_log, _UNDECLARED),
    Reason(by_text.said_to_be_gone),
    Reason(by_text.hypothetical, ("likeness",)),
    Reason(by_text.folder_to_fill, IN_GIT),
    Reason(by_text.ignored, ("declared", "registered", *IN_GIT, "likeness")),
    Reason(by_text.reported_above, ("declared", "likeness")),
)

# These need what evidence.py gathers.
SPARED_BY_EVIDENCE = (
    Reason(by_evidence.target_deleted_since, ("declared", "history")),
    Reason(by_evidence.folder_that_comes_and_goes, IN_GIT),
    Reason(by_evidence.file_that_a_skill_makes, ("history",)),
    Reason(by_evidence.may_be_absent, IN_GIT),
    Reason(by_evidence.new_name_beside_it, IN_GIT),
    Reason(by_evidence.mapped_to_its_successor, IN_GIT),
    Reason(by_evidence.removal_cited, IN_GIT),
    Reason(by_evidence.story_of_the_past, IN_GIT),
    Reason(by_evidence.key_in_the_code, (*IN_GIT, "likeness")),
    Reason(by_evidence.made_by_the_code, (*IN_GIT, "likeness")),
)

# The text may be right as it stands, so the finding is a warning and has no fix.
DOUBTED = (
    Reason(doubts.only_looks_like_ours, ("likeness",)),
    Reason(doubts.only_the_name_matches, ("former name",)),
    Reason(doubts.about_the_past, IN_GIT),
    Reason(doubts.written_afterwards, IN_GIT),
    Reason(doubts.new_name_nearby, IN_GIT),
    Reason(doubts.may_be_made_again, IN_GIT),
    Reason(doubts.output_of_a_skill, IN_GIT),
    Reason(doubts.link_of_a_copy, ("declared",)),
)

# The text is wrong, but does too little harm to fail a build. The finding is a warning and keeps its fix.
MINOR = (
    Reason(doubts.only_the_case_differs, ("case",)),
    Reason(doubts.still_found_by_its_ending, ("history",)),
    Reason(doubts.seldom_read, (*IN_GIT, "case")),
    Reason(doubts.only_an_example, IN_GIT),
    Reason(doubts.link_in_a_record, ("declared", "history")),
    Reason(doubts.link_in_raw_html, ("declared",)),
)


def first_reason(table: Iterable[Reason[Suspect]], suspect: Suspect) -> Reason[Suspect] | None:
    for reason in table:
        if (not reason.grounds or suspect.ground in reason.grounds) and reason.applies(suspect):
            return reason
    return None
