"""In which order the rules run."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from doc_check.api import Run
from doc_check.code.mentions import mentions
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Finding
from doc_check.engine.head_start import HeadStart

_ON_NAMES = ("unknown-flag", "unknown-symbol")  # late, so that the head start has time to search for them
_LAST = ("unused-suppression",)  # it needs to know what the others used

Progress = Callable[[Sequence[str], str], Iterable[str]]


def findings_by_run(
    runs: dict[str, Run], progress: Progress, head_start: HeadStart | None
) -> Iterator[tuple[Run, list[Finding]]]:
    on_names = [runs[name] for name in _ON_NAMES if name in runs]
    if head_start:
        documents = on_names[0].live_documents if on_names else []
        head_start.begin({mention.name for document in documents for mention in mentions(document)})
    for name in progress(sorted(runs, key=lambda name: (name in _LAST, name in _ON_NAMES)), "Checking"):
        if head_start and on_names and runs[name] is on_names[0]:
            head_start.collect()
        yield runs[name], _findings(runs[name])


def _findings(run: Run) -> list[Finding]:
    try:
        return list(dict.fromkeys(run.rule.check(run)))
    except DocCheckError:
        raise
    except Exception as error:
        raise DocCheckError(f"the rule {run.rule.name} crashed: {type(error).__name__}: {error}") from error
