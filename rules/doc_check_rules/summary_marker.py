"""A log's summary markers are malformed or absent.

The session summary takes the text between `<!--#summary-->` and `<!--#/summary-->` from each file in
`summary.sources`. A marker that is unclosed, unopened or misspelled is an **error**, and stops `doc-check summary`.
A log with none is a **warning**: the summary can only link to it. Markers in code are examples, and do not count.

Example: `<!--#summary-->` with no `<!--#/summary-->` after it.

Cure: put both markers around the few lines that a later session should know. An empty pair says that there are none.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api._summary import CLOSE, OPEN, logs, marked


def check(run: Run) -> Iterator[Finding]:
    settings = run.project.config.summary
    sources = set(logs(run.project, settings)) if settings else set()
    cure = f"Put the log's summary between `{OPEN}` and `{CLOSE}`."
    for log in run.examine(document for document in run.documents if document.path in sources):
        passages, faults = marked(log)
        for comment, cause in faults:
            yield run.finding(log, log.span(comment.start, comment.end), cause, cure)
        if not passages and not faults:
            yield run.finding(log, None, "the log has no summary markers", cure, severity="warning")


RULE = Rule("summary-marker", "error", __doc__, check)
