"""What a hunk puts in the place of a name."""

from doc_check.code.code import has
from doc_check.code.declarations import Declaration
from doc_check.code.hunks import Hunk, Side

LONGEST_HUNK = 200  # lines; a longer one is a rewrite, in which position proves nothing
ALIKE = 0.8  # `load_setting` and `load_settings` are one name respelled, but `load_user` and `load_order` are two
_WORDING_BYTES, _WORDING_LINES = 400, 3  # a signature and the start of a body


def replacement(hunk: Hunk, name: str) -> str | None:
    """The one new name that is defined as `name` was, in the same words."""
    if max(len(hunk.removed), len(hunk.added)) > LONGEST_HUNK:
        return None
    gone = _only_on(hunk.old, hunk.removed, hunk.new)
    if not (old := next((each for each in gone if each.name == name), None)):
        return None
    gone = [each for each in gone if each.kind == old.kind]
    fresh = [each for each in _only_on(hunk.new, hunk.added, hunk.old) if each.kind == old.kind]
    if len(fresh) == len(gone):
        new = fresh[gone.index(old)]
        is_one_line = len(hunk.removed) == len(hunk.added) == 1
        if is_one_line or _likeness(_wording(hunk.old, old), _wording(hunk.new, new)) >= ALIKE:
            return new.name
    alike = [each.name for each in fresh if _likeness(_letters(name), _letters(each.name)) >= ALIKE]
    return alike[0] if len(alike) == 1 else None


def _only_on(side: Side, lines: range, other: Side) -> list[Declaration]:
    by_name = {each.name: each for each in side.declared(lines)}
    return [each for each in by_name.values() if not has(other.path, other.code, each.name)]


def _wording(side: Side, declaration: Declaration) -> str:
    """What follows the name: its parameters or value, and the start of its body."""
    following = side.code[declaration.offset : declaration.offset + _WORDING_BYTES].decode("utf-8", "replace")
    return " ".join(following.split("\n")[:_WORDING_LINES]).replace(declaration.name, "")


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def _likeness(one: str, other: str) -> float:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, one, other, autojunk=False).ratio()
