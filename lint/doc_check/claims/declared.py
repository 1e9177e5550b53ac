"""The mentions of a `[[fact]]`, whose source the configuration declares."""

import json
import re
from collections.abc import Iterator
from typing import Any

from doc_check.claims.counts import NO_BOUND
from doc_check.claims.judge import judge_of
from doc_check.claims.manifests import declaration, parsed
from doc_check.claims.mentions import is_in_running_text
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.names import NAMES
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core import paths
from doc_check.core.config.model import FactSettings
from doc_check.core.errors import UnreadableError
from doc_check.core.text import decode
from doc_check.history.past import UNCOMMITTED
from doc_check.history.wording import Line
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Piece

_MARKUP = r"[*_`]*"
_SPACE = rf"{_MARKUP}(?:[ \t]+|[ \t]*\n[ \t>]*){_MARKUP}"
# Not a part of a longer number, nor an end of a range such as 3-5.
_INTEGER = r"(?<![\d.,])(?<!\d[-–~])(?:\d{1,3}(?:,\d{3})+|\d+)(?!\d|[.,–~-]\d)"
_VERSION = r"(?<![\d.])\d+(?:\.\d+)*(?:-[A-Za-z0-9]+(?:\.[A-Za-z0-9]+)*)?(?!\d)"
_WORD = r"(?<![A-Za-z0-9./@-])[A-Za-z0-9/@~^<>=](?:[A-Za-z0-9_./@:+=-]*[A-Za-z0-9/])?"
_DELIMITED = r"(?<=`)[^`\s][^`\n]*(?=`)|(?<=\*\*)[^*`\s][^*`\n]*(?=\*\*)"
_SMALL_NUMBER = r"\d\d?"  # any text has many, so two are often equal by chance


class Facts(Kind):
    """The subject is what stands in the gap, and the context the fact's `says` and its source."""

    name = "fact"

    def settings(self, now: Snapshot) -> tuple[str, ...]:
        found = []
        for fact in now.project.config.facts:
            if value := value_of(fact, now)[0]:
                found.append(json.dumps([fact.says, _origin(fact), _pattern(fact.says, value)]))
        return tuple(found)

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for setting in settings:
            says, origin, pattern = json.loads(setting)
            for match in re.finditer(pattern, document.text):
                yield Claim(document.path, *match.span("gap"), " ".join(match["gap"].split()), (says, origin))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        stated = claim.subject
        value = value_of(_fact(claim, snapshot), snapshot)[0]
        if value.isdecimal():
            return stated.replace(",", "") == value
        # "3.12" is true of 3.12.4.
        return stated == value or (stated[0].isdigit() and value.startswith(f"{stated}."))

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        source = _fact(claim, snapshot).value
        if not source:
            return []
        return [source[0]]

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        commit = self.broken_in(claim, then, now)
        fault = _contradiction(claim, now, is_meant=True)
        return fault._replace(message=f"{fault.message}; it changed {when(commit)}", commit=commit)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        return _contradiction(claim, now, _came_with_the_fact(claim, now))


def _fact(claim: Claim, snapshot: Snapshot) -> FactSettings:
    facts = {(fact.says, _origin(fact)): fact for fact in snapshot.project.config.facts}
    says, origin = claim.context
    return facts[says, origin]


def _origin(fact: FactSettings) -> str:
    if fact.files:
        return ", ".join(fact.files.patterns)
    return "#".join(fact.value or ())


def _contradiction(claim: Claim, now: Snapshot, is_meant: bool) -> Fault:
    fact = _fact(claim, now)
    value = value_of(fact, now)[0]
    fault = Fault(f"this says {claim.subject}, but `{_origin(fact)}` gives {value}", successor=value)
    is_private = False
    if fact.value:
        path, key = fact.value
        fault = fault._replace(related=(declaration(now, path, key.rpartition(".")[2], value),))
        # An edit that is not staged may be a local secret.
        is_private = path not in now.repo.listing.sparse and bool(now.repo.private([path]))
    has_no_certain_end = " " in value and " " not in claim.subject
    if not is_meant or has_no_certain_end or _may_tell_of_another_thing(claim, now):
        return fault._replace(is_certain=False)
    if is_private:
        return fault
    if value.isdecimal() and "," in claim.subject:
        value = f"{int(value):,}"
    return fault._replace(edits=(Piece(value, claim.start, claim.end),))


def _may_tell_of_another_thing(claim: Claim, now: Snapshot) -> bool:
    """The same words may give another program's port, or a phase's number, and still have equalled the source."""
    if not re.fullmatch(_SMALL_NUMBER, claim.subject):
        return claim.subject[0].isdigit() and NAMES.holds(claim, now)  # something in the code has that figure still
    document = now.project.library.open(claim.path)
    if not is_in_running_text(document, claim.start) or not re.compile(NO_BOUND).match(document.text, claim.start):
        return True
    for other in judge_of(now.project).claims(FACTS, document):
        is_alike = other.subject == claim.subject and other.context == claim.context
        if is_alike and other != claim and is_in_running_text(document, other.start):
            return True
    return False


