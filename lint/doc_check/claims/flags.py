"""A flag of one of the project's own programs."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import Place, is_settings
from doc_check.claims.code.past import Loss
from doc_check.claims.code.successors import successors
from doc_check.claims.mentions import mentions
from doc_check.claims.model import Claim
from doc_check.claims.programs import Arguments
from doc_check.core import paths
from doc_check.markdown.document import Document
from doc_check.markdown.references.shell import commands

_FLAG = r"(?a)--(?<![\w(/.:-]--)(?!help\b|version\b)[A-Za-z][\w-]*+(?<![-_])(?![*{:])"
_QUOTE = r"[\"'`]"
# An option parser's call or table, a comparison, or a `case` arm.
_DECLARES = (
    rf"(?i:argument|opt(?:ion)?s?|flag|switch|\.on)\w*(?:<\w+>)?\(\s*(?:[^()\n]{{0,40}},\s*)?{_QUOTE}[^\"'\n]{{0,30}}\Z"
    rf"|(?:[=!]=| = |\bcase|\bwhen|(?i:includes|contains|has\w*|index\w*|with|prefix|equals)\() *{_QUOTE}\Z"
    rf"|(?i:flags?|long|name)\w*{_QUOTE}? *[:=] *\[?{_QUOTE}(?:-\w, *)?\Z"
)
_DECLARED_BY = rf"=?{_QUOTE} *(?:=>|==|(?:not )?in\b)|(?:=\*)?(?: *\| *-[\w=*-]+)*\)\s*(?:\Z|\w+=|shift)"
# These parsers add the dashes themselves: to a string, or to the name of a field or parameter.
_DECLARES_BARE = (
    r"(?:lags?(?:\(\)|Set)?\.\w+\(\s*(?:&[\w.]+,\s*)?|\blong(?: *= *|[(:])|\.option\(\s*)[\"']\Z"
    r"|#\[\w+\([^\]]*\blong\s*[,)][^\]]*\]\s*(?:pub\S* +)?\Z"
)
_DECLARED_BARE_BY = r": [^:]*\bOption\((?![^)]*[\"']--)|[\"']?: *\{ *type: *[\"'](?:string|boolean)"


class Flags(Arguments):
    name = "flag"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        programs: dict[int, tuple[str, ...]] = {}
        for command in commands(document):
            if not command.texts[0].startswith("-"):
                leading = [paths.name(text) for text in command.texts if not text.startswith("-")]
                for word in command.words:
                    programs[word.start] = tuple(leading[:4])
        for match in mentions(document, _FLAG):
            block = document.block_at(match.start())
            if match.start() in programs or (block and block.kind != "code"):
                yield Claim(document.path, *match.span(), match[0], programs.get(match.start(), ()))

    def spellings(self, subject: str) -> list[str]:
        """Many parsers derive `--no-x` from `x`, and `--dry-run` from `dry_run`."""
        bare = subject.removeprefix("--")
        found = [subject, bare, bare.replace("-", "_")]
        if bare.startswith("no-"):
            found += self.spellings("--" + bare.removeprefix("no-"))
        return list(dict.fromkeys(found))

    def is_use(self, subject: str, place: Place) -> bool:
        if place.name.startswith("--"):
            return True
        if place.before.endswith("-") or place.after.startswith("-") or is_settings(place.file.path):
            return False
        if place.after.startswith(":") and place.before.strip() in ("", "pub"):
            return True  # a parser may make a flag of any field
        is_string = place.before.endswith(('"', "'")) and place.after.startswith(('"', "'"))
        is_declared = re.search(_DECLARES_BARE, place.before) or re.match(_DECLARED_BARE_BY, place.after)
        return bool(is_declared or (is_string and "-" in place.name))

    def is_definition(self, subject: str, place: Place) -> bool:
        if is_settings(place.file.path):
            return False
        if place.name.startswith("--"):
            return bool(re.search(_DECLARES, place.lead) or re.match(_DECLARED_BY, place.after))
        return bool(re.search(_DECLARES_BARE, place.lead) or re.match(_DECLARED_BARE_BY, place.after))

    def successor(self, claim: Claim, loss: Loss) -> str:
        for spelling in self.spellings(claim.subject):
            if new := successors(loss.old, loss.new).get(spelling):
                return "--" + new.removeprefix("--").replace("_", "-")
        return ""


FLAGS = Flags()
