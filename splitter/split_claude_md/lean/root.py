"""The order of a lean root."""

from split_claude_md import index
from split_claude_md.lean.roles import Role
from split_claude_md.lean.uses import Sorted, Use
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Part
from split_claude_md.plan import Stretch, lines_of


def root_order(original: OriginalFile, found: Sorted, stretches: list[Stretch]) -> list[Stretch]:
    """The opening, then the sections of rules, then the rest, each in the order that they had."""
    outline = original.outline
    stretches = sorted(stretches, key=lambda stretch: stretch.lines.start)
    sections = [part for part in outline.top_parts() if part.level]
    while len(sections) == 1:
        sections = [part for part in sections[0].children if part.level]
    # A deeper heading would fall under the one that came to stand before it, and a tool's block must keep its place.
    if outline.hand_written or len({section.level for section in sections}) != 1:
        return stretches
    kept = set(lines_of(stretches))
    shown = [section for section in sections if not kept.isdisjoint(section.lines)]
    if shown and found.roles[shown[0]] is Role.OVERVIEW:
        shown = shown[1:]
    earlier = set(index.earlier_lines(original))
    ranks: dict[int, int] = {}
    for section in shown:
        is_first = earlier.isdisjoint(section.lines) and is_mostly_rules(original, found, section, kept)
        ranks |= dict.fromkeys(section.lines, 1 if is_first else 2 if earlier.isdisjoint(section.lines) else 3)
    return sorted(stretches, key=lambda stretch: ranks.get(stretch.lines.start, 0))


def is_mostly_rules(original: OriginalFile, found: Sorted, section: Part, kept: set[int]) -> bool:
    """Orders that were rescued from reference text do not make a section of rules."""
    if found.roles.get(section) in (Role.REFERENCE, Role.PROCEDURE, Role.HISTORY, Role.COMMANDS):
        return False
    leaves = [leaf for leaf in section.leaves() if leaf.lines.start in kept]
    likely = (Use.RULE, Use.DOUBT) if found.roles.get(section) is Role.PRACTICE else (Use.RULE,)
    rules = sum(original.size(leaf.lines) for leaf in leaves if found.uses.get(leaf) in likely)
    return found.holds_rules(section) or rules * 2 > sum(original.size(leaf.lines) for leaf in leaves)
