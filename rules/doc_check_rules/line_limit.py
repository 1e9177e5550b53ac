"""A file that the agent loads by itself is longer than `limits.lines`.

Claude Code's documentation advises under 200 lines per file: the longer the file, the less of it the agent follows.
The limit covers CLAUDE.md, AGENTS.md, rule files and the Markdown that they import. Notes that the agent opens on
demand, history files and templates may be any length.

Example: a CLAUDE.md of 640 lines.

Cure: run `split-claude-md --lean`, or cut what the agent does not need in every session.
"""

import shlex
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    for document in run.examine(limited_documents(run)):
        limit = run.config.at(document.path).lines
        if (lines := len(document.lines)) > limit:
            message = f"{lines:,} lines, over the limit of {limit}; {split_advice(document)}"
            cure = "Shorten it, or raise `limits.lines`."
            yield run.finding(document, document.line_span(limit + 1), message, cure, size=lines)


def limited_documents(run: Run) -> list[Document]:
    loaded, limited = set(run.loading.ever()), []
    for document in run.live_documents:
        if document in loaded and not run.files.kind(document.path).is_template:
            limited.append(document)
    return limited


def split_advice(document: Document) -> str:
    if document.path == "CLAUDE.md":
        return "`split-claude-md --lean` shows a split"
    return f"`split-claude-md {shlex.quote(document.path)} --lean` shows a split"


RULE = Rule("line-limit", "error", __doc__, check, traits=["whole-file"])
