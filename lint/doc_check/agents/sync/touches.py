"""The claims whose subject a change touched, true or not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain

from doc_check.agents.sync.change import Change, Excerpt, Hunk
from doc_check.agents.sync.passages import Cause, lines_around
from doc_check.api.kinds import (
    FLAGS,
    GLOBS,
    LINES,
    LINK_TARGETS,
    NAMES,
    PATHS,
    PLACED_NAMES,
    SUBCOMMANDS,
    TASKS,
    TREE_ROWS,
)
from doc_check.claims.code.files import CodeFile, Place, is_own, is_remark
from doc_check.claims.line import line_ends
from doc_check.claims.model import Claim, Kind
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core import paths
from doc_check.core.text import decode

# What the JSON calls each kind of claim. Any other is "other".
SORTS = {FLAGS: "flag", NAMES: "symbol", PLACED_NAMES: "symbol", TASKS: "command", SUBCOMMANDS: "command"}
SORTS |= {LINES: "lines", LINK_TARGETS: "file", PATHS: "file", TREE_ROWS: "file", GLOBS: "file"}
MOST_MENTIONS = 8  # a file that more passages name is named in passing, as `package.json` is
LONGEST_BODY = 400  # lines between a definition and a hunk inside it; a passage is not about all of a longer one
_TELLING_WORD = r"(?a)\w{4,}|\d+"  # shorter ones, such as `and` or `for`, are in every passage

_Claims = dict[Kind, list[Claim]]
_LinesByWord = dict[str, dict[CodeFile, dict[int, tuple[Hunk, int]]]]  # each with its hunk, and its number in that
_Touched = Iterator[tuple[Kind, Claim, Cause]]


def touched(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
    explained = set()
    for kind, claim, cause in chain(_names(claims, change, now), _lines(claims, change, now)):
        explained.add(_passage(claim, now))
        yield kind, claim, cause
    for kind, claim, cause in _edited_files(claims, change, now):
        if _passage(claim, now) not in explained:
            yield kind, claim, cause
    yield from _removed_files(claims, change, now)


def _names(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
    by_word = _changed_lines(change)
    for kind in FLAGS, NAMES, TASKS:
        causes: dict[str, Cause | None] = {}
        for claim in claims[kind]:
            if claim.subject not in causes:
                causes[claim.subject] = _redefinition(claim.subject, kind.is_definition, by_word)
            if cause := causes[claim.subject]:
                # A name that many files define cites none, and counts only beside the path of the one that changed.
                is_beside = paths.name(cause.hunk.path) in _passage(claim, now)
                if kind is not NAMES or is_beside or kind.cites(claim, now) or not kind.holds(claim, now):
                    yield kind, claim, cause


def _changed_lines(change: Change) -> _LinesByWord:
    """A line that the change adds as often as it removes it has only moved."""
    sides: list[tuple[Hunk, CodeFile, range]] = []
    balance: Counter[str] = Counter()
    for path, hunks in change.hunks.items():
        if not is_own(path):
            continue
        for hunk in hunks:
            sides += (hunk, hunk.old, hunk.removed), (hunk, hunk.new, hunk.added)
            for line in hunk.removed:
                balance[hunk.old.lines[line].strip()] -= 1
            for line in hunk.added:
                balance[hunk.new.lines[line].strip()] += 1
    by_word: _LinesByWord = defaultdict(lambda: defaultdict(dict))
    for hunk, file, lines in sides:
        changed = []
        for line in lines:
            if balance[file.lines[line].strip()] and _is_code(file.lines[line]):
                changed.append(line)
        if changed:
            changed += _heads(file, changed[0])
        for line in changed:
            for word in re.findall(r"\w+", file.lines[line]):
                by_word[word][file][line] = hunk, line - lines.start
    return by_word


def _redefinition(name: str, is_definition: Callable[[str, Place], bool], by_word: _LinesByWord) -> Cause | None:
    longest_word = max(re.findall(r"\w+", name), key=len)
    for file, lines in by_word[longest_word].items():
        for place in file.places(name):
            if place.line in lines and is_definition(name, place):
                hunk, focus = lines[place.line]
                return Cause(f"the code of `{name}` in `{file.path}` changed", hunk.excerpt(focus))
    return None


def _heads(file: CodeFile, line: int) -> Iterator[int]:
    """The less indented lines above, as indentation shows nesting in any language."""
    depth = _indent(file.lines[line])
    for above in range(line - 1, max(-1, line - LONGEST_BODY), -1):
        text = file.lines[above]
        if _indent(text) < depth and _is_code(text):
            depth = _indent(text)
            yield above


def _is_code(line: str) -> bool:
    """Not a comment, nor the bracket that ends a long signature, whose name is further up."""
    return re.match(r"\s*[^\s)\]{]", line) is not None and not is_remark(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lines(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
    """Those that hold other text now, unless the citation was written for the new code."""
    for claim in claims[LINES]:
        edit = change.files.get(claim.path)
        if edit and now.claimants[claim.path].text[claim.start : claim.end] not in decode(edit.old or b""):
            continue
        first, last = line_ends(claim.subject)
        lines = slice(max(0, first - 1), last)
        for path in LINES.cites(claim, now):
            hunks = [hunk for hunk in change.hunks.get(path, []) if hunk.removed.start < lines.stop]
            if hunks and hunks[0].old.lines[lines] != hunks[0].new.lines[lines]:
                yield LINES, claim, Cause(f"line {claim.subject} of `{path}` holds other code now", hunks[-1].excerpt())


def _edited_files(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
    """If the passage has a word that the file lost, or is about it as a whole. A listing says only that it exists."""
    specific = set()
    for claim in claims[FLAGS] + claims[NAMES] + claims[LINES]:
        specific.add(_passage(claim, now))
    mentions = defaultdict(list)
    for kind in LINK_TARGETS, PATHS:
        for claim in claims[kind]:
            cited = kind.cites(claim, now)
            block = now.claimants[claim.path].block_at(claim.start)
            if len(cited) == 1 and change.hunks.get(cited[0]) and block and block.kind != "code":
                mentions[cited[0]].append((kind, claim))
    for path, found in mentions.items():
        lost = _lost_words(change.hunks[path])
        for kind, claim in found:
            passage = _passage(claim, now)
            if words := lost.keys() & re.findall(_TELLING_WORD, passage):
                hunk, focus = lost[min(words)]
                yield kind, claim, Cause(f"`{path}` no longer has `{min(words)}`", hunk.excerpt(focus))
            elif len(found) <= MOST_MENTIONS and passage not in specific:
                yield kind, claim, Cause(f"`{path}` changed", change.hunks[path][0].excerpt())


def _lost_words(hunks: list[Hunk]) -> dict[str, tuple[Hunk, int]]:
    """Each with the hunk that removed it, and its line in that."""
    kept = set(re.findall(_TELLING_WORD, hunks[0].new.text))
    lost = {}
    for hunk in hunks:
        for focus, line in enumerate(hunk.removed):
            for word in set(re.findall(_TELLING_WORD, hunk.old.lines[line])) - kept:
                lost[word] = hunk, focus
    return lost


def _removed_files(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
    """Whether or not a rule can be sure that the reference is dead."""
    gone = paths.lineages(set(change.deleted))
    if not gone:
        return
    for kind in LINK_TARGETS, PATHS, TREE_ROWS:
        for claim in claims[kind]:
            with suppress(MissingHistoryError):
                if kind.holds(claim, now):
                    continue
                if targets := gone.intersection(kind.cites(claim, now.at(change.commit))):
                    yield kind, claim, _removal(min(targets), change)


def _removal(path: str, change: Change) -> Cause:
    if new := change.renamed.get(path):
        return Cause(f"`{path}` was renamed to `{new}`", Excerpt(new, f"rename from {path}\nrename to {new}"))
    return Cause(f"`{path}` is gone", Excerpt(path, ""))


def _passage(claim: Claim, now: Snapshot) -> str:
    document = now.claimants[claim.path]
    return document.text_of(lines_around(document, document.span(claim.start, claim.end)))
