"""What a split writes in the root, in the document's language, and how a later split knows it again."""

import re
import tomllib
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from doc_check.core.findings import Edit
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.project.project import Project

_SCRIPTS = {"ko": "[\uac00-\ud7a3]", "ja": "[\u3041-\u30fa]", "zh": "[\u4e00-\u9fff]", "ru": "[\u0430-\u044f]"}
_SCRIPT_SHARE = 0.1  # of the prose's letters; names are in Latin letters in any language
_COMMON_SHARE = 0.03  # even terse notes have twice this share of their language's most common words
_FEWEST_WORDS = 100  # fewer tell nothing of their language


def language_of(document: Document) -> str:
    """Empty for one that we do not know."""
    counts: Counter[str] = Counter()
    for block in document.blocks:
        if block.kind in ("paragraph", "heading", "cell"):
            counts.update(re.findall(r"[^\W\d_]+", block.prose.lower()))
    letters = "".join(counts.elements())
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, letters)) > len(letters) * _SCRIPT_SHARE:
            return language
    scores = {}
    for language, phrases in all_phrases().items():
        scores[language] = sum(counts[word] for word in phrases.get("common", "").split())
    best = max(scores, key=scores.__getitem__)
    if scores[best] >= counts.total() * _COMMON_SHARE:
        return best
    if len(counts) < _FEWEST_WORDS:
        return "en"
    return ""


@cache
def all_phrases() -> dict[str, dict[str, str]]:
    """By language, and then by key."""
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def in_any_language(key: str) -> list[str]:
    return [table[key] for table in all_phrases().values()]


class EarlierSplit:
    def __init__(self, project: Project, document: Document) -> None:
        self._document = document
        self.lists: dict[str, Block] = {}  # by the key of the phrase that leads in to each
        self.lines: set[int] = set()
        self.files: dict[str, int] = {}  # each file that it names, with the line
        leads = dict.fromkeys(in_any_language("files"), "files") | dict.fromkeys(in_any_language("notes"), "notes")
        openings = tuple(phrase.partition("{")[0] for phrase in in_any_language("history"))
        for before, block in pairwise(document.top_blocks):
            if block.kind == "list" and before.text in leads:
                self.lists[leads[before.text]] = block
                self.lines.update(range(before.line, block.end_line + 1))
            elif block.text.startswith(openings):
                self.lines.update(range(block.line, block.end_line + 1))
        pointers, unread = self.lists.get("notes"), set(self.lines)
        for reference in project.references.of(document):
            line = reference.span.line
            # A pointer may name other files before its link, and any line may name some among its subjects.
            is_aside = pointers and pointers.line <= line <= pointers.end_line and reference.kind != "link"
            if line in unread and not is_aside:
                unread.remove(line)
                if target := project.resolver.target(reference):
                    self.files.setdefault(target, line)

    def updated(self, path: str, added: list[str], gone: list[str], when: str = "") -> Edit:
        """The line on a file, for the subjects that it holds now. Whatever else its author has put there stays."""
        text = self._document.line_text(self.files[path])
        joint, stop = " — ", ""
        if "](" in text and joint not in text:
            joint, stop = ": ", "."
        before, bracket, after = text.removesuffix(stop).rpartition("](")  # the words before the link may have a colon
        link, _, listed = after.partition(joint)
        start = before + bracket + link
        listed, more, _ = listed.partition(" …")
        named = []
        for title in listed.split(", "):
            if title and title.rpartition(" > ")[2] not in gone:
                named.append(title)
        for title in added:
            if title not in named and title not in start:
                named.append(title)
        if when not in start:
            start = start.replace(" ", f" {when} / ", 1)
        if named:
            start += joint + ", ".join(named) + more
        return Edit(self._document.path, self._document.line_span(self.files[path]), start + stop)

    def removed(self, path: str) -> Edit:
        """Without the line on a file. The last one takes the lead-in along, and our heading if that is left bare."""
        document, line = self._document, self.files[path]
        blocks, start = document.top_blocks, document.offset(line)
        for listing in self.lists.values():
            if listing.line == listing.end_line == line:
                at = blocks.index(listing) - 1
                is_last = at + 2 == len(blocks) or blocks[at + 2].kind == "heading"
                if at and is_last and blocks[at - 1].plain.strip() in in_any_language("heading"):
                    at -= 1
                start = 0
                if at:
                    start = document.offset(blocks[at - 1].end_line + 1)
        return Edit(document.path, document.span(start, min(document.offset(line + 1), len(document.text))), "")
