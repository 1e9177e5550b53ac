"""Most of the files that a document names are gone.

Such a guide describes a project that no longer exists, and mending its paths one by one would only hide that. Each path
counts once. The rule needs four that git shows to be deleted, or six that are dead for any reason. A path that `--fix`
can follow counts as alive. In a note, this one finding replaces the warnings on dropped symbols, and those on doubtful
paths. Errors and fixes are still reported, and so is everything in an instruction file, a skill or a subagent.

Example: a deployment guide whose six scripts were all deleted.

Cure: rewrite the document, delete it, or move it to an `archive/` folder, where it counts as history.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    run.examined = len(run.live_documents)
    for document, (dead, named, _) in run.references.obsolete(run.live_documents).items():
        message = f"{dead} of the {named} paths that this document names are dead"
        yield run.finding(document, None, message, "Rewrite it, delete it, or move it to `archive/`.")


RULE = Rule("obsolete-document", "warning", __doc__, check)
