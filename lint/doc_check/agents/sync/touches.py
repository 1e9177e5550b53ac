"""The claims whose subject a change touched, true or not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from doc_check.agents.sync.change import Change, Hunk
from doc_check.agents.sync.passages import Cause, lines_around
from doc_check.api.kinds import GLOBS, LINES, LINK_TARGETS, PATHS, TREE_ROWS
from doc_check.api.names import FLAGS, NAMES, PLACED_NAMES, SUBCOMMANDS, TASKS
from doc_check.claims.code.files import CodeFile, Place, is_own, is_remark
from doc_check.claims.model import Claim, Kind
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.core.text import decode

# What the JSON calls each kind of claim. Any other is "other".
SORTS = {FLAGS: "flag", NAMES: "symbol", PLACED_NAMES: "symbol", TASKS: "command", SUBCOMMANDS: "command"}
SORTS |= {LINES: "lines", LINK_TARGETS: "file", PATHS: "file", TREE_ROWS: "file", GLOBS: "file"}
MOST_MENTIONS = 8  # a file that more passages name is named in passing, as `package.json` is
LONGEST_BODY = 400  # lines between a definition and a hunk inside it; a passage is not about all of a longer one

_Claims = dict[Kind, list[Claim]]
_LinesByWord = dict[str, dict[CodeFile, dict[int, tuple[Hunk, int]]]]  # each with its hunk, and its number in that
_Touched = Iterator[tuple[Kind, Claim, Cause]]


def touched(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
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
    yield from _lines(claims, change, now)
    yield from _files(claims, change, now)


def _changed_lines(change: Change) -> _LinesByWord:
    """A line that the change adds as often as it removes it has only moved."""
    sides: list[tuple[Hunk, CodeFile, range]] = []
    balance: Counter[str] = Counter()
    for path in filter(is_own, change.hunks):
        for hunk in change.hunks[path]:
            sides += (hunk, hunk.old, hunk.removed), (hunk, hunk.new, hunk.added)
            balance.subtract(map(str.strip, hunk.old.lines[hunk.removed.start : hunk.removed.stop]))
            balance.update(map(str.strip, hunk.new.lines[hunk.added.start : hunk.added.stop]))
    by_word: _LinesByWord = defaultdict(lambda: defaultdict(dict))
    for hunk, file, lines in sides:
        changed = [line for line in lines if balance[file.lines[line].strip()] and _is_code(file.lines[line])]
        if changed:
            changed += _heads(file, changed[0])
        for line in changed:
            for word in re.findall(r"\w+", file.lines[line]):
                by_word[word][file][line] = hunk, line - lines.start
    return by_word


def _redefinition(name: str, is_definition: Callable[[str, Place], bool], by_word: _LinesByWord) -> Cause | None:
    for file, lines in by_word[max(re.findall(r"\w+", name), key=len)].items():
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
        numbers = re.findall(r"(?<![C\d])\d+", claim.subject)
        lines = slice(max(0, int(numbers[0]) - 1), int(numbers[-1]))
        for path in LINES.cites(claim, now):
            hunks = [hunk for hunk in change.hunks.get(path, []) if hunk.removed.start < lines.stop]
            if hunks and hunks[0].old.lines[lines] != hunks[0].new.lines[lines]:
                yield LINES, claim, Cause(f"line {claim.subject} of `{path}` holds other code now", hunks[-1].excerpt())


def _files(claims: _Claims, change: Change, now: Snapshot) -> _Touched:
    """Those that were edited, if the passage is about the file as a whole. A listing says only that it exists."""
    specific = {_passage(claim, now) for claim in claims[FLAGS] + claims[NAMES] + claims[LINES]}
    mentions = defaultdict(list)
    for kind in LINK_TARGETS, PATHS:
        for claim in claims[kind]:
            cited = kind.cites(claim, now)
            block = now.claimants[claim.path].block_at(claim.start)
            if len(cited) == 1 and change.hunks.get(cited[0]) and block and block.kind != "code":
                mentions[cited[0]].append((kind, claim))
    for path, found in mentions.items():
        for kind, claim in found:
            if len(found) <= MOST_MENTIONS and _passage(claim, now) not in specific:
                yield kind, claim, Cause(f"`{path}` changed", change.hunks[path][0].excerpt())


def _passage(claim: Claim, now: Snapshot) -> str:
    document = now.claimants[claim.path]
    return document.text_of(lines_around(document, document.span(claim.start, claim.end)))
