"""A module, such as `shop.api.main` or `shop::geom`."""

import re
from collections.abc import Iterator

from doc_check.claims.mentions import mentions
from doc_check.claims.model import Claim, Fault, Kind
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.markdown.document import Document
from doc_check.markdown.references.shapes import has_file_name

_MODULE = r"(?a)(?:`|-m |from |import |use )([a-z_]\w+(?:(?:\.|::)[a-z_]\w*)+)(?![\w(-]|/\w)"


class Modules(Kind):
    """The context is the ways in which the path of its file may end."""

    name = "module"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for match in mentions(document, _MODULE):
            path = match[1].replace(".", "/")
            endings = f"{path}.py", f"{path}/__init__.py"
            if "::" in path:
                path = "/".join(["src", *path.split("::")[1:]])
                endings = f"{path}.rs", f"{path}/mod.rs"
            if not has_file_name(match[1]):
                yield Claim(document.path, *match.span(1), match[1], endings)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return bool(self.cites(claim, snapshot))

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        return any(now.repo.history.ending_with(ending) for ending in claim.context)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return [*snapshot.ending_with(claim.context[0]), *snapshot.ending_with(claim.context[1])]

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        path = self.cites(claim, then)[0]
        folder = re.sub(r"(?:/mod|/__init__)?\.\w+\Z", "", path)
        # A package may go on offering the name, and a folder needs no `__init__.py`.
        offers = rf"\b(?:import|as|use|mod) .*\b{re.escape(paths.name(folder))}\b(?![.:])"
        for head in "__init__.py", "lib.rs", "mod.rs":
            if re.search(offers, now.text(paths.child(paths.parent(folder), head)) or ""):
                return None
        fate = now.repo.history.fate(path)
        if not fate or now.is_folder(folder) or now.repo.ignored(path):
            return None
        return Fault(f"the module `{claim.subject}` {fate}", fate.commit)


MODULES = Modules()
