"""Put the suspects to git in batches, and word the verdicts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.globs import Globs
from doc_check.history.fates import Fate
from doc_check.markdown.document import Document
from doc_check.refs.extract.shapes import is_source
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.judge import conventions
from doc_check.refs.judge.suspects import Examiner, Ground, Suspect
from doc_check.refs.model import DECLARED, Reference
from doc_check.refs.resolve.resolver import Resolver
from doc_check.refs.resolve.spelling import respelled
from doc_check.repo.search import code_matching
from doc_check.repo.tree import Repo

_MOST_DATA_NAMES = 200  # git's search slows down with each one


class Dead(NamedTuple):
    reference: Reference
    ground: Ground  # why the target should exist
    certain: bool
    message: str
    replacement: str | None = None  # for the text from `reference.start` to `.end`


class Judge:
    def __init__(self, repo: Repo, index: ReferenceIndex, resolver: Resolver, registered: Globs) -> None:
        self._repo = repo
        self._index = index
        self._resolver = resolver
        self._registered = registered
        self._verdicts: dict[str, list[Dead]] = {}

    def dead(self, documents: Iterable[Document]) -> list[Dead]:
        """Ask for all documents at once: git then runs a few times in all."""
        documents = list(documents)
        new = [document for document in documents if document.path not in self._verdicts]
        self._verdicts |= {document.path: [] for document in new}
        for dead in self._judge(new):
            self._verdicts[dead.reference.source.path].append(dead)
        return [dead for document in documents for dead in self._verdicts[document.path]]

    def _judge(self, documents: list[Document]) -> list[Dead]:
        suspects: list[tuple[Examiner, Suspect]] = []
        for document in documents:
            examiner = Examiner(self._repo, self._index, self._resolver, self._registered, document)
            found = map(examiner.suspect, self._index.of(document))
            suspects += [(examiner, suspect) for suspect in found if suspect]
        fates = self._repo.history.fates(each.reading.path for _, each in suspects if each.ground != "likeness")
        witnessed = self._witnessed([each for _, each in suspects if each.needs_witness], fates)
        standing = []
        for examiner, suspect in suspects:
            reference = suspect.reference
            if not suspect.needs_witness or reference in witnessed:
                standing.append(suspect)
            elif not self._resolver.targets(reference) and (weaker := examiner.never_held(reference)):
                standing.append(weaker)
        runtime = self._made_at_run_time(standing)
        return [
            self._verdict(each, None if each.ground == "likeness" else fates.get(each.reading.path))
            for each in standing
            if each.reference not in runtime
        ]

    def _witnessed(self, suspects: list[Suspect], fates: dict[str, Fate]) -> set[Reference]:
        """Those whose document named the path before git removed it."""
        requests = {
            suspect.reference: [(fates[suspect.reading.path].commit, name) for name in _former_names(suspect.reference)]
            for suspect in suspects
        }
        texts = self._repo.history.texts_before(each for wanted in requests.values() for each in wanted)
        return {
            reference
            for reference, wanted in requests.items()
            if any(_names(texts.get(each, ""), reference.written) for each in wanted)
        }

    def _made_at_run_time(self, suspects: list[Suspect]) -> set[Reference]:
        """Data files that never existed, but that the project's code knows by name."""
        guessed = (each.reference for each in suspects if each.ground == "likeness" and each.reference.kind != "wiki")
        data = [each for each in guessed if paths.extension(each.path) not in ("", "md") and not is_source(each.path)]
        # A file of that name elsewhere explains the mention in the code, and suggests a wrong folder.
        names = sorted({name for each in data if not self._repo.ending_with(name := paths.name(each.path))})
        names = names[:_MOST_DATA_NAMES]
        files = code_matching(self._repo, "|".join(re.sub(r"[^\w-]", ".", name) for name in names)) if names else []
        texts = [self._repo.text(path) or "" for path in files if is_source(path)]
        known = {name for name in names if any(name in text for text in texts)}
        return {reference for reference in data if paths.name(reference.path) in known}

    def _verdict(self, suspect: Suspect, fate: Fate | None) -> Dead:
        reference, ground, (base, path), remark, _ = suspect
        shown = f"`{path if reference.kind == 'tree' else reference.path}`"
        if ground == "case" and (actual := self._repo.in_other_case(path)):
            certain = reference.kind in DECLARED or self._registered.match(actual) or fate is not None
            message = f"{shown} has the wrong letter case, which breaks on Linux; the name is `{actual}`"
            return Dead(reference, ground, certain, message, respelled(reference, base, actual))
        if fate and suspect.reading not in self._resolver.readings(reference):
            certain = "/" in reference.path.strip("./") or reference.kind == "wiki"
            return Dead(reference, ground, certain, f"{shown} does not exist; `{path}` {fate}")
        if fate:
            follows = not reference.partial and not conventions.is_set_aside(fate.moved_to or "")
            replacement = respelled(reference, base, fate.moved_to) if fate.moved_to and follows else None
            # Tools make their own folders again when they need them.
            certain = bool(fate.moved_to or paths.extension(path)) or not conventions.is_tool_file(path)
            return Dead(reference, ground, certain, f"{shown} {fate}", replacement)
        from_root = paths.join("", reference.path) if reference.kind in DECLARED else None
        if from_root and self._repo.find(from_root) and (right := respelled(reference, base, from_root)):
            return Dead(reference, ground, True, f"{shown} leads nowhere from this file; from here it is `{right}`")
        namesakes = self._repo.ending_with(paths.name(path))
        hint = (
            f"; there is a `{namesakes[0]}`"
            if len(namesakes) == 1 and not conventions.is_generated(namesakes[0])
            else ""
        )
        return Dead(reference, ground, ground != "likeness", f"{shown} does not exist{remark}{hint}")


def _names(text: str, written: str) -> bool:
    """Whether `written` occurs whole, and not as the end of a longer path."""
    at = text.find(written)
    while at > 0 and re.match(r"[A-Za-z0-9_/-]", text[at - 1]):
        at = text.find(written, at + 1)
    return at >= 0


def _former_names(reference: Reference) -> set[str]:
    """Projects often rename CLAUDE.md to AGENTS.md, or the reverse."""
    path = reference.source.path
    return {path, path.replace("AGENTS.md", "CLAUDE.md"), path.replace("CLAUDE.md", "AGENTS.md")}
