"""Whether a reference that does not resolve ought to, and on what ground. docs/references.md gives the method."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

from doc_check.core import paths
from doc_check.core.globs import Globs
from doc_check.markdown.document import Document
from doc_check.refs.extract.shapes import has_file_name, is_source
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.judge import conventions
from doc_check.refs.judge.excuses import Surroundings
from doc_check.refs.judge.likeness import Likeness
from doc_check.refs.model import DECLARED, Reference
from doc_check.refs.resolve.resolver import Reading, Resolver
from doc_check.repo.tree import Repo

Ground = Literal["declared", "registered", "history", "case", "likeness"]
_HOME_FOLDER = re.compile(r"/(?:Users|home|root|[A-Za-z]:)/")
_PRODUCT_NAME = re.compile(r"[A-Za-z][a-z]*\.(?:md|js|sh|rs)")  # Node.js, Backlog.md
_ANY_LINK = re.compile(r"[*<>{}$…|^]|\.\.\.|path/to/|YYYY|^\[|^[^./]*$")


class Suspect(NamedTuple):
    reference: Reference
    ground: Ground
    reading: Reading
    remark: str = ""  # ends the message
    needs_witness: bool = False  # stale only if the document already named it while it existed


class Examiner:
    """Examines the references of one document."""

    def __init__(
        self, repo: Repo, index: ReferenceIndex, resolver: Resolver, registered: Globs, document: Document
    ) -> None:
        self._repo = repo
        self._index = index
        self._resolver = resolver
        self._registered = registered
        self._document = document

    def suspect(self, reference: Reference) -> Suspect | None:
        if self._resolver.exact(reference) or not (readings := self._resolver.readings(reference)):
            return None
        if self._resolver.targets(reference):
            suspect = self._hidden_move(reference, readings)
        elif any(self._repo.is_foreign(path) for _, path in readings):
            return None
        elif reference.kind in DECLARED:
            return self._link(reference, readings[0])
        elif reference.kind == "wiki":
            suspect = self._wiki_link(reference, readings[0])
        else:
            suspect = self._mention(reference, readings)
        if not suspect or self._around(reference).is_past_or_denied:
            return None
        return None if self._is_ignored(suspect.reading.path, readings[-1].path) else suspect

    def never_held(self, reference: Reference) -> Suspect | None:
        """The weakest ground: the path merely looks like ours."""
        path, readings = reference.path, self._resolver.readings(reference)
        if reference.partial or conventions.is_generated(path) or conventions.is_template(self._document.path):
            return None
        evidence = self._likeness.evidence(reference)
        if not evidence or conventions.is_placeholder(path) or self._around(reference).is_hypothetical:
            return None
        if self._is_ignored(*(each.path for each in readings)):
            return None
        return Suspect(reference, "likeness", readings[-1], f", though {evidence}")

    def _hidden_move(self, reference: Reference, readings: list[Reading]) -> Suspect | None:
        """A live file ends with the path, but the path may once have been whole."""
        held = _is_whole(reference) and reference.kind not in ("wiki", "relation") and self._held(readings)
        return Suspect(reference, "history", held, needs_witness=True) if held else None

    def _link(self, reference: Reference, reading: Reading) -> Suspect | None:
        if self._repo.in_other_case(reading.path):
            return Suspect(reference, "case", reading)
        if _HOME_FOLDER.match(reference.path):
            return Suspect(reference, "declared", reading, ": it is a path on one person's machine")
        if self._is_ignored(reading.path) or self._is_site_page(reference, reading.path):
            return None
        if reference.kind != "relation" and not self._repo.history.held(reading.path):
            if conventions.is_template(self._document.path) or conventions.is_generated(reading.path):
                return None
            if _ANY_LINK.search(reference.path) or self._around(reference).introduces_example:
                return None
        return Suspect(reference, "declared", reading)

    def _is_site_page(self, reference: Reference, path: str) -> bool:
        """Site generators drop or change a page's extension, and serve `/` from a folder of their own."""
        page = path.removesuffix(".html")
        sources = [f"{page}{suffix}" for suffix in (".md", ".mdx")] if paths.extension(page) != "md" else []
        if not reference.path.startswith("/"):
            return any(map(self._repo.is_file, sources))
        served = any(map(self._repo.ending_with, [path, *sources]))
        return served or not (has_file_name(path) or path.partition("/")[0] in self._repo.folders)

    def _wiki_link(self, reference: Reference, reading: Reading) -> Suspect | None:
        if not re.fullmatch(r"\w[\w ./'()&-]*", reference.path) or conventions.is_placeholder(reference.path):
            return None
        file = reference.path if has_file_name(reference.path) else f"{reference.path}.md"
        if former := self._repo.history.ending_with(file):
            return Suspect(reference, "history", Reading("", former[0]))
        if self._registered.match(paths.child(reading.base, file)):
            return Suspect(reference, "registered", reading, ", though `registered` claims it")
        hypothetical = conventions.is_reusable(self._document.path) or self._around(reference).says("example")
        return None if hypothetical else Suspect(reference, "likeness", reading, ": no note has that name")

    def _mention(self, reference: Reference, readings: list[Reading]) -> Suspect | None:
        written, held = reference.path, self._held(readings)
        if not reference.partial and any(self._registered.match(path) for _, path in readings):
            if not held and conventions.is_pattern(written):
                return None
            return Suspect(reference, "registered", held or readings[-1], ", though `registered` claims it")
        if self._names_something_else(reference, held):
            return None
        cased = next((each for each in readings if self._repo.in_other_case(each.path)), None)
        if cased and has_file_name(written):
            return None if self._may_be_a_namesake(reference) else Suspect(reference, "case", cased)
        if held:
            if self._is_folder_to_fill(reference):
                return None
            return Suspect(reference, "history", held, needs_witness=self._is_doubtful(reference))
        name = written.strip("/").removeprefix("./")
        # The bare name of a data file says too little about which file it was.
        telling = reference.kind != "tree" and (_is_whole(reference) or is_source(name) or paths.is_markdown(name))
        if telling and len(former := self._repo.history.ending_with(name)) == 1:
            return Suspect(reference, "history", Reading("", former[0]), needs_witness=True)
        return self.never_held(reference)

    def _names_something_else(self, reference: Reference, held: Reading | None) -> bool:
        """A kind of file, a route, a slash command, a product, or a module without its extension."""
        written = reference.path
        if conventions.is_tool_file(written):
            return "/" not in written.strip("/") or not held
        if has_file_name(written):
            return reference.kind in ("prose", "argument") and _PRODUCT_NAME.fullmatch(written) is not None
        if written.endswith("/") or reference.kind == "tree":
            return False
        modules = (f"{written.removeprefix('./')}.{extension}" for extension in self._repo.extensions)
        return written.startswith("/") or any(map(self._repo.ending_with, modules))

    def _may_be_a_namesake(self, reference: Reference) -> bool:
        """Whether a bare name may mean another file than the one that has it in other letter case."""
        is_ours = reference.kind == "code" and not conventions.is_reusable(self._document.path)
        return not _is_whole(reference) and (not is_ours or self._around(reference).is_hypothetical)

    def _is_folder_to_fill(self, reference: Reference) -> bool:
        """Git forgets a folder with its last file, so one that may be empty is not missing."""
        around = self._around(reference)
        return not paths.extension(reference.path) and (around.is_to_be_made or around.says("optional"))

    def _is_doubtful(self, reference: Reference) -> bool:
        """Whether the name might match a file of the past by chance."""
        if not _is_whole(reference) or conventions.is_reusable(self._document.path):
            return True
        untrusted_tree = reference.kind == "tree" and not self._likeness.evidence(reference)
        return untrusted_tree or self._around(reference).is_hypothetical

    def _held(self, readings: list[Reading]) -> Reading | None:
        return next((each for each in readings if self._repo.history.held(each.path)), None)

    def _is_ignored(self, *candidates: str) -> bool:
        return any(self._repo.ignored(path) or self._repo.ignored(f"{path}/") for path in candidates)

    def _around(self, reference: Reference) -> Surroundings:
        assert reference.block
        return Surroundings(self._document, reference.block, reference.start, reference.end)

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self._repo, self._index, self._resolver, self._document)


def _is_whole(reference: Reference) -> bool:
    """Whether it says where the file is, and not only its name."""
    return "/" in reference.path.strip("./") or reference.kind in ("tree", "script")
