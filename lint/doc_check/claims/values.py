"""A value beside its key, such as a weight or a default."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_check.claims.code.files import CodeFile, Place, is_own
from doc_check.claims.code.kind import CodeKind
from doc_check.claims.code.present import present_code
from doc_check.claims.mentions import is_coined, mentions, mentions_with_a_figure
from doc_check.claims.model import Claim, Fault, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core.findings import Related, Span
from doc_check.core.store import Key, StoreTable
from doc_check.markdown.document import Document

_NUMBER = r"(?P<value>\d{1,3}(?:[,_]\d{3})+|\d{1,12}(?:\.\d{1,6})?)(?:m?s|[LFf])?(?![\w%]|[.,:/–-]\d| ?[-+*/x×] ?\d)"
_WORD = r"(?P<value>[A-Za-z][\w.-]*+)"
_KEY = r"(?P<key>[A-Za-z_][A-Za-z0-9_]{2,}+|--[a-z][a-z-]++)"
_IN_A_SPAN = (
    rf"`(?:\w+\.)*{_KEY}`\** ?(?:[(:=—-] ?)?(?:is set to |(?:[^\W\d]+:? ){{0,2}})[`*]*{_NUMBER}",
    rf"`(?:\w+\.)*{_KEY}`\** \(?(?i:defaults?(?: to| is|:)?) [`\"]+{_WORD}[`\"]",
)
_IN_TEXT = rf"(?<![\w/-]){_KEY}(?:[\"`*]* ?(?P<sign>[:=])| is| defaults to| \((?:default:?)?| weight)[ `*\"]*{_NUMBER}"
# What may stand between a key and its value in the code: a type, a call that takes a default, or a fallback.
_VALUE_IN_CODE = (
    r"[\"']?\]?(?:(?: *: *[\w\[\]<>|. ]+?| \w+)? *:?=(?!=)| *:(?!:)|(?<=[\"']),(?:[^()]*default *=)?"
    r"|\)? *(?:\|\||\?\?|\bor\b)) *(?:[\w.:]+\((?:default *= *)?)?[\"']?"
    rf"(?:{_NUMBER}|(?P<word>(?<=[\"'])[A-Za-z][\w.-]*(?=[\"'])|(?i:true|false)\b))"
)
_SETTERS = StoreTable[Key, list[list[str]]]("lines that set a value")  # by commit and subject


class Setting(NamedTuple):
    key: str
    value: str
    span: Span


class Values(CodeKind):
    """A subject is `key=value`."""

    name = "value"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        found = {}
        for key, start, written in _pairs(document):
            found[start] = Claim(document.path, start, start + len(written), f"{key}={_plain(written)}")
        yield from found.values()

    def covers(self, path: str) -> bool:
        return is_own(path)

    def spellings(self, subject: str) -> list[str]:
        key = subject.partition("=")[0]
        return list(dict.fromkeys([key, key.lower(), key.upper(), key.capitalize()]))

    def is_use(self, subject: str, place: Place) -> bool:
        match = re.match(_VALUE_IN_CODE, place.after)
        return match is not None and _plain(match["value"] or match["word"]) == subject.partition("=")[2]

    def is_definition(self, subject: str, place: Place) -> bool:
        return True

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        """The one line that had the value must still be there, with another."""

        def setters() -> list[list[str]]:
            found = []
            for old in self.definitions(claim, then):
                if len(self.set_after(old.file, old.name, old.before)) == 1:
                    found.append([old.file.path, old.name, old.before])
            return found

        for path, name, before in now.repo.store.one(_SETTERS, (then.commit, claim.subject), setters):
            settings = self.set_after(present_code(now).file(path), name, before)
            if len(settings) == 1:
                key, value, span = settings[0]
                commit = self.dropped(claim, path, then, now)[0]
                message = f"`{key}` in `{path}` changed {when(commit)}, and is {value} now"
                return Fault(message, commit, value, related=(Related(path, span, "set here"),))
        return None

    def set_after(self, file: CodeFile, name: str, before: str) -> list[Setting]:
        """Each value that the file sets on a line which starts as `before` does."""
        found = []
        for place in file.places(name):
            match = re.match(_VALUE_IN_CODE, place.after)
            if match and place.before.strip() == before.strip():
                span = file.span(place.start, place.start + len(name))
                found.append(Setting(name, match["value"] or match["word"], span))
        return found


def _pairs(document: Document) -> Iterator[tuple[str, int, str]]:
    """Each key, with the offset and text of its value."""
    for match in mentions_with_a_figure(document, _IN_TEXT):
        # A plain word stands beside a whole number by chance, unless the two make up an entry.
        opens_line = document.line_text(document.line_at(match.start())).lstrip(" *-").startswith(match["key"])
        if is_coined(match["key"]) or match["value"].startswith("0.") or (match["sign"] and opens_line):
            yield match["key"], match.start("value"), match["value"]
    for shape in _IN_A_SPAN:
        for match in mentions(document, shape):
            yield match["key"], match.start("value"), match["value"]
    yield from _pairs_in_tables(document)


def _pairs_in_tables(document: Document) -> Iterator[tuple[str, int, str]]:
    """The key is the first cell. The value is the only number, or a word in the column of defaults."""
    for row in document.blocks:
        if row.kind != "row" or not row.parent or not row.children:
            continue
        key = re.fullmatch(rf"[`*]*(?:\w+\.)*{_KEY}[`*]*", row.children[0].text)
        if not key:
            continue
        values = []
        for head, cell in zip(row.parent.children[0].children[1:], row.children[1:], strict=False):
            value = re.fullmatch(rf"[`*\"]*{_NUMBER}[`*\"]*", cell.text)
            if not value and "default" in head.text.lower():
                value = re.fullmatch(rf"[`\"]+{_WORD}[`\"]+", cell.text)
            if value:
                values.append((key["key"], cell.start + value.start("value"), value["value"]))
        if len(values) == 1:
            yield values[0]


def _plain(written: str) -> str:
    """So that 0.5 equals 0.50, 1,000 equals 1_000, and True equals true."""
    if not written[:1].isdigit():
        return written.lower()
    return str(float(written.replace(",", "")))


VALUES = Values()
