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
from doc_check.api._builtin import paths


def check(run: Run) -> Iterator[Finding]:
    limit = run.project.config.lines
    loaded = {file.document for file in run.project.loader.everything.files}
    for document in run.examine(each for each in run.live_documents if each in loaded):
        if len(document.lines) > limit:
            message = f"{len(document.lines):,} lines, over the limit of {limit}; {_advice(run, document.path)}"
            yield run.finding(
                document,
                document.line_span(limit + 1),
                message,
                "Shorten it, or raise `limits.lines`.",
                size=len(document.lines),
            )


def _advice(run: Run, path: str) -> str:
    if run.project.repo.real(paths.child(paths.parent(path), "AGENTS.md")) == path:
        return "other agents follow no imports, so `split-claude-md` will not cut it: move parts to notes that it links"
    return f"`split-claude-md{'' if path == 'CLAUDE.md' else ' ' + shlex.quote(path)}` shows a split"


RULE = Rule("line-limit", "error", __doc__, check, traits=["whole-file"])
