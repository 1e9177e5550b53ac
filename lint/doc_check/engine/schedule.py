"""In which order, and on which core, the rules run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from doc_check.api import Run
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Finding
from doc_check.corpus.project import Project
from doc_check.engine.head_start import HeadStart
from doc_check.engine.second_core import on_second_core

_LAST = ("unused-suppression",)  # it needs to know what the others used
_APART = ("unknown-flag", "unknown-symbol")  # they read all the code, and share nothing with the others

Progress = Callable[[Sequence[str], str], Iterable[str]]


class Outcome(NamedTuple):
    rule: str
    findings: list[Finding]
    examined: int


def outcomes(
    project: Project, runs: dict[str, Run], progress: Progress, head_start: HeadStart | None
) -> Iterator[Outcome]:
    def apart() -> tuple[list[Outcome], set[str]]:
        return [_outcome(runs[name]) for name in _APART if name in runs], project.repo.disk.touched

    if head_start:
        head_start.wait()
    with on_second_core(apart) if head_start else nullcontext(apart) as result:
        for name in progress([name for name in runs if name not in _APART + _LAST], "Checking"):
            yield _outcome(runs[name])
        found, touched = result()
    project.repo.disk.touched |= touched
    yield from found
    yield from (_outcome(runs[name]) for name in _LAST if name in runs)


def _outcome(run: Run) -> Outcome:
    try:
        findings = list(dict.fromkeys(run.rule.check(run)))
    except DocCheckError:
        raise
    except Exception as error:
        raise DocCheckError(f"the rule {run.rule.name} crashed: {type(error).__name__}: {error}") from error
    return Outcome(run.rule.name, findings, run.examined)
