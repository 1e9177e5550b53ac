"""The version of a dependency or a runtime."""

import re
from collections.abc import Iterator

from doc_check.claims.manifests import RUNTIMES, Declared, declaration, dependencies, plain_name
from doc_check.claims.mentions import is_for_any_project, mentions_with_a_figure
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.markdown.document import Document

# Only a manifest can tell "React 18" from "Table 18".
_VERSION = (
    r"(?a)(?<![\w./@-])(?:(?P<first>[A-Z][\w.]*+) )?(?P<name>(?:@[\w-]+/)?[A-Za-z][\w.-]*+)"
    r"(?:[ `*:(|]|[Vv]ersion)*+(?:@|==|(?P<least>>=|≥))?[ ^~`]*+v?(?<![A-Za-uw-z])"
    r"(?P<version>\d{1,4}(?:\.\d{1,4}){0,2})(?:\.[x*])*(?P<plus>\+| or (?:later|newer|higher))?(?![\w%/]|[.,:-]\d)"
)


class Versions(Kind):
    """The context is the version, `+` if later ones are promised too, and the word before the name."""

    name = "version"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        if is_for_any_project(document.path):
            return
        for match in mentions_with_a_figure(document, _VERSION):
            end = match.end("version")
            if match["plus"] == "+":
                end += 1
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
        was_declared = any(_lowest(pin)[: len(stated)] == stated for pin in _pins(claim, then))
        if not was_declared and not self.fault(claim, now):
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
    for spelling in f"{first}-{name}", first + name, name, name.removesuffix(".js"):
        pins = dependencies(snapshot).get(spelling, [])
        if pins:
            break
    if plus:  # "Next 15.1+" stays true of a feature when the project moves on, but not of what the project needs
        pins = [pin for pin in pins if pin.is_minimum]
    for folder in paths.lineage(paths.parent(claim.path)):
        near = [pin for pin in pins if paths.is_within(pin.manifest, folder)]
        if near:
            return near
    return []


def _number(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def _lowest(pin: Declared) -> tuple[int, ...]:
    """The least version that a range admits, padded so that 3.9 equals 3.9.0."""
    bounds = re.findall(r"(?<![<!\d.])(?<![<!]=)(\d{1,9}(?:\.\d{1,9}){0,2})", pin.range.replace(" ", ""))
    if not bounds:
        return 0, 0, 0
    return _number(min(bounds, key=_number) + ".0.0.0")


VERSIONS = Versions()
