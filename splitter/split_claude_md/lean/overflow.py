"""What a lean root imports, if the text that must stay loaded is still over the limit."""

from collections.abc import Iterator

from doc_check.core import words
from split_claude_md.destinations import Namer
from split_claude_md.frame import Frame
from split_claude_md.lean.root import is_mostly_rules
from split_claude_md.lean.segments import Shape
from split_claude_md.lean.uses import Sorted, Use
from split_claude_md.original import OriginalFile
from split_claude_md.packing import Packer, Portion, part_of, weight
from split_claude_md.plan import Destination, Plan, Route, Stretch, lines_of, without
from split_claude_md.planner import named_files
from split_claude_md.rewrite import root_lines
from split_claude_md.topics import CONTEXT, CONVENTIONS

_FENCES = (Shape.CODE, Shape.SHELL)
LONGEST_WHOLE = 0.2  # of the limit; the subsections of a longer section have each their own claim to the root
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
            leaving = self._with_headings(plan, leaving)
            moved = set(lines_of(leaving))
            files = self._files(plan, leaving, namer, set(taken))
            result = plan._replace(root=without(plan.root, moved), files=[*files, *plan.files])
            size = len(root_lines(original, self._frame, result))
        return result

    def _candidates(self, plan: Plan) -> list[Portion]:
        """The sections that could leave, from the one with the best claim to stay."""
        free = set(lines_of(plan.root))
        for leaf, use in self._found.uses.items():
            if use in (Use.BOUND, Use.DAILY):
                free.difference_update(leaf.lines)
        portions: list[Portion] = []
        for part in self._original.outline.top_parts():
            portions += self._sections(Portion(part, [line for line in part.lines if line in free]))
        return sorted(portions, key=self._claim, reverse=True)

    def _claim(self, portion: Portion) -> tuple[int, float]:
        """Sections of rules come first, those that call themselves urgent before the others, and then by density."""
        share = self._share_of_rules(portion)
        if portion.topic != CONVENTIONS:
            return 0, share
        titles = [each.title for each in self._original.outline.sections_over(portion.node.lines.start)]
        return (2 if any(map(words.pattern("roles.urgent").search, titles)) else 1), share

    def _share_of_rules(self, portion: Portion) -> float:
        """Of its lines, headings and examples included."""
        lines = set(portion.lines)
        rules = [leaf for leaf in portion.node.leaves() if self._found.uses[leaf] is Use.RULE]
        prose = lines_of(leaf for leaf in rules if self._found.items[leaf].shape not in _FENCES)
        return len(lines.intersection(prose)) / len(lines)

    def _sections(self, portion: Portion) -> Iterator[Portion]:
        """A long one leaves by its parts. A heading does not leave text that has to stay."""
        node, held = portion.node, set(portion.lines)
        if all(held.isdisjoint(leaf.lines) for leaf in node.leaves()):
            return
        has_bound_text = any(self._found.uses[leaf] in (Use.BOUND, Use.DAILY) for leaf in node.leaves())
        is_divided = any(child.level for child in node.children)
        longest = self._original.limit * LONGEST_WHOLE if is_divided else self._original.limit
        if node.children and (has_bound_text or len(held) > longest):
            for child in node.children:
                yield from self._sections(part_of(portion, child))
        else:
            is_rules = is_mostly_rules(self._original, self._found, node, held) or self._share_of_rules(portion) > 1 / 2
            yield portion._replace(topic=CONVENTIONS if is_rules else CONTEXT)

    def _with_headings(self, plan: Plan, portions: list[Portion]) -> list[Portion]:
        """A heading with nothing left under it in the root goes with the first portion that it held."""
        left = set(lines_of(plan.root)).difference(lines_of(portions))
        outline, completed = self._original.outline, []
        for portion in sorted(portions, key=lambda each: each.lines[0]):
            for node in reversed(outline.path_to(portion.lines[0])[1:]):
                head = range(node.lines.start, node.children[0].lines.start) if node.children else range(0)
                is_bare = node.head and node.head.start in left and left.isdisjoint(range(head.stop, node.lines.stop))
                if head and is_bare and node is not outline.title:
                    left.difference_update(head)
                    portion = portion._replace(lines=[*head, *portion.lines])
            completed.append(portion)
        return completed

    def _files(self, plan: Plan, portions: list[Portion], namer: Namer, taken: set[str]) -> list[Destination]:
        packer = Packer(self._original, self._frame)
        groups = list(packer.by_topic(portions))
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
