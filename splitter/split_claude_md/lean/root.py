"""The order of a lean root, and what it imports if it is still too long."""

from doc_check.core import words
from split_claude_md import index
from split_claude_md.destinations import Namer
from split_claude_md.frame import Frame
from split_claude_md.lean.roles import Role
from split_claude_md.lean.sorting import Sorted, Use
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Part
from split_claude_md.packing import Group, Packer, Portion, weight
from split_claude_md.plan import Plan, Route, Stretch, lines_of, without
from split_claude_md.planner import named_files, sorted_by_topic
from split_claude_md.rewrite import root_lines


def root_order(original: OriginalFile, found: Sorted, stretches: list[Stretch]) -> list[Stretch]:
    """The opening, then the sections of rules, then the rest, each in the order that they had."""
    outline = original.outline
    stretches = sorted(stretches, key=lambda stretch: stretch.lines.start)
    sections = [part for part in outline.top_parts() if part.level]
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
        is_first = earlier.isdisjoint(section.lines) and _is_mostly_rules(original, found, section, kept)
        ranks |= dict.fromkeys(section.lines, 1 if is_first else 2 if earlier.isdisjoint(section.lines) else 3)
    return sorted(stretches, key=lambda stretch: ranks.get(stretch.lines.start, 0))


def _is_mostly_rules(original: OriginalFile, found: Sorted, section: Part, kept: set[int]) -> bool:
    """Orders that were rescued from reference text do not make a section of rules."""
    if found.roles[section] in (Role.REFERENCE, Role.PROCEDURE, Role.HISTORY, Role.COMMANDS):
        return False
    leaves = [leaf for leaf in section.leaves() if leaf.lines.start in kept]
    rules = sum(original.size(leaf.lines) for leaf in leaves if found.uses[leaf] is Use.RULE)
    return found.holds_rules(section) or rules * 2 > sum(original.size(leaf.lines) for leaf in leaves)


def with_overflow(
    original: OriginalFile, frame: Frame, plan: Plan, route: Route, bound: set[int], taken: set[str]
) -> Plan:
    """Move whole topics to files that load with the root, from its end on, until it is within the limit."""
    route = Route.RULE if original.is_rule else route
    if len(root_lines(original, frame, plan)) <= original.limit or original.refusal_of(route):
        return plan
    namer, packer = Namer(original, route), Packer(original, frame)
    if not namer.is_usable:
        return plan
    position = {line: at for at, line in enumerate(lines_of(plan.root))}
    groups = _movable_topics(original, packer, plan, bound)
    groups.sort(key=lambda group: -min(position[portion.lines[0]] for portion in group.portions))
    result = plan
    for count in range(1, len(groups) + 1):
        moved = {line for group in groups[:count] for portion in group.portions for line in portion.lines}
        if len(position) - len(moved) > original.limit and count < len(groups):
            continue
        files = named_files(original, packer, namer, groups[:count], set(taken))
        result = plan._replace(root=without(plan.root, moved), files=[*files, *plan.files])
        if len(root_lines(original, frame, result)) <= original.limit:
            break
    return result


def _movable_topics(original: OriginalFile, packer: Packer, plan: Plan, bound: set[int]) -> list[Group]:
    free = set(lines_of(stretch for stretch in plan.root if not stretch.is_repeat))
    for line in bound:
        free.difference_update(original.outline.leaf_at(line).lines)
    earlier = set(index.earlier_lines(original))
    portions = []
    for section in original.outline.top_parts():
        lines = [line for line in section.lines if line in free]
        is_urgent = words.pattern("topics.read-first").search(section.title) and len(lines) < original.limit // 2
        if lines and section.level and not is_urgent and earlier.isdisjoint(section.lines):
            portions.append(Portion(section, lines))
    groups = packer.by_topic(list(sorted_by_topic(original, portions))) if portions else []
    return [group for group in groups if weight(group.portions) > 1]
