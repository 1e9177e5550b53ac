"""The references and commands of each file, read once."""

from bisect import bisect_left
from collections.abc import Collection, Iterator

from doc_check.core.text import Source
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.refs.extract.citations import CITATION_IN_CODE
from doc_check.refs.extract.document import citations_in_code, references_in
from doc_check.refs.extract.shell import Command, commands
from doc_check.refs.model import Reference
from doc_check.repo.search import code_matching
from doc_check.repo.tree import Repo


class ReferenceIndex:
    def __init__(self, repo: Repo, relations: Collection[str] | None, earlier: "ReferenceIndex | None" = None) -> None:
        self._repo = repo
        self._relations = relations
        self._references: dict[Document, list[Reference]] = {}
        self._commands: dict[Document, list[Command]] = {}
        lends = earlier and earlier._relations == relations
        self._earlier_references = earlier._references if earlier and lends else {}
        self._earlier_commands = earlier._commands if earlier else {}

    def of(self, document: Document) -> list[Reference]:
        """In reading order."""
        if document not in self._references:
            known = self._earlier_references.get(document)
            self._references[document] = known or references_in(document, self.commands(document), self._relations)
        return self._references[document]

    def commands(self, document: Document) -> list[Command]:
        if document not in self._commands:
            self._commands[document] = self._earlier_commands.get(document) or list(commands(document))
        return self._commands[document]

    def in_block(self, document: Document, block: Block) -> list[Reference]:
        references = self.of(document)
        first, last = (bisect_left(references, at, key=lambda found: found.start) for at in (block.start, block.end))
        return references[first:last]

    def in_code(self) -> list[Reference]:
        """Citations of Markdown sections in the comments of all other files."""
        known = self._repo.about_code
        if "citations" not in known:
            files = code_matching(self._repo, CITATION_IN_CODE)
            known["citations"] = [
                each for path in files for each in citations_in_code(Source(path, self._repo.text(path) or ""))
            ]
        found: list[Reference] = known["citations"]
        return found

    @staticmethod
    def introducers(document: Document, block: Block) -> Iterator[Block]:
        """The blocks that set the scene for one, nearest first: itself, parent items, lead-ins and headings."""
        yield block
        for outer in block, *block.ancestors():
            if outer.kind in ("item", "row") and outer.children[0] is not block:
                yield outer.children[0]
            elif outer.kind in ("list", "code", "table"):
                siblings = outer.parent.children if outer.parent else document.top_blocks
                index = bisect_left(siblings, outer.start, key=lambda sibling: sibling.start)
                if index and siblings[index - 1].kind == "paragraph":
                    yield siblings[index - 1]
        yield from (heading.block for heading in document.headings_over(block.start))
