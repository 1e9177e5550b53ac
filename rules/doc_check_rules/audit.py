"""An audit found this text false.

`doc-check audit` lets a model compare the documents with the code, and stores its findings in `.doc-check-audit.jsonl`.
Each certain one is shown for as long as its quote and its evidence are in place. That needs no model.

Example: "We store orders in SQLite", while `app.py` says `DB = "postgres"`.

Cure: correct the text. If the model erred, suppress the finding.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api.audit import stored_findings


def check(run: Run) -> Iterator[Finding]:
    checked = {document.path for document in run.documents}
    for stored in run.examine(stored_findings(run)):
        path = stored.source.path
        if not stored.is_grounded or path not in checked or run.files.is_history(path):
            continue
        for span in stored.spans:
            if stored.finding.is_certain:
                yield run.finding(stored.source, span, stored.message, stored.cure, related=stored.related)
                continue
            # Only the audit shows a suspect finding, but a comment that silences it there is in use.
            for each in run.suppressions:
                if each.rule == RULE.name and each.document.path == path and span.line in each.lines:
                    each.used = True


# The trait has the edit hook show these findings to an agent that works on their file.
RULE = Rule("audit", "warning", __doc__, check, traits=["unseen"])
