"""A dependency, a version, a package manager, a value or a count was true when it was written, and is not now.

These need no configuration, and give a **warning**. A mention of a `[[fact]]` that equalled its source when it was
written is an **error**, unless it may tell of something else, and so is a `[[fact]]` that cannot be read. Any other
match that differs is a warning.

Example: `Requires Python 3.9+.`, where `pyproject.toml` has `requires-python = ">=3.11"`.

Cure: correct the figure, or name its source and leave it out. `--fix` corrects the errors.
"""

from collections import defaultdict
from collections.abc import Iterator

from doc_check.api import Finding, Related, Rule, Run, plural
from doc_check.api.claims import Claim
from doc_check.api.kinds import COUNTS, DEPENDENCIES, FACTS, MANAGERS, PORTS, VALUES, VERSIONS

MOST_FINDINGS = 3  # for one outdated thing in one file; more are shown as one finding, with the other places beside it
_KINDS = DEPENDENCIES, VERSIONS, MANAGERS, VALUES, PORTS, COUNTS
_CURE = "Say what holds now, or name the file that has it and leave the figure out."


def check(run: Run) -> Iterator[Finding]:
    taken = set()  # a figure is reported once, and one that a `[[fact]]` holds is not guessed at as well
    for verdict in run.claims.verdicts(FACTS):
        taken |= _edges(verdict.claim)
    alike = defaultdict(list)
    for kind in _KINDS:
        for claim, fault in run.claims.faults(kind):
            if taken.isdisjoint(_edges(claim)):
                taken |= _edges(claim)
                alike[claim.path, fault.message].append(run.claims.finding(claim, fault, _CURE))
    for first, *later in alike.values():
        if len(later) < MOST_FINDINGS:
            yield from (first, *later)
            continue
        message = f"{first.message}; the file has {plural(len(later), 'more such place')}"
        places = [Related(each.path, each.span, "here too") for each in later]
        yield first._replace(message=message, related=(*first.related, *places))


def _edges(claim: Claim) -> set[tuple[str, int]]:
    return {(claim.path, claim.start), (claim.path, claim.end)}


def _declared(run: Run) -> Iterator[Finding]:
    if not run.config.source or not run.config.facts:
        return
    for fact in run.facts.declared([]):
        if fact.fault:
            message = f'the value of "{fact.says}" cannot be read from {fact.fault}'
            yield run.finding(run.config.source, fact.span, message, "Correct its `value`.", severity="error")
    for claim, fault in run.claims.faults(FACTS):
        if fault.is_certain:
            cure = f"Write {fault.successor}. `--fix` does that once the source is staged."
            yield run.claims.finding(claim, fault, cure)._replace(severity="error")
        else:
            yield run.claims.finding(claim, fault, "Correct it, or make `says` match only this fact.")


RULE = Rule(
    "stale-fact",
    "warning",
    __doc__,
    check,
    traits=["claim", "one-document"],
    check_project=_declared,
    kinds=[*_KINDS, FACTS],
)
