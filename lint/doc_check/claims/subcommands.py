"""A subcommand of one of the project's own programs."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import Place, is_own, is_settings
from doc_check.claims.model import Claim
from doc_check.claims.programs import Arguments
from doc_check.core import paths
from doc_check.markdown.document import Document
from doc_check.markdown.references.shell import commands

_RUNNERS = ("uv", "poetry", "run", "npx", "uvx", "bunx", "python", "python3", "-m", "node")
_REGISTERS = r"(?:add_parser|[cC]ommand|\bUse: *)\(?\s*(?:name *= *)?[\"']\Z|\.command\(\)\n(?:async )?def \Z"
_DERIVES = r"Subcommand\b[^{;]*enum \w+ \{(?:\n(?!\}).*)*?\n {4}"


class Subcommands(Arguments):
    name = "subcommand"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for command in commands(document):
            words = command.words
            while words and words[0].text in _RUNNERS:
                words = words[1:]
            for word in words[1:3]:
                if not re.fullmatch(r"[a-z][a-z0-9-]*[a-z0-9]", word.text):
                    break
                yield Claim(document.path, word.start, word.end, word.text, (paths.name(words[0].text),))

    def covers(self, path: str) -> bool:
        return is_own(path) and not is_settings(path)

    def spellings(self, subject: str) -> list[str]:
        return list(dict.fromkeys([subject, subject.replace("-", "_"), subject.title().replace("-", "")]))

    def is_use(self, subject: str, place: Place) -> bool:
        """A string that starts with it, or a function or variant from which a parser may derive it."""
        if place.before.endswith(('"', "'", "`")):
            return place.name == subject
        return place.before.endswith(("def ", "fn ")) or (place.name[0].isupper() and not place.before.strip())

    def is_definition(self, subject: str, place: Place) -> bool:
        if place.name[0].isupper():  # clap derives it from a variant
            return re.search(rf"{_DERIVES}{place.name}\b", place.file.text) is not None
        return re.search(_REGISTERS, place.lead) is not None


SUBCOMMANDS = Subcommands()
