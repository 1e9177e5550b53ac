"""A code fence is never closed, so the rest of the file is code.

Imports there do not load, its links and headings are not checked, and the agent reads its orders as a sample. The usual
cause is a fence inside another of the same length: the inner one's end closes the outer, whose own end opens a new one.

Example: a `markdown` block that shows a `bash` block, both with three backticks.

Cure: close the fence. To show a fence inside another, give the outer one four backticks.
"""

import re
from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run, plural


def check(run: Run) -> Iterator[Finding]:
    for document in run.examine(run.live_documents):
        if not document.top_blocks or run.files.kind(document.path).is_template:
            continue
        last = document.top_blocks[-1]
        swallowed = last.code_lines()
        text = last.text.partition("\n")[2]
        if not last.is_unclosed or not re.sub(r"</?[\w-]+>", "", text).strip():
            continue
        message = f"this fence is never closed, so the rest of the file ({plural(len(swallowed), 'line')}) is code"
        cure = "Close it. If a block above holds another fence, give that block four backticks."
        yield run.finding(document, document.line_span(last.line), message, cure)


RULE = Rule("unclosed-fence", "warning", __doc__, check, traits=["one-document"])
