"""What the project is built with: its dependencies, their versions, and its package manager."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import Place
from doc_check.claims.code.kind import CodeKind
from doc_check.claims.manifests import RUNTIMES, Declared, declaration, dependencies, is_dependency, plain_name
from doc_check.claims.mentions import is_for_any_project, mentions
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.core.kinds import classify
from doc_check.markdown.document import Document
from doc_check.markdown.references.shell import commands

# Only a manifest can tell "React 18" from "Table 18".
_VERSION = (
    r"(?a)(?<![\w./@-])(?:(?P<first>[A-Z][\w.]*+) )?(?P<name>(?:@[\w-]+/)?[A-Za-z][\w.-]*+)"
    r"(?:[ `*:(|]|[Vv]ersion)*+(?:@|==|(?P<least>>=|≥))?[ ^~`]*+v?(?<![A-Za-uw-z])"
    r"(?P<version>\d{1,4}(?:\.\d{1,4}){0,2})(?:\.[x*])*(?P<plus>\+| or (?:later|newer|higher))?(?![\w%/]|[.,:-]\d)"
)
_PROPER_NAME = r"(?a)[A-Z](?<![\w/.@`-].)[A-Za-z]{2,}+(?![\w/-])"

# The lock files of one language, each with its manager.
_NODE = {"package-lock.json": "npm", "yarn.lock": "yarn", "pnpm-lock.yaml": "pnpm", "bun.lock": "bun"}
_NODE |= {"npm-shrinkwrap.json": "npm", "bun.lockb": "bun"}  # older names
_PYTHON = {"poetry.lock": "poetry", "Pipfile.lock": "pipenv", "pdm.lock": "pdm", "uv.lock": "uv"}
_RIVALS = dict.fromkeys(_NODE.values(), _NODE) | dict.fromkeys(_PYTHON.values(), _PYTHON)
# These are as likely meant for the project's users, or for the registry.
_ELSEWHERE = r"$|(?:install|i) [^-]|.*(?:-g|global)\b|(?:publish|view|info|pack|login|version|init|create|link|tool)\b"


class Dependencies(CodeKind):
    """One that the text calls by its proper name, as a list of the project's stack does."""

    name = "dependency"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        if not classify(document.path).is_entry_point or is_for_any_project(document.path):
            return  # other documents also name the libraries of other projects
        seen = set(re.findall(r"\b[a-z]+\b", document.text))  # what is also written small is a plain word
        for match in mentions(document, _PROPER_NAME):
            if match[0].lower() not in seen:
                seen.add(match[0].lower())
                yield Claim(document.path, *match.span(), match[0])

    def spellings(self, subject: str) -> list[str]:
        return [subject, subject.lower()]

    def is_definition(self, subject: str, place: Place) -> bool:
        return is_dependency(place)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return []


class Versions(Kind):
    """The context is the version, `+` if later ones are promised too, and the word before the name."""

    name = "version"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        if is_for_any_project(document.path):
            return
        for match in mentions(document, _VERSION):
            end = match.end("version") + (match["plus"] == "+")
            plus = ""
            if match["plus"] or match["least"]:
                plus = "+"
            context = match["version"], plus, plain_name(match["first"] or "")
            yield Claim(document.path, match.start("name"), end, plain_name(match["name"]), context)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """A version is read at its own precision. One above the declared range may be installed, or planned."""
        pins = _pins(claim, snapshot)
        stated = _number(claim.context[0])
        return not pins or any(stated >= _lowest(pin)[: len(stated)] for pin in pins)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(_pins(claim, then)) and self.holds(claim, then)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return [pin.manifest for pin in _pins(claim, snapshot)]

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        """Only the version that was declared is a copy of the manifest. Another tells what some release can do."""
        stated = _number(claim.context[0])
        if not any(_lowest(pin)[: len(stated)] == stated for pin in _pins(claim, then)) and not self.fault(claim, now):
            return None
        commit = self.broken_in(claim, then, now, [*self.cites(claim, then), *self.cites(claim, now)])
        fault = _contradiction(claim, now)
        return fault._replace(message=f"{fault.message}; it changed {when(commit)}", commit=commit)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        """The project's own instructions end a statement with a runtime's version that its manifest refuses."""
        pin = _pins(claim, now)[0]
        version, plus, _ = claim.context
        is_own = now.project.kind(claim.path).is_entry_point and paths.is_within(claim.path, paths.parent(pin.manifest))
        if not is_own or pin.name not in RUNTIMES or not ("." in version or plus):
            return None
        if not re.compile(r"[`*]*\.?$", re.M).match(now.text(claim.path) or "", claim.end):
            return None
        return _contradiction(claim, now)._replace(is_certain=False)


def _contradiction(claim: Claim, now: Snapshot) -> Fault:
    manifest, name, versions = _pins(claim, now)[0]
    message = f"this says {name} {''.join(claim.context[:2])}, but `{manifest}` has `{versions}`"
    return Fault(message, successor=versions, related=(declaration(now, manifest, name, versions),))


def _pins(claim: Claim, snapshot: Snapshot) -> list[Declared]:
    """What is declared in and below the document's folder, or else the nearest above. "React Query" is not "Query"."""
    name = claim.subject
    version, plus, first = claim.context
    if name == "rust" and version.startswith("20"):
        name = "edition"
    pins: list[Declared] = []
    for spelling in f"{first}-{name}", first + name, name, name.removesuffix(".js"):
        pins = pins or dependencies(snapshot).get(spelling, [])
    if plus:  # "Next 15.1+" stays true of a feature when the project moves on, but not of what the project needs
        pins = [pin for pin in pins if pin.is_minimum]
    for folder in paths.lineage(paths.parent(claim.path)):
        if near := [pin for pin in pins if paths.is_within(pin.manifest, folder)]:
            return near
    return []


def _number(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")))


def _lowest(pin: Declared) -> tuple[int, ...]:
    """The least version that a range admits, padded so that 3.9 equals 3.9.0."""
    bounds = re.findall(r"(?<![<!\d.])(?<![<!]=)(\d{1,9}(?:\.\d{1,9}){0,2})", pin.range.replace(" ", ""))
    return (*min(map(_number, bounds), default=()), 0, 0, 0)


class Managers(Kind):
    """The package manager that a command uses."""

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
        manager, proofs = min(_managers_in_use(claim, now).items(), key=lambda each: min(each[1]))
        proof = proofs[min(proofs)]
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


DEPENDENCIES = Dependencies()
VERSIONS = Versions()
MANAGERS = Managers()
