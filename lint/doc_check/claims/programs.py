"""The flags and subcommands of the project's own programs."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import Place, is_own, is_settings
from doc_check.claims.code.kind import CodeKind
from doc_check.claims.code.past import Loss
from doc_check.claims.code.successors import successors
from doc_check.claims.manifests import program_names
from doc_check.claims.mentions import mentions
from doc_check.claims.model import Claim
from doc_check.claims.snapshot import Snapshot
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
_RUNNERS = ("uv", "poetry", "run", "npx", "uvx", "bunx", "python", "python3", "-m", "node")
_REGISTERS = r"(?:add_parser|[cC]ommand|\bUse: *)\(?\s*(?:name *= *)?[\"']\Z|\.command\(\)\n(?:async )?def \Z"
_DERIVES = r"Subcommand\b[^{;]*enum \w+ \{(?:\n(?!\}).*)*?\n {4}"


class _Arguments(CodeKind):
    """The context is the words that may name the program. What is given to another's program is not judged."""

    def is_ours(self, claim: Claim, snapshot: Snapshot) -> bool:
        def look_up() -> bool:
            for name in _scripts(claim):
                if any(map(snapshot.is_file, snapshot.ending_with(name))):
                    return True
            return _is_installed(claim, snapshot)

        return snapshot.once(("our program", claim.context), look_up)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return not self.is_ours(claim, snapshot) or super().holds(claim, snapshot)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        if not self.is_ours(claim, snapshot):
            return []
        return super().cites(claim, snapshot)

    def is_meant(self, claim: Claim, definition: Place, then: Snapshot) -> bool:
        return paths.name(definition.file.path) in _scripts(claim) or _is_installed(claim, then)


def _is_installed(claim: Claim, snapshot: Snapshot) -> bool:
    """A flag that stands alone may be of any program of ours."""
    return not claim.context or not program_names(snapshot).isdisjoint(claim.context)


def _scripts(claim: Claim) -> list[str]:
    """The names of the files that the command may run, as `python -m shop.cli` runs `cli.py`."""
    modules = [f"{word.rpartition('.')[2]}.py" for word in claim.context]
    return [*claim.context, *modules]


class Flags(_Arguments):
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


class Subcommands(_Arguments):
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


FLAGS = Flags()
SUBCOMMANDS = Subcommands()
