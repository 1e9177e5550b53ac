"""The generated session summary differs from its logs.

With `[summary]` in the configuration, `doc-check summary` writes the output file from the marked text of each log.
An agent that reads an old summary misses the latest sessions, and an edit made in the summary itself would be lost.

Example: a new log in `.claude/session/`, committed without the summary.

Cure: run `doc-check summary`, or `doc-check --fix`. Neither overwrites a summary that was kept by hand: for that, run
`doc-check summary --adopt FILE` once.
"""

from collections.abc import Iterator
from itertools import zip_longest

from doc_check.api import Edit, Finding, Rule, Run
from doc_check.api._summary import DocCheckError, Source, is_hand_kept, logs, marked, summary_text


def check(run: Run) -> Iterator[Finding]:
    project, settings = run.project, run.project.config.summary
    if not settings:
        return
    sources = project.documents(list(run.examine(logs(project, settings))))
    if any(marked(log).faults for log in sources):
        return  # summary-marker reports those
    path = project.repo.real(settings.output) or settings.output
    output = Source(path, project.repo.text(path) or "")
    if is_hand_kept(project, path):
        cure = f"Run `doc-check summary --adopt {path}`."
        yield run.finding(output, None, "the summary is kept by hand, so nothing holds it to its logs", cure)
        return
    try:
        fresh = Source(path, summary_text(project, settings))
    except DocCheckError as error:
        if sources or output.text:
            yield run.finding(output, None, f"the summary cannot be generated: {error}", "Correct `[summary]`.")
        return
    if fresh.text != output.text:
        pairs = enumerate(zip_longest(output.lines, fresh.lines), 1)
        line = min(next((line for line, (old, new) in pairs if old != new), 1), len(output.lines))
        span = output.line_span(line) if line else None
        message = "the summary differs from its logs" if output.text else "the summary has not been generated"
        yield run.finding(output, span, message, "Run `doc-check summary`.", edits=[Edit(path, None, fresh.text)])


RULE = Rule("stale-summary", "error", __doc__, check, traits=["generated", "whole-file"])
