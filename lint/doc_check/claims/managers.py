"""The package manager that a command uses."""

import re
from collections.abc import Iterator

from doc_check.claims.manifests import dependencies
from doc_check.claims.mentions import is_for_any_project
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.markdown.document import Document
from doc_check.markdown.references.shell import commands

# The lock files of one language, each with its manager.
_NODE = {"package-lock.json": "npm", "yarn.lock": "yarn", "pnpm-lock.yaml": "pnpm", "bun.lock": "bun"}
_NODE |= {"npm-shrinkwrap.json": "npm", "bun.lockb": "bun"}  # older names
_PYTHON = {"poetry.lock": "poetry", "Pipfile.lock": "pipenv", "pdm.lock": "pdm", "uv.lock": "uv"}
_RIVALS = dict.fromkeys(_NODE.values(), _NODE) | dict.fromkeys(_PYTHON.values(), _PYTHON)
# These are as likely meant for the project's users, or for the registry.
_ELSEWHERE = r"$|(?:install|i) [^-]|.*(?:-g|global)\b|(?:publish|view|info|pack|login|version|init|create|link|tool)\b"


class Managers(Kind):
    name = "package manager"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        """One for each block, since a listing is mended as a whole. One that names two managers compares them."""
        seen = set()
        for command in commands(document):
            tool, *arguments = command.texts
            if tool not in _RIVALS or command.block in seen or re.match(_ELSEWHERE, " ".join(arguments)):
                continue
            seen.add(command.block)
            named = set(re.findall(r"\w+", command.block.text)).intersection(_RIVALS[tool].values())
            if named == {tool} and not is_for_any_project(document.path):
                yield Claim(document.path, command.words[0].start, command.words[1].end, tool)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """Until another manager has taken its place, and no package has kept it."""
        in_use = _managers_in_use(claim, snapshot)
        return not in_use or claim.subject in in_use

    def held(self, claim: Claim, then: Snapshot) -> bool:
        folders = _managers_in_use(claim, then).get(claim.subject, {})
        return not folders.keys().isdisjoint(paths.lineage(paths.parent(claim.path)))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        in_use = _managers_in_use(claim, now)
        manager = min(in_use, key=lambda name: min(in_use[name]))  # the one nearest to the root
        _, proof = min(in_use[manager].items())
        commit = self.broken_in(claim, then, now)
        message = f"the project left {claim.subject} {when(commit)}, and `{proof}` shows that it uses {manager} now"
        return Fault(message, commit, manager)


def _managers_in_use(claim: Claim, snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """For each, by folder, a lock file that shows it or a manifest that pins it."""

    def read() -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for lock, manager in _RIVALS[claim.subject].items():
            pins = [pin.manifest for pin in dependencies(snapshot).get(manager, []) if not pin.is_minimum]
            for path in *pins, *snapshot.ending_with(lock):
                found.setdefault(manager, {})[paths.parent(path)] = path
        return found

    return snapshot.once(("rivals in use", claim.subject), read)


MANAGERS = Managers()
