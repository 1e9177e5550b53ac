"""A document gives a command-line flag that the project's code dropped.

The project's own code declared the flag when the line was written, and no code has it now. In a command, the flag must
be given to the file that declared it, or to a program that the project's manifests install.

Example: `shop --mode dev`, after `--mode` became `--profile`.

Cure: write the new flag, or delete the passage. `doc-check sync` hands that job to an agent.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api.kinds import FLAGS


def check(run: Run) -> Iterator[Finding]:
    for claim, fault in run.claims.faults(FLAGS):
        yield run.claims.finding(claim, fault, "Write the flag that does its job now.")


RULE = Rule("unknown-flag", "warning", __doc__, check, traits=["claim", "one-document"], kinds=[FLAGS])
