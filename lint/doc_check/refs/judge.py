"""Which references are stale, and how sure that is. docs/references.md gives the method."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from doc_check.core import paths
from doc_check.core.globs import Globs
from doc_check.markdown.document import Document
from doc_check.refs import conventions
from doc_check.refs.excuses import Surroundings
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.likeness import Likeness
from doc_check.refs.model import DECLARED, Reference
from doc_check.refs.resolver import Reading, Resolver
from doc_check.refs.shapes import has_file_name
from doc_check.refs.spelling import respelled
from doc_check.repo.history import Fate
from doc_check.repo.tree import Repo

Ground = Literal["declared", "registered", "history", "case", "likeness"]
_HOME_FOLDER = re.compile(r"/(?:Users|home|root|[A-Za-z]:)/")


class Dead(NamedTuple):
    reference: Reference
    ground: Ground  # why the target should exist
    certain: bool
    message: str
    replacement: str | None = None  # for the text from `reference.start` to `.end`


class _Suspect(NamedTuple):
    """A dead reference, before history has been asked what became of its target."""

    reference: Reference
    ground: Ground
    reading: Reading
    remark: str = ""
    needs_witness: bool = False  # stale only if the document already named it while it existed


class Judge:
    def __init__(self, repo: Repo, index: ReferenceIndex, resolver: Resolver, registered: Globs) -> None:
        self._repo = repo
        self._index = index
        self._resolver = resolver
        self._registered = registered
        self._verdicts: dict[Document, list[Dead]] = {}
        self._likeness: dict[Document, Likeness] = {}

    def dead(self, documents: Iterable[Document]) -> list[Dead]:
        """Ask for all documents at once: git then runs a few times in all."""
        documents = list(documents)
        new = {document: list[Dead]() for document in documents if document not in self._verdicts}
        found = ((document, self._suspect(document, each)) for document in new for each in self._index.of(document))
        suspects = [(document, suspect) for document, suspect in found if suspect]
        fates = self._repo.history.fates(each.reading.path for _, each in suspects) if suspects else {}
        witnessed = self._witnessed([each for _, each in suspects if each.needs_witness], fates)
        for document, suspect in suspects:
            if not suspect.needs_witness or suspect.reference in witnessed:
                new[document].append(self._verdict(suspect, fates.get(suspect.reading.path)))
        self._verdicts |= new
        return [dead for document in documents for dead in self._verdicts[document]]

    def _suspect(self, document: Document, reference: Reference) -> _Suspect | None:
        readings = self._resolver.readings(reference)
        if not readings or self._resolver.exact(reference):
            return None
        if self._resolver.targets(reference):
            return self._hidden_move(document, reference, readings)
        if any(self._repo.is_foreign(path) for _, path in readings):
            return None
        if reference.kind in DECLARED:
            return self._dead_link(document, reference, readings[0])
        suspect = self._dead_mention(document, reference, readings)
        if not suspect or self._is_ignored(suspect.reading.path, *(path for _, path in readings[-1:])):
            return None
        return None if _surroundings(document, reference).is_past_or_denied else suspect

    def _hidden_move(self, document: Document, reference: Reference, readings: list[Reading]) -> _Suspect | None:
        """A live file ends with the path, but the path may once have been whole."""
        if "/" not in reference.path.strip("./") or reference.kind in ("wiki", "relation"):
            return None
        held = next((each for each in readings if self._repo.history.held(each.path)), None)
        if not held or self._is_ignored(held.path) or _surroundings(document, reference).is_past_or_denied:
            return None
        return _Suspect(reference, "history", held, needs_witness=True)

    def _dead_link(self, document: Document, reference: Reference, reading: Reading) -> _Suspect | None:
        written, repo = reference.path, self._repo
        if repo.in_other_case(reading.path):
            return _Suspect(reference, "case", reading)
        if _HOME_FOLDER.match(written):
            return _Suspect(reference, "declared", reading, "it is a path on one person's machine")
        if self._is_ignored(reading.path) or self._is_site_page(reference, reading.path):
            return None
        if reference.kind != "relation" and not repo.history.held(reading.path):
            if conventions.is_template(document.path) or conventions.is_generated(reading.path):
                return None
            if _stands_for_any_link(written) or _surroundings(document, reference).introduces_example:
                return None
        return _Suspect(reference, "declared", reading)

    def _is_site_page(self, reference: Reference, path: str) -> bool:
        """Site generators drop or change a page's extension, and serve `/` from a folder of their own."""
        page = path.removesuffix(".html")
        sources = [f"{page}{suffix}" for suffix in (".md", ".mdx")] if paths.extension(page) != "md" else []
        if not reference.path.startswith("/"):
            return any(map(self._repo.is_file, sources))
        served = any(map(self._repo.ending_with, [path, *sources]))
        return served or not (has_file_name(path) or path.partition("/")[0] in self._repo.folders)

    def _dead_mention(self, document: Document, reference: Reference, readings: list[Reading]) -> _Suspect | None:
        written, history = reference.path, self._repo.history
        held = next((each for each in readings if history.held(each.path)), None)
        if reference.kind == "wiki":
            return self._dead_wiki_link(document, reference, readings[0])
        if not reference.partial and any(self._registered.match(path) for _, path in readings):
            hypothetical = not held and conventions.is_placeholder(written)
            return None if hypothetical else _Suspect(reference, "registered", held or readings[-1])
        if conventions.is_tool_file(written) and ("/" not in written.strip("/") or not held):
            return None
        if written.startswith("/") and not has_file_name(written) and not written.endswith("/"):
            return None  # a route or a slash command
        is_whole = "/" in written.strip("./") or reference.kind in ("tree", "script")
        cased = next((each for each in readings if self._repo.in_other_case(each.path)), None)
        if cased and has_file_name(written) and (is_whole or reference.kind == "code"):
            return _Suspect(reference, "case", cased)
        if held or (former := history.ending_with(written.strip("/").removeprefix("./"))):
            doubtful = not held or not is_whole or conventions.is_reusable(document.path)
            doubtful = doubtful or _surroundings(document, reference).is_hypothetical
            if held or len(former) == 1:
                return _Suspect(reference, "history", held or Reading("", former[0]), needs_witness=doubtful)
        return self._never_held(document, reference, readings)

    def _dead_wiki_link(self, document: Document, reference: Reference, reading: Reading) -> _Suspect | None:
        if not re.fullmatch(r"\w[\w ./'()&-]*", reference.path) or conventions.is_placeholder(reference.path):
            return None
        file = reference.path if has_file_name(reference.path) else f"{reference.path}.md"
        former = self._repo.history.ending_with(file)
        if former or self._registered.match(paths.child(reading.base, file)):
            return _Suspect(
                reference, "history" if former else "registered", Reading("", former[0]) if former else reading
            )
        hypothetical = conventions.is_reusable(document.path) or _surroundings(document, reference).introduces_example
        return None if hypothetical else _Suspect(reference, "likeness", reading, "no note has that name")

    def _never_held(self, document: Document, reference: Reference, readings: list[Reading]) -> _Suspect | None:
        path = reference.path
        if reference.partial or conventions.is_generated(path) or conventions.is_template(document.path):
            return None
        if document not in self._likeness:
            self._likeness[document] = Likeness(self._repo, self._index, self._resolver, document)
        evidence = self._likeness[document].evidence(reference)
        if not evidence or conventions.is_placeholder(path) or _surroundings(document, reference).is_hypothetical:
            return None
        if self._is_ignored(*(each.path for each in readings)):
            return None
        return _Suspect(reference, "likeness", readings[-1], f"though {evidence}")

    def _is_ignored(self, *candidates: str) -> bool:
        return any(self._repo.ignored(path) or self._repo.ignored(f"{path}/") for path in candidates)

    def _witnessed(self, suspects: list[_Suspect], fates: dict[str, Fate]) -> set[Reference]:
        """Those whose document named the path before git removed it."""
        requests = {
            suspect.reference: [(fates[suspect.reading.path].commit, name) for name in _former_names(suspect.reference)]
            for suspect in suspects
        }
        texts = self._repo.history.texts_before(each for wanted in requests.values() for each in wanted)
        return {
            reference
            for reference, wanted in requests.items()
            if any(re.search(rf"(?<![\w/-]){re.escape(reference.written)}", texts.get(each, "")) for each in wanted)
        }

    def _verdict(self, suspect: _Suspect, fate: Fate | None) -> Dead:
        reference, ground, (base, path), remark, _ = suspect
        shown = f"`{reference.path if reference.kind != 'tree' else path}`"
        certain = ground != "likeness"
        if ground == "case" and (actual := self._repo.in_other_case(path)):
            certain = reference.kind in DECLARED or self._registered.match(actual) or fate is not None
            message = f"{shown} has the wrong letter case, which breaks on Linux; the name is `{actual}`"
            return Dead(reference, ground, certain, message, respelled(reference, base, actual))
        if fate and Reading(base, path) not in self._resolver.readings(reference):
            return Dead(reference, ground, certain, f"{shown} does not exist; `{path}` {fate}")
        if fate:
            replacement = respelled(reference, base, fate.moved_to) if fate.moved_to and not reference.partial else None
            return Dead(reference, ground, certain, f"{shown} {fate}", replacement)
        namesakes = self._repo.ending_with(paths.name(path))
        hint = f"; there is a `{namesakes[0]}`" if len(namesakes) == 1 else ""
        remark = remark or ("though `registered` claims it" if ground == "registered" else "")
        joint = ", " if remark.startswith("though") else ": " if remark else ""
        return Dead(reference, ground, certain, f"{shown} does not exist{joint}{remark}{hint}")


def _surroundings(document: Document, reference: Reference) -> Surroundings:
    assert reference.block
    return Surroundings(document, reference.block, reference.start, reference.end)


def _stands_for_any_link(path: str) -> bool:
    return bool(re.search(r"[*<>{}$…|^]|\.\.\.|path/to/|YYYY|^\[", path)) or not re.search(r"[./]", path)


def _former_names(reference: Reference) -> set[str]:
    """Projects often rename CLAUDE.md to AGENTS.md, or the reverse."""
    path = reference.source.path
    return {path, path.replace("AGENTS.md", "CLAUDE.md"), path.replace("CLAUDE.md", "AGENTS.md")}
