"""A file that the agent loads by itself is longer than `limits.lines`.

Claude Code's documentation advises under 200 lines per file: the longer the file, the less of it the agent follows.
The limit covers CLAUDE.md, AGENTS.md, rule files and the Markdown that they import. Notes that the agent opens on
demand, and history files, may be any length.

Example: a CLAUDE.md of 640 lines.

Cure: run `split-claude-md`, or cut what the agent does not need in every session.
"""

import shlex
from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    limit = run.project.config.lines
    loaded = {file.document for file in run.project.loader.everything.files}
    for document in run.examine(each for each in run.live_documents if each in loaded):
        if len(document.lines) > limit:
            command = "split-claude-md" + f" {shlex.quote(document.path)}" * (document.path != "CLAUDE.md")
            message = f"{len(document.lines):,} lines, over the limit of {limit}; `{command}` shows a split"
            yield run.finding(document, document.line_span(limit + 1), message, "Split it, or raise `limits.lines`.")


RULE = Rule("line-limit", "error", __doc__, check)
