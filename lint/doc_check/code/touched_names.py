"""What a change did to the flags, symbols and keys that documents name."""

from collections.abc import Iterator

from doc_check.code.change import Change
from doc_check.code.code import Code, is_remark, words
from doc_check.code.declarations import Declaration, defines
from doc_check.code.dropped import dropped_in
from doc_check.code.hunks import Hunk, Side
from doc_check.code.passages import Cause
from doc_check.code.roles import is_ours

LONGEST_BODY = 400  # lines between a definition and a hunk inside it; a passage is not about all of a longer one


def touched_names(change: Change, code: Code, names: set[str]) -> dict[str, Cause]:
    """The strongest cause for each name: it is gone, else its definition changed, else its body did."""
    own = [hunk for hunk in change.all_hunks if is_ours(hunk.old.path) or is_ours(hunk.path)]
    causes: dict[str, Cause] = {}
    for name, cause in [*_lost(change, code, names), *_redefined(change, own, names), *_rewritten(change, own)]:
        if name in names and (name not in causes or (cause.false and not causes[name].false)):
            causes[name] = cause
    return causes


def _lost(change: Change, code: Code, names: set[str]) -> Iterator[tuple[str, Cause]]:
    removals: dict[str, list[tuple[Hunk, int]]] = {}
    for hunk in change.all_hunks:
        # Where a name was defined, or else first used.
        places: dict[str, int] = {}
        for each in hunk.old.declared(hunk.removed, names):
            places.setdefault(each.name, hunk.old.line_at(each.offset))
        for line in hunk.removed:
            for word in _live_words(hunk.old.lines[line]):
                places.setdefault(word.decode(), line)
        for name, line in places.items():
            if name in names:
                removals.setdefault(name, []).append((hunk, line - hunk.removed.start))
    for name in sorted(code.absent(set(removals))):
        for hunk, focus in removals[name]:
            old = hunk.old
            found = defines(old.path, old.code, name) if is_ours(old.path) else None
            kind = found.kind if found and old.line_at(found.offset) in hunk.removed else None
            if kind and (dropped := dropped_in(code, name, kind, [hunk], "in this change")):
                yield name, Cause(str(dropped), hunk.excerpt(focus), false=True)
            yield name, Cause(f"`{old.path}` was the last file to use `{name}`", hunk.excerpt(focus))


def _redefined(change: Change, hunks: list[Hunk], names: set[str]) -> Iterator[tuple[str, Cause]]:
    for hunk in hunks:
        for side, lines in (hunk.old, hunk.removed), (hunk.new, hunk.added):
            for each in side.declared(lines, names):
                if not change.is_moved(side.lines[line := side.line_at(each.offset)]):
                    reason = f"a definition of `{each.name}` in `{side.path}` changed"
                    yield each.name, Cause(reason, hunk.excerpt(line - lines.start))


def _rewritten(change: Change, hunks: list[Hunk]) -> Iterator[tuple[str, Cause]]:
    for hunk in hunks:
        for side, lines in (hunk.old, hunk.removed), (hunk.new, hunk.added):
            changed = (at for at in lines if _live_words(side.lines[at]) and not change.is_moved(side.lines[at]))
            line = next(changed, None) if hunk.old.code and hunk.new.code else None
            for each in _enclosing(side, line) if line is not None else ():
                reason = f"the code of `{each.name}` in `{side.path}` changed"
                yield each.name, Cause(reason, hunk.excerpt())


def _enclosing(side: Side, line: int) -> list[Declaration]:
    """What the line itself or the nearest less indented one defines, as indentation shows nesting in any language."""
    depth = _indent(side.lines[line]) + 1
    for above in range(line, max(-1, line - LONGEST_BODY), -1):
        text = side.lines[above]
        # A line that starts by closing a bracket ends a long signature, whose name is further up.
        if text.strip() and _indent(text) < depth and not is_remark(text) and text.strip()[:1] not in b")]{":
            depth = _indent(text)
            found = side.declared(range(above, above + 1))
            if text.rstrip().endswith(b"("):
                found += [each for each in side.declared(range(above + 1, above + 3)) if each.kind == "flag"]
            if found or not depth:
                return found
    return []


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _live_words(line: bytes) -> list[bytes]:
    return [] if is_remark(line) else words(line)
