"""A document names a function, class, environment variable or configuration key that the project's code dropped.

The evidence is git's: an old version of the code defines the name, and no file but prose has it today. So a name that
only moved is fine, and the names of libraries are left alone, as are names that the text says are gone. When the hunk
that dropped the name defines another in its place, the message names it.

Example: ``Call `load_settings()` first``, after the function became `read_config`.

Cure: write the new name, or delete the passage. `doc-check sync` hands that job to an agent.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    claims = run.code.names(run.live_documents)
    for document, mention, dropped in run.examine(claim for claim in claims if not claim.mention.is_flag):
        if dropped:
            yield run.finding(document, document.span(mention.start, mention.end), str(dropped), dropped.cure)


RULE = Rule("unknown-symbol", "warning", __doc__, check, traits=["claim", "symbols"])
