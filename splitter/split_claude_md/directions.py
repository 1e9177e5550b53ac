""" "See above" and "see below", where the text that they mean may now be in another file."""

from collections.abc import Iterator, Mapping

from doc_check.core import words
from doc_check.edit.citations import Note, Place
from doc_check.markdown.document import Document
from doc_check.refs.resolve.sections import title_key


def crossing_directions(document: Document, places: Mapping[int, Place]) -> Iterator[Note]:
    """Each at its new place."""
    titles = {title_key(heading.title): places[heading.block.line].path for heading in document.headings}
    for block in (each for each in document.blocks if each.kind in ("paragraph", "cell")):
        for direction in "above", "below":
            if not words.pattern(f"topics.{direction}").search(block.text):
                continue
            for match in words.pattern(f"topics.{direction}").finditer(block.prose):
                line = document.line_at(block.start + match.start())
                text, place = document.line_text(line), places.get(line)
                introduces = direction == "below" and block.text.rstrip("*_ ").endswith((":", "："))
                # A link says where it leads, and has been repointed.
                if not place or introduces or "](#" in text:
                    continue
                named = {path for title, path in titles.items() if len(title) > 3 and title in title_key(match[0])}
                if place.path not in named:
                    phrase = block.text[match.start() : match.end()]
                    yield Note(place.path, place.line, " ".join(phrase.split()))
