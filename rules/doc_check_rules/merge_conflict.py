"""The markers of a merge conflict are still in the file.

The agent gets both sides as instructions. Markers in a code block or an HTML block are taken for an example.

Example: a line `<<<<<<< HEAD` in CLAUDE.md.

Cure: keep the side that is right, and delete the markers.
"""

import re
from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run

# Prompts for edit tools use the same signs with these two words.
_MARKER = r"(?m)^(<{7}|>{7}) (?!SEARCH$|REPLACE$)\S.*"
_CURE = "Keep one side, and delete the markers."


def check(run: Run) -> Iterator[Finding]:
    for document in run.examine(run.documents):
        is_open = False
        for marker in re.finditer(_MARKER, document.text):
            opens = marker[1].startswith("<")
            block = document.block_at(marker.start())
            is_example = block and block.kind in ("code", "html")
            span = document.span(*marker.span())
            if opens and not is_example:
                yield run.finding(document, span, "a merge conflict starts here", _CURE)
            elif not is_open and not is_example:
                yield run.finding(document, span, "this marker is left over from a merge conflict", _CURE)
            is_open = opens


RULE = Rule("merge-conflict", "error", __doc__, check, traits=["one-document"])
