"""The lines of each file: its sections, the headings that they stood under, and its title."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from doc_check.core import paths
from doc_check.edit.companions import Companion, definitions
from doc_check.edit.layout import Copy, Line, source_line, without_double_blanks
from doc_check.edit.names import slug
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Part
from split_claude_md.plan import Destination, Route, Stretch, lines_of
from split_claude_md.suppressions import file_suppressions

_TITLE_LINES = 2
_WORD = re.compile(r"[^\W_]+")
_FILE_NAME = re.compile(r"\w\.md\b", re.I)


class Frame:
    def __init__(self, original: OriginalFile) -> None:
        self._original = original
        self._outline = original.outline
        defined = definitions(original.document)
        self.companions = [*defined, *file_suppressions(original)]
        self._floating = set[int]().union(*(each.lines for each in defined))  # they follow their users
        self._needs: dict[int, list[Companion]] = defaultdict(list)
        for companion in self.companions:
            for line in companion.users:
                self._needs[line].append(companion)

    def file(self, destination: Destination) -> list[Line]:
        """What a destination receives. One that exists has its frontmatter and title already."""
        body = self._with_repeats(destination.stretches, in_root=False)
        if self._original.project.repo.is_file(destination.path):
            return body
        return [*_frontmatter(destination.scope), *self._title(destination, body), *body]

    def size(self, runs: Sequence[range]) -> int:
        """No fewer than the lines of a new file that holds these."""
        needed: set[Companion] = set()
        for line in chain.from_iterable(runs):
            needed.update(self._needs.get(line, ()))
        extra = len(_frontmatter(self._original.scope)) + _TITLE_LINES + sum(len(each.lines) + 1 for each in needed)
        return len(self.body(runs)) + extra

    def root(self, stretches: Sequence[Stretch]) -> list[Line]:
        return self._with_repeats(stretches, in_root=True)

    def _with_repeats(self, stretches: Sequence[Stretch], in_root: bool) -> list[Line]:
        repeated = set(lines_of(stretch for stretch in stretches if stretch.is_repeat))
        body = self.body([stretch.lines for stretch in stretches], in_root)
        return [Copy(item) if isinstance(item, int) and item in repeated else item for item in body]

    def body(self, runs: Sequence[range], in_root: bool = False) -> list[Line]:
        items: list[Line] = []
        shown: list[Part] = []
        last = 0
        for run in runs:
            if not last or not (last + 1 == run.start or self._is_one_block(last, run.start)):
                wanted = [] if run.start in self._outline.fixed else self._heads_over(run.start, in_root)
                items.append("")
                for node in self._missing(shown, wanted, run.start):
                    items += [*map(Copy, node.head), ""]
            items += [line for line in run if line not in self._floating]
            shown, last = self._heads_over(run[-1] + 1, in_root, holding=run[-1]), run[-1]
        return without_double_blanks(self._original.document, items)

    def _is_one_block(self, last: int, following: int) -> bool:
        """Whether two lines belong to one fence, table or list, so that nothing may come between them."""
        before, after = self._outline.path_to(last), self._outline.path_to(following)
        if before[-1] is after[-1]:
            return not before[-1].children
        list_part = before[-2]
        return list_part is after[-2] and not list_part.level and list_part is not self._outline.top

    def _heads_over(self, line: int, in_root: bool, holding: int | None = None) -> list[Part]:
        """The headings and lead-ins that end before `line`, and whose parts hold it, or the line `holding`."""
        outline = self._outline
        # Among several H1s the first may be a subject like the others, so what it held stays under it.
        has_peers = len([node for node in outline.top.children[-2:] if node.level]) > 1
        is_subject = has_peers and outline.title and not _FILE_NAME.search(outline.title.title)
        title = None if is_subject and not in_root else outline.title
        nodes = (node for node in outline.path_to(holding or line) if node.head and node is not title)
        return [node for node in nodes if node.head.stop <= line]

    def _missing(self, shown: list[Part], wanted: list[Part], start: int) -> list[Part]:
        common = 0
        while common < min(len(shown), len(wanted)) and shown[common] is wanted[common]:
            common += 1
        starts_section = any(node.level and start <= node.head.start for node in self._outline.path_to(start))
        # Plain text after a deeper section would read as part of that section.
        starts_section = starts_section or any(node.level for node in wanted[common:])
        if not starts_section and any(node.level for node in shown[common:]):
            common = max((index for index, node in enumerate(wanted[:common]) if node.level), default=0)
        return wanted[common:]

    def _title(self, destination: Destination, body: list[Line]) -> list[str]:
        """From the file's name, unless it opens with an H1, with a heading of that name, or with its only subject."""
        lines = [source_line(item) for item in body if not isinstance(item, str)]
        nodes = ((line, self._outline.leaf_at(line)) for line in lines)
        headings = [node for line, node in nodes if node.level and node.head.start == line]
        title = _title_of(destination, headings)
        if headings and headings[0].head.start == lines[0]:
            is_only_subject = all(node.level > headings[0].level for node in headings[1:])
            if is_only_subject or any(node.level == 1 or slug(node.title) == slug(title) for node in headings):
                return []
        return [f"# {title}", ""]


def _title_of(destination: Destination, headings: list[Part]) -> str:
    """The words of its name, or of its folder's, with capitals where its headings have them: "API", not "Api"."""
    path = paths.parent(destination.path) if destination.route is Route.FOLDER else destination.path
    written = _WORD.findall(" ".join(node.title for node in headings))
    spellings = {word.lower(): word for word in written if not word[1:].islower()}
    title = " ".join(spellings.get(word, word) for word in _WORD.findall(paths.name(path).removesuffix(".md")))
    return title[:1].upper() + title[1:]


def _frontmatter(scope: tuple[str, ...]) -> list[str]:
    globs = [f"  - {json.dumps(glob, ensure_ascii=False)}" for glob in scope]
    return ["---", "paths:", *globs, "---", ""] if scope else []
