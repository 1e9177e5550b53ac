"""The repository contradicts a version, a package manager or a count.

With no configuration, three kinds give a **warning**: a version of Node, Python, Go, Rust, a tool or a dependency that
no range in the manifests admits; a command of a package manager that the project has left; and a count of a folder's
files that git shows to have been true when it was written. A value that a `[[fact]]` declares is certain, so a mention
that differs from it is an **error**, and so is a `[[fact]]` whose value cannot be read.

Example: `Requires Python 3.9+.`, where `pyproject.toml` has `requires-python = ">=3.11"`.

Cure: correct the fact, or name the manifest and leave the figure out. `--fix` corrects the mentions of a `[[fact]]`.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from doc_check.api import Edit, Finding, Related, Rule, Run, plural

if TYPE_CHECKING:
    from doc_check.api.facts import StatedFact

MOST_FINDINGS = 3  # for one outdated thing in one file; more are shown as one finding, with the other places beside it


def check(run: Run) -> Iterator[Finding]:
    if source := run.config.source:
        for declared in run.facts.declared([]):
            if declared.fault:
                message = f'the value of "{declared.says}" cannot be read from {declared.fault}'
                yield run.finding(source, declared.span, message, "Correct its `value`.", severity="error")
    alike = defaultdict(list)
    for fact in run.examine(run.facts.stated(run.documents)):
        if fact.is_stale and fact.kind == "declared":
            yield _declared(run, fact)
        elif fact.is_stale:
            alike[fact.stated.source.path, fact.origin, fact.actual, fact.evidence].append(fact)
    for first, *later in alike.values():
        if len(later) >= MOST_FINDINGS:
            yield _inferred(run, first, later)
        else:
            yield from (_inferred(run, fact, []) for fact in (first, *later))


def _declared(run: Run, fact: "StatedFact") -> Finding:
    source, span = fact.stated.source, fact.stated.span
    message = f"this says {fact.stated.text}, but `{fact.origin}` gives {fact.actual}"
    if fact.correction is None:
        cure = "Correct it, or silence this line if it tells of the past."
        return run.finding(source, span, message, cure, related=_evidence(fact))
    edit, cure = Edit(source.path, span, fact.correction), f"Write {fact.correction}."
    return run.finding(source, span, message, cure, severity="error", edits=[edit], related=_evidence(fact))


def _evidence(fact: "StatedFact") -> list[Related]:
    return [Related(fact.evidence.source.path, fact.evidence.span, "declared here")] if fact.evidence else []


def _inferred(run: Run, fact: "StatedFact", later: list["StatedFact"]) -> Finding:
    said = " ".join(fact.stated.text.replace("*", "").replace("`", "").split())
    if fact.kind == "version":
        message = f'this says "{said}", but `{fact.origin}` has `{fact.actual}`'
        cure = "Correct the version, or name the manifest and leave the figure out."
    elif fact.kind == "package manager":
        message = f"this says `{said}`, but `{fact.origin}` shows that the project uses {fact.actual} now"
        cure = f"Give the commands for {fact.actual}."
    else:
        message = f'"{said}" was true when it was written, but `{fact.origin}` has {fact.actual} now'
        cure = "Leave the number out, or keep it true with a `[[fact]]`."
    related = _evidence(fact)
    if later:
        message += f"; the file has {plural(len(later), 'more such place')}"
        related += [Related(each.stated.source.path, each.stated.span, "here too") for each in later]
    return run.finding(fact.stated.source, fact.stated.span, message, cure, related=related)


RULE = Rule("stale-fact", "warning", __doc__, check, traits=["claim"])
