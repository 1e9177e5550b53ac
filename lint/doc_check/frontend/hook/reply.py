"""What the hook tells Claude Code: exit 0 passes, 2 hands standard error to the agent, and 1 blocks nothing."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from doc_check.core.findings import Finding
from doc_check.core.kinds import is_mounted
from doc_check.core.terminal import complain
from doc_check.core.text import printable
from doc_check.files.location import Location

_MOST_SHOWN = 20  # all of it lands in the agent's context


class HookReply:
    def __init__(self, cwd: str) -> None:
        self._cwd = os.path.realpath(cwd)
        self.objections: list[str] = []
        self.failures: list[str] = []  # ours, which the user sees
        self.notes: list[str] = []  # for the agent, when there is no objection

    def list_findings(self, findings: Sequence[Finding], location: Location, lister: str, fixer: str) -> None:
        for finding in findings[:_MOST_SHOWN]:
            file = location.absolute(finding.path)
            if location.inside(self._cwd) is not None and not is_mounted(finding.path):
                file = os.path.relpath(file, self._cwd).replace(os.sep, "/")
            place = f"{file}:{finding.span.line}:{finding.span.column}"
            self.objections.append(f"{place}: {finding.severity}[{finding.rule}] {finding.message}")
            if finding.cure:
                self.objections.append(f"  {finding.cure}")
        if len(findings) > _MOST_SHOWN:
            self.objections.append(f"`{lister}` lists the other {len(findings) - _MOST_SHOWN}.")
        if fixable := sum(bool(finding.edits) for finding in findings):
            self.objections.append(f"`{fixer} --fix` mends {fixable} of them.")

    def send(self) -> int:
        for line in self.objections:
            print(printable(line), file=sys.stderr)
        for failure in dict.fromkeys(self.failures):
            complain("doc-check", printable(failure))
        if self.objections:
            return 2
        if self.notes:
            for_agent = {"hookEventName": "PreToolUse", "additionalContext": _signed(self.notes)}
            output: dict[str, object] = {"hookSpecificOutput": for_agent}
            if self.failures:  # with JSON on standard output, the user is not shown standard error
                output["systemMessage"] = _signed(self.failures)
            print(json.dumps(output))
        return int(bool(self.failures))


def _signed(messages: list[str]) -> str:
    return "\n".join(f"doc-check: {printable(message)}" for message in dict.fromkeys(messages))


def advised(command: str, options: Namespace) -> str:
    """For the agent to run on the same documents."""
    if options.all:
        return f"{command} --all"
    return command
