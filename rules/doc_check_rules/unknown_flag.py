"""A document gives a command-line flag that the project's code once defined, and no longer has.

The evidence is git's: an old version of the code declares the flag, and no file but prose has it today. The document
must also mean that flag: it runs the program, names the file, or had the flag while the code did. So the flags of other
tools and of slash commands are left alone, as are flags that the text says are gone, and those of a script that is
itself reported as deleted. When the hunk that dropped the flag declares another in its place, the message names it.

Example: `python configure.py --mode dev`, after `--mode` became `--profile`.

Cure: write the new flag, or delete the passage. `doc-check sync` hands that job to an agent.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    claims = run.code.names(run.live_documents)
    for document, mention, dropped in run.examine(claim for claim in claims if claim.mention.is_flag):
        if dropped:
            yield run.finding(document, document.span(mention.start, mention.end), str(dropped), dropped.cure)


RULE = Rule("unknown-flag", "warning", __doc__, check, traits=["claim", "flags"])
