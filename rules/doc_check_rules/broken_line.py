"""A cited line is past the end of its file.

Example: `lib/io.py:90`, when the file has 40 lines.

Cure: cite the right line, or better, name the function, which does not move.
"""

import re
from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api._builtin import Source, plural


def check(run: Run) -> Iterator[Finding]:
    project = run.project
    for document in run.live_documents:
        for reference in project.references.of(document):
            target = project.resolver.target(reference) if reference.lines and not reference.is_example else None
            text = project.repo.text(target) if target else None
            if not reference.lines or not target or text is None:
                continue
            run.examined += 1
            length = len(Source(target, text).lines)
            if max(map(int, re.findall(r"\d+", reference.lines.text))) > length:
                span = document.span(reference.start, reference.lines.end)
                message = f"`{target}` has {plural(length, 'line')}, so line {reference.lines.text} is past its end"
                yield run.finding(document, span, message, "Cite the right line, or name the function instead.")


RULE = Rule("broken-line", "warning", __doc__, check)
