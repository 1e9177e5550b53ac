"""Whether text tells its reader what to do, and how strongly."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from doc_check.core import words
from doc_check.markdown.prose.sentences import sentences

LANGUAGES = ("en", "ko", "ja", "zh")  # in any other, an order cannot be told from a description
_FENCE = re.compile(r"(?ms)^[ >]*(`{3,}|~{3,}).*?^[ >]*\1")
# Code, addresses and quoted words are mentioned, not said.
_MENTION = re.compile(r"`[^`\n]*`|\]\([^()\s]*\)|https?://\S+|(?<!\w)\"[^\"\n]{1,80}\"(?!\w)")
_CLAUSE_END = re.compile(r"[:;：][*_]*\s+|\s[-–|]\s|\s?[—→]\s?|\s\(")
_OPEN_TASK = re.compile(r"(?m)^[ \t>]*(?:[-*+] )?\[ \] ")
_ORNAMENT = re.compile(r"(?:\[[ xX]\]|[^\w`]|[\d_])*")
_JOINT = re.compile(r",\s+(?:(?:and|but|so|then)\s+)?|\s(?:but|so)\s+")
# After "never" or "always", these show a report and not an order: "never served", "always returns".
_REPORTED = re.compile(
    r"[*_ ]*(?:\w+(?<!e)(?<!emb)ed|\w+(?<![suai])s|been|was|had|got|made|ran|seen|true|false)\b", re.I
)
# After a word that may be a verb, these show a noun: "Build is slow", "Use cases", "Test files live in src".
_AFTER_NOUN = re.compile(r"\s+(?:of|[Cc]ases?|(?:\w+ )?(?:is|are|was|were|has|have|uses|runs|lives?|can|will))\b")


class Force(IntEnum):
    STEP = 1  # "Add a test": an order, a step of some procedure, or a line of a changelog
    ADVICE = 2  # "Prefer small functions"
    DEMAND = 3  # "Always run the tests"
    BAN = 4  # "Never push to main"


class Order(NamedTuple):
    words: str  # those that show it
    force: Force


def strongest_order(text: str, at_least: Force = Force.STEP) -> Order | None:
    """The strongest order in some Markdown, code aside. For a record of the past, ask for `Force.ADVICE`."""
    prose = _MENTION.sub("`code`", _FENCE.sub("", text))
    orders: list[Order] = []
    for sentence in sentences(prose):
        orders += _orders(" ".join(sentence.split()))
    strongest = max(orders, key=lambda order: order.force, default=None)
    if strongest and strongest.force >= at_least:
        return strongest
    return None


def has_open_task(text: str) -> bool:
    """Whether some Markdown has a checkbox that is not ticked, which asks for work as an order does."""
    return bool(_OPEN_TASK.search(text))


def _orders(sentence: str) -> Iterator[Order]:
    for name, force in ("ban", Force.BAN), ("demand", Force.DEMAND), ("advice", Force.ADVICE):
        if match := words.pattern(f"orders.{name}").search(sentence):
            yield Order(match[0], force)
    if label := re.match(rf"({words.source('orders.label')})[*_ ]*[:：][*_ ]*[^*_ ]", _bare(sentence)):
        yield Order(label[1], Force.DEMAND)
    for clause in _CLAUSE_END.split(sentence):
        first, *later = map(_bare, _JOINT.split(clause))
        for part in first, *later:
            yield from _opening_adverb(part)
            # After any other comma, a verb may be one of a list: "It can parse, check and fix files".
            if part is first or words.pattern("orders.condition").match(first):
                yield from _opening_verb(part)


def _opening_adverb(clause: str) -> Iterator[Order]:
    clause = re.sub(r"(?i)^(?:you|please(?= do| never))[*_ ]+", "", clause)
    for name, force in ("opening-ban", Force.BAN), ("opening-demand", Force.DEMAND):
        match = words.pattern(f"orders.{name}").match(clause)
        if match and not clause.startswith("-", match.end()) and not _REPORTED.match(clause, match.end()):
            yield Order(match[0], force)


def _opening_verb(clause: str) -> Iterator[Order]:
    for name, force, fewest_words in ("advising-verb", Force.ADVICE, 2), ("step-verb", Force.STEP, 3):
        match = words.pattern(f"orders.{name}").match(clause)
        if not match or _AFTER_NOUN.match(clause, match.end()):
            continue
        rest = clause[match.end() :].lstrip("*_")
        if re.match(r" [^>=|&/]", rest) and (len(clause.split()) >= fewest_words or "`" in rest or rest.endswith(".")):
            yield Order(match[0], force)


def _bare(clause: str) -> str:
    """With no bullet, number, checkbox, emphasis or emoji before its first word."""
    return _ORNAMENT.sub("", clause, count=1)
