"""The generated session summary differs from its logs.

With `[summary]` in the configuration, `doc-check summary` writes the output file from the logs. An agent that reads an
old summary misses the latest sessions, and an edit made in the summary itself would be lost.

Cure: run `doc-check summary`, or `doc-check --fix`. Neither overwrites a summary that was kept by hand: for that, run
`doc-check summary --adopt FILE` once.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run, Source


def check(run: Run) -> Iterator[Finding]:
    if not run.config.summary:
        return
    summary, output = run.summary, run.summary.output
    for path in run.examine(summary.logs):
        log = run.files.document(path)
        if log and summary.marker_faults(log):
            return  # summary-marker reports those
    if summary.is_hand_kept:
        cure = f"Run `doc-check summary --adopt {output.path}`."
        yield run.finding(output, None, "the summary is kept by hand, so nothing holds it to its logs", cure)
        return
    try:
        fresh = Source(output.path, summary.generated_text())
    except ValueError as error:
        if output.text or any(run.files.document(path) for path in summary.logs):
            yield run.finding(output, None, f"the summary cannot be generated: {error}", "Correct `[summary]`.")
        return
    if fresh.text != output.text:
        line = 1
        while line < len(output.lines) and output.line_text(line) == fresh.line_text(line):
            line += 1
        message, fix = "the summary is not what its logs give", Edit(output.path, None, fresh.text)
        yield run.finding(output, output.line_span(line), message, "Run `doc-check summary`.", edits=[fix])


RULE = Rule("stale-summary", "error", __doc__, check, traits=["generated", "whole-file"])
