"""`doc-check hook`: exit 0 passes, 2 hands standard error to the agent, and 1 is a fault that blocks nothing."""

import argparse
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from doc_check.cli.boundary import complain
from doc_check.cli.main import COMMANDS
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Finding
from doc_check.core.text import plural, printable
from doc_check.hook.events import Event, read_event

if TYPE_CHECKING:
    from doc_check.repo.location import Location

_MOST_SHOWN = 20  # all of it lands in the agent's context


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DocCheckError(f"hook: {message}")  # argparse would exit 2, and so block every tool call


def main(arguments: list[str]) -> int:
    parser = _Parser(prog="doc-check hook", description=COMMANDS["hook"], allow_abbrev=False)
    parser.add_argument("--all", action="store_true", help="count all Markdown in the project as checked")
    parser.add_argument("--config", metavar="FILE", help="use this configuration, named from the project's root")
    parser.add_argument("--baseline", metavar="FILE", help="hide the findings in FILE, named from the project's root")
    options = parser.parse_args(arguments)
    if sys.stdin.isatty():
        parser.error("it reads an event as JSON on standard input; `doc-check init --hook` sets it up")
    if (event := read_event(sys.stdin.buffer.read())) is None:
        return 0
    from doc_check.hook.objections import Settings, objections

    status = 0
    for location, report in objections(event, Settings(options.all, options.config, options.baseline)):
        if report.findings:
            print(*_reason(event, location, report.findings, options.all), sep="\n", file=sys.stderr)
        for failure in report.failures:
            complain("doc-check", printable(failure))
        status = max(status, 2 if report.findings else int(bool(report.failures)))
    return status


def _reason(event: Event, location: "Location", findings: list[Finding], all_markdown: bool) -> Iterator[str]:
    from doc_check.report.concise import headline

    if event.edited:
        yield f"doc-check: your edit was saved, but the file has {plural(len(findings), 'problem')} to mend now:"
    else:
        yield f"doc-check: the commit is blocked by {plural(len(findings), 'error')} in the project's documents:"
    folder = location.inside(os.path.realpath(event.cwd))
    for finding in findings[:_MOST_SHOWN]:
        shown = finding._replace(path=os.path.join(location.root, finding.path)) if folder is None else finding
        yield "".join(piece if isinstance(piece, str) else piece[0] for piece in headline(shown, folder or "")).rstrip()
        if finding.cure:
            yield f"  {printable(finding.cure)}"
    command = "doc-check --all" if all_markdown else "doc-check"
    if len(findings) > _MOST_SHOWN:
        yield f"`{command}` lists the other {len(findings) - _MOST_SHOWN}."
    if fixable := sum(bool(finding.edits) for finding in findings):
        yield f"`{command} --fix` mends {fixable} of them."
    if not event.edited:
        yield "No part of the command ran. Mend the documents in a step of its own, stage them, then commit again."
