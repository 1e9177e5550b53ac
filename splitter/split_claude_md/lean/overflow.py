"""What a lean root imports, if the text that must stay loaded is still over the limit."""

from bisect import bisect_left
from collections.abc import Iterator

from doc_check.core import words
from split_claude_md.destinations import Namer
from split_claude_md.frame import Frame
from split_claude_md.lean.root import is_mostly_rules
from split_claude_md.lean.uses import Sorted, Use
from split_claude_md.original import OriginalFile
from split_claude_md.packing import Packer, Portion, weight
from split_claude_md.plan import Destination, Plan, Route, Stretch, lines_of, without
from split_claude_md.planner import named_files
from split_claude_md.rewrite import root_lines
from split_claude_md.topics import CONTEXT, CONVENTIONS, titled_topic

ROOM_TO_GROW = 0.1  # of the limit, so that the next rule does not take the root over it again


class Overflow:
    def __init__(self, original: OriginalFile, frame: Frame, found: Sorted, route: Route) -> None:
        self._original = original
        self._frame = frame
        self._found = found
        self._route = Route.RULE if original.is_rule else route

    def relieved(self, plan: Plan, taken: set[str]) -> Plan:
        """The root keeps as many sections as fit, and first those of rules."""
        original = self._original
        size = len(root_lines(original, self._frame, plan))
        if size <= original.limit or original.refusal_of(self._route):
            return plan
        namer = Namer(original, self._route)
        candidates = self._candidates(plan) if namer.is_usable else []
        result, room = plan, weight(candidates)
        while size > original.limit and room > 0:
            room -= size - int(original.limit * (1 - ROOM_TO_GROW))
            leaving = _not_fitting(candidates, room)
            moved = {line for portion in leaving for line in portion.lines}
            files = self._files(plan, leaving, namer, set(taken))
            result = plan._replace(root=without(plan.root, moved), files=[*files, *plan.files])
            size = len(root_lines(original, self._frame, result))
        return result

    def _candidates(self, plan: Plan) -> list[Portion]:
        """The sections that could leave, from the one with the best claim to stay."""
        kept = set(lines_of(plan.root))
        free = set(kept)
        for leaf, use in self._found.uses.items():
            if use in (Use.BOUND, Use.DAILY):
                free.difference_update(leaf.lines)
        ranked = []
        for part in self._original.outline.top_parts():
            for portion in self._sections(Portion(part, [line for line in part.lines if line in free])):
                is_rules = is_mostly_rules(self._original, self._found, portion.node, kept)
                is_urgent = is_rules and words.pattern("roles.urgent").search(portion.node.title)
                topic = titled_topic(portion.node.title) or (CONVENTIONS if is_rules else CONTEXT)
                ranked.append((0 if is_urgent else 1 if is_rules else 2, portion._replace(topic=topic)))
        return [portion for _, portion in sorted(ranked, key=lambda each: each[0])]

    def _sections(self, portion: Portion) -> Iterator[Portion]:
        """One that is too long for a file leaves by its parts. A heading does not leave the text that is bound."""
        leaves = portion.node.leaves()
        if set(portion.lines).isdisjoint(line for leaf in leaves for line in leaf.lines):
            return
        has_bound_text = any(self._found.uses.get(leaf) in (Use.BOUND, Use.DAILY) for leaf in leaves)
        if portion.node.children and (has_bound_text or len(portion.lines) > self._original.limit):
            for child in portion.node.children:
                first, last = (bisect_left(portion.lines, line) for line in (child.lines.start, child.lines.stop))
                yield from self._sections(Portion(child, portion.lines[first:last]))
        else:
            yield portion

    def _files(self, plan: Plan, portions: list[Portion], namer: Namer, taken: set[str]) -> list[Destination]:
        packer = Packer(self._original, self._frame)
        groups = list(packer.by_topic(sorted(portions, key=lambda portion: portion.lines[0])))
        files = named_files(self._original, packer, namer, groups, taken)
        return [file._replace(stretches=_cut_as(plan.root, set(lines_of(file.stretches)))) for file in files]


def _cut_as(stretches: list[Stretch], lines: set[int]) -> list[Stretch]:
    """The lines, with the titles and reasons that they had in the root."""
    kept = without(stretches, set(lines_of(stretches)) - lines)
    return sorted(kept, key=lambda stretch: stretch.lines.start)


def _not_fitting(portions: list[Portion], room: int) -> list[Portion]:
    left = []
    for portion in portions:
        if len(portion.lines) <= room:
            room -= len(portion.lines)
        else:
            left.append(portion)
    return left
