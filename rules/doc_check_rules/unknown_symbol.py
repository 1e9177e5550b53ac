"""A document names a function, class, variable, key, column, module or package that the code dropped.

The project's own code defined the name when the line was written, and no code uses it now. The rule also finds a name
that the text places in a file which lacks it, as ``the `Store` class in `src/base.py` `` does. The message gives the
commit, and the name or file that took the old one's place.

Example: ``Call `load_settings()` first``, after the function became `read_config`.

Cure: write the new name, or delete the passage. `doc-check sync` hands that job to an agent.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api.kinds import MODULES, NAMES, PLACED_NAMES

_KINDS = NAMES, PLACED_NAMES, MODULES


def check(run: Run) -> Iterator[Finding]:
    reported = set()
    for kind in _KINDS:
        for claim, fault in run.claims.faults(kind):
            if (claim.path, claim.start) not in reported:
                reported.add((claim.path, claim.start))
                yield run.claims.finding(claim, fault, "Name what does its job now.")


RULE = Rule("unknown-symbol", "warning", __doc__, check, traits=["claim", "one-document"], kinds=_KINDS)