def _came_with_the_fact(claim: Claim, now: Snapshot) -> bool:
    """Whether it is the fact's only match, in running text, and one change wrote both."""
    project = now.project
    config = now.project.config.source
    document = project.library.open(claim.path)
    if not config or not is_in_running_text(document, claim.start):
        return False
    for each in project.documents(sorted({*project.corpus, claim.path})):
        for other in judge_of(project).claims(FACTS, each):
            if other != claim and other.context == claim.context:
                return False
    if not now.head:
        return True
    start = max(0, config.text.find(claim.context[0]))
    says = Line.around(config, start, start + len(claim.context[0]))
    line = Line.around(document, claim.start, claim.end)
    dates = now.repo.history.dates([line, says])
    return not dates[line].is_cut_short and dates[line].first_written == dates[says].first_written


def _pattern(says: str, value: str) -> str:
    gap = rf"{_DELIMITED}|{_literal(value)}(?![A-Za-z0-9_/-]|\.\w)|{_WORD}"
    if value.isdecimal():
        gap = _INTEGER
    elif re.fullmatch(_VERSION, value):
        gap = _VERSION
    before, _, after = says.strip().partition("{}")
    pattern = rf"(?i:{_literal(before)}){_MARKUP}(?P<gap>{gap}){_MARKUP}(?i:{_literal(after)})"
    if re.match(r"\s*[A-Za-z0-9{]", says):
        pattern = f"(?<![A-Za-z0-9]){pattern}"
    if re.search(r"[A-Za-z0-9}]\s*\Z", says):
        pattern = f"{pattern}(?![A-Za-z0-9])"
    return pattern


def _literal(text: str) -> str:
    """The words with any wrapping and emphasis between them."""
    words = []
    for word in re.split(r"\s+", text):
        words.append(re.escape(word).replace(":", f"{_MARKUP}:"))
    return _SPACE.join(words)


def value_of(fact: FactSettings, snapshot: Snapshot) -> tuple[str, str]:
    """The value, which is empty when there is nothing to hold the mentions to, and why it cannot be read."""
    return snapshot.once(fact, lambda: _read(fact, snapshot))


def _read(fact: FactSettings, snapshot: Snapshot) -> tuple[str, str]:
    if fact.files:
        count = sum(1 for path in snapshot.files if fact.files.match(path))
        return str(count or ""), ""  # with no file, the glob has gone stale, and not every mention
    assert fact.value
    path, key = fact.value
    try:
        value = _look_up(_parsed(path, decode(_content(path, snapshot))), key)
    except UnreadableError as error:
        return "", f"`{path}`: {error.cause}"
    except MissingHistoryError:
        if snapshot.commit != UNCOMMITTED:
            raise
        return "", ""  # a checkout that is both sparse and partial
    text = str(value).strip()
    if value is None:
        return "", f"`{path}`: it has no `{key}`"
    if isinstance(value, dict | list) or not text or "\n" in text:
        return "", f"`{path}`: `{key}` is not one number or one line of text"
    if isinstance(value, bool):
        return text.lower(), ""
    return text, ""


def _content(path: str, snapshot: Snapshot) -> bytes:
    """The value goes into reports and documents, so its file must be as public as they are."""
    repo = snapshot.repo
    if snapshot.commit != UNCOMMITTED or path in repo.listing.sparse:
        return snapshot.read(path) or b""
    data = repo.read(path)
    real = repo.find(path) or path
    if not repo.git and repo.ignored(real):
        raise UnreadableError(path, "it is ignored, so it may be private")
    if repo.git and real not in repo.overlay and not repo.git.tracks(real):
        raise UnreadableError(path, "git does not track it, so it may be private")
    if repo.filtered([real]):
        raise UnreadableError(path, "git stores it through a filter, so it may be private")
    return data


def _parsed(path: str, text: str) -> Any:
    extension = paths.extension(path)
    try:
        if extension in ("toml", "json"):
            return parsed(path, text)
        if extension in ("yaml", "yml"):
            return _yaml(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(path, f"it is not valid {extension.upper()}: {error}") from None
    raise UnreadableError(path, "only TOML, JSON and YAML files can be read")


def _yaml(text: str) -> Any:
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None


def _look_up(table: Any, key: str) -> Any:
    """A dotted key, in which a number picks from a list, and a name may itself hold dots."""
    if isinstance(table, list):
        table = {str(index): each for index, each in enumerate(table)}
    if not isinstance(table, dict):
        return None
    for name, inner in table.items():
        if key.startswith(f"{name}."):
            found = _look_up(inner, key.removeprefix(f"{name}."))
            if found is not None:
                return found
    return table.get(key)


FACTS = Facts()
