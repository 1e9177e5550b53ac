"""Whether a passage presents a name as the project's own, and as existing today."""

import re

from doc_check.code.declarations import defines
from doc_check.code.mentions import Mention
from doc_check.code.programs import Receiver, receiver
from doc_check.core import words
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.refs.judge.excuses import Surroundings

_ISSUE_NUMBER = r"(?<![\w&/])#\d{2,5}\b"
_WARNED_AGAINST = (
    r"(?i)(?:\b(?:not|never|avoid)|n['’]t)[*_]* "
    r"(?:(?:use|using|call|pass|an?)(?: \w+)? )?(?:`\w+`/)?[`*]*\Z"
)


def speaks_of_today(document: Document, mention: Mention) -> bool:
    around = Surroundings(document, mention.block, mention.start, mention.end)
    if around.is_past_or_denied:
        return False
    if mention.block.kind == "code":
        # A listing may call functions of its own, or ones that stand for the reader's.
        if mention.is_called:
            return not (around.is_hypothetical or _is_defined_in_listing(document, mention.name))
        return not _is_local_variable(mention)
    # "Updated `a`" reports an edit, but "Updated daily. Call `a`" does not.
    opening = mention.block.text[: mention.start - mention.block.start].lstrip("*_ ")
    report = words.pattern("symbols.reported").match(opening)
    return not report or re.search(r"[.,;] ", opening) is not None


def is_record_or_warning(document: Document, mention: Mention) -> bool:
    """Whether the line tells of work done, or warns against the name. Either stays true when the name goes."""
    around = Surroundings(document, mention.block, mention.start, mention.end)
    if mention.block.kind == "code":
        return around.is_under_a_date
    line = document.line_at(mention.start)
    if around.tells_of_the_past or around.is_under_a_date or re.search(_ISSUE_NUMBER, document.line_text(line)):
        return True
    return re.search(_WARNED_AGAINST, document.text[document.offset(line) : mention.start]) is not None


def is_foreign(project: Project, document: Document, mention: Mention, definer: str) -> bool:
    """Whether it is a flag that every program has, or one given to another program than the file `definer`."""
    return mention.is_flag and receiver(project, document, mention, definer) is Receiver.ANOTHER


def _is_defined_in_listing(document: Document, name: str) -> bool:
    listings = (block for block in document.blocks if block.kind == "code" and name in block.text)
    return any(defines("listing", block.text.encode(), name) for block in listings)


def _is_local_variable(mention: Mention) -> bool:
    """A script that sets a variable without exporting it has it for itself, if it computes or reads the value."""
    script, name = mention.block.text, re.escape(mention.name)
    if "$" not in script or not re.search(rf"(?m)^\s*{name}=", script):
        return False
    return re.search(rf'\$\{{?{name}\b|{name}="?\$\(', script) is not None
