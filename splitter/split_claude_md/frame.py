"""The lines of each file: its sections, the headings that they stood under, and its title."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from doc_check.core import paths
from doc_check.edit.companions import Companion, Copy, definitions
from doc_check.edit.names import slug
from split_claude_md.outline import Node
from split_claude_md.plan import NewFile
from split_claude_md.source import Source
from split_claude_md.suppressions import file_suppressions

Item = int | Copy | str
_TITLE_LINES = 2


class Frame:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._outline = source.outline
        defined = definitions(source.document)
        self.companions = [*defined, *file_suppressions(source)]
        self._floating = {line for each in defined for line in each.lines}  # they follow their users
        self.silenced: dict[int, str] = {}  # the rule to ignore at each of these lines
        self._needs: dict[int, list[Companion]] = defaultdict(list)
        for companion in self.companions:
            for line in companion.users:
                self._needs[line].append(companion)

    def new_file(self, file: NewFile) -> list[Item]:
        body = self.body([section.lines for section in file.sections])
        return [*_frontmatter(file.scope), *self._title(file.path, body), *body]

    def size(self, runs: Sequence[range]) -> int:
        """No fewer than the lines of a new file that holds these."""
        needed = {each for run in runs for line in run for each in self._needs.get(line, ())}
        extra = len(_frontmatter(self._source.scope)) + _TITLE_LINES + sum(len(each.lines) + 1 for each in needed)
        return len(self.body(runs)) + extra

    def body(self, runs: Sequence[range], in_root: bool = False) -> list[Item]:
        items: list[Item] = []
        shown: list[Node] = []
        previous = None
        for run in runs:
            if previous != run.start:
                wanted = [] if run.start in self._outline.fixed else self._heads_over(run.start, in_root)
                items += [""] * self._ends_in_text(items)
                for node in self._missing(shown, wanted, run.start):
                    items += [*map(Copy, node.head), ""]
            comments = self._ignore_comments(run)
            for line in run:
                items += comments.get(line, [])
                items += [] if line in self._floating else [line]
            shown, previous = self._heads_over(run[-1], in_root, inclusive=True), run.stop
        return items

    def _ignore_comments(self, run: range) -> dict[int, list[str]]:
        """By the line that each stands before: the first of a block, so that no list or table is broken."""
        comments: dict[int, list[str]] = {}
        blocks = self._source.document.top_blocks
        for line, rule in self.silenced.items():
            if line in run:
                block = blocks[bisect_right(blocks, line, key=lambda each: each.line) - 1]
                reach = "ignore" if rule == "broken-reference" else "ignore-file"
                comment = f"<!-- doc-check: {reach}[{rule}] -->"
                lines = comments.setdefault(max(block.line, run.start), [""])
                lines += [comment] if comment not in lines else []
        return comments

    def _heads_over(self, line: int, in_root: bool, inclusive: bool = False) -> list[Node]:
        outline = self._outline
        # Among several H1s the first may be a subject like the others, so what it held stays under it.
        has_peers = sum(bool(node.level) for node in outline.top.children[-2:]) > 1
        title = outline.title if in_root or not has_peers else None
        nodes = (node for node in outline.path_to(line) if node.head and node is not title)
        return [node for node in nodes if node.head.stop <= line + inclusive]

    def _missing(self, shown: list[Node], wanted: list[Node], start: int) -> list[Node]:
        common = 0
        while common < min(len(shown), len(wanted)) and shown[common] is wanted[common]:
            common += 1
        starts_section = any(node.level and start <= node.head.start for node in self._outline.path_to(start))
        # Plain text after a deeper section would read as part of that section.
        if not starts_section and any(node.level for node in shown[common:]):
            common = max((index for index, node in enumerate(wanted[:common]) if node.level), default=0)
        return wanted[common:]

    def _ends_in_text(self, items: list[Item]) -> bool:
        return bool(items) and isinstance(items[-1], int) and bool(self._source.document.line_text(items[-1]).strip())

    def _title(self, path: str, body: list[Item]) -> Iterator[str]:
        """From the file's name, unless it has an H1 or a heading of that name."""
        lines = [item.line if isinstance(item, Copy) else item for item in body if not isinstance(item, str)]
        nodes = ((line, self._outline.leaf_at(line)) for line in lines)
        headings = [(line, node) for line, node in nodes if node.level and node.head.start == line]
        title = paths.name(path).removesuffix(".md").replace("-", " ").replace("_", " ").capitalize()
        titled = headings and headings[0][0] == lines[0]
        if not titled or all(node.level > 1 and slug(node.title) != slug(title) for _, node in headings):
            yield from (f"# {title}", "")


def _frontmatter(scope: tuple[str, ...]) -> list[str]:
    globs = [f"  - {json.dumps(glob, ensure_ascii=False)}" for glob in scope]
    return ["---", "paths:", *globs, "---", ""] if scope else []
