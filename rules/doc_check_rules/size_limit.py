"""A file that the agent loads by itself has more characters than `limits.characters`.

A file of very long lines passes the line limit, and costs as much context as one many times its length. With no limit
set, this is a **warning** over 40,000 characters, which is about 10,000 tokens. Over a configured limit it is an
**error**. It covers the same files as `line-limit`.

Example: a CLAUDE.md of 158 lines and 60,000 characters.

Cure: run `split-claude-md --lean`, or cut what the agent does not need in every session.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check_rules.line_limit import limited_documents, split_advice

_DEFAULT_LIMIT = 40_000  # 200 lines of 200 characters each, so only unusually long lines reach it first


def check(run: Run) -> Iterator[Finding]:
    for document in run.examine(limited_documents(run)):
        configured = run.config.at(document.path).characters
        limit = configured or _DEFAULT_LIMIT
        if (size := len(document.text)) > limit:
            span = document.line_span(document.line_at(limit))
            tokens = f"about {run.loading.tokens(document):,} tokens"
            message = f"{size:,} characters ({tokens}), over the limit of {limit:,}; {split_advice(document)}"
            cure = "Shorten it, or raise `limits.characters`."
            yield run.finding(document, span, message, cure, severity="error" if configured else "warning", size=size)


RULE = Rule("size-limit", "warning", __doc__, check, traits=["whole-file"])
