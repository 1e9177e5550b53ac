"""`doc-check audit [PATH...]`, with `--agent CMD`, `--dry-run` or `--answer FILE`."""

import argparse
import json
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from doc_check.agents.audit.loop import Audit, AuditSettings
from doc_check.agents.audit.prompt import Part, byte_size
from doc_check.agents.audit.replies import read_reply
from doc_check.agents.runner import READING_AGENT
from doc_check.agents.runner.agent import Agent, Reply, stoppable
from doc_check.agents.sync.log import editing
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Report
from doc_check.core.limits import read_bounded
from doc_check.core.text import decode, plural, printable, without_ci_commands
from doc_check.edit.writer.files import PRIVATE, write_atomically
from doc_check.edit.writer.recovery import recover
from doc_check.engine.checker import Checker, CheckOptions
from doc_check.engine.selection import Selection
from doc_check.files.location import Location, locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.frontend.cli.printing import print_report
from doc_check.frontend.cli.sync import add_agent_options
from doc_check.frontend.report import FORMATS
from doc_check.project.audit_file import SectionState

# In the state folder: what the last dry run showed, so that an answer vouches only for that text.
_ASKED = "asked.json"


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    location = locate()
    if options.fixer and not options.dry_run and (recovery := recover(location)):
        _say(f"doc-check: {recovery}")
    named = [location.relative(path) for path in options.paths]
    selection = Selection(named, options.all)
    asked = _open_question(location)
    if options.answer and asked and not named and not options.all:
        selection = Selection(asked["paths"], asked["all"])
    settings = AuditSettings(selection, options.passes or 3, options.clean_rounds or 2, options.max_rounds or 6)
    if options.quick or options.answer:
        settings = AuditSettings(selection, passes=1, clean_rounds=0, max_rounds=1)
    audit = Audit(settings, lambda: Checker(locate(location.root), CheckOptions(options.config)).project, _say)
    if options.again:
        audit.again = {section.key for section in audit.sections}
    if options.answer:
        failure = _answer(audit, asked or _question(selection, audit.parts(), None), options)
        return _conclude(audit, failure, options.format)
    parts = audit.parts()
    _say(_estimate(settings, parts))
    if options.dry_run:
        return _dry_run(audit, parts, options.part)
    with ExitStack() as locks, stoppable():
        fixer = None
        if options.fixer:
            fixer = Agent(options.fixer, options.timeout)
            locks.enter_context(editing(audit.project))
        failure = audit.run(parts, Agent(options.agent, options.timeout), fixer)
    return _conclude(audit, failure, options.format)


def _estimate(settings: AuditSettings, parts: list[Part]) -> str:
    if not parts:
        return "Nothing has changed since the last audit, so it takes no pass. --again audits it all anew."
    turns = settings.passes * min(max(1, settings.clean_rounds), settings.max_rounds)
    tokens = turns * sum(byte_size(part.prompt()) for part in parts) // 4
    least = len(parts) * turns
    most = len(parts) * settings.passes * settings.max_rounds
    noun = "pass" if least == 1 else "passes"
    cost = f"{least:,} {noun} with about {round(tokens, -2):,} tokens of prompts"
    if most > least:
        cost += f", or up to {most:,} passes while findings keep coming"
    return f"{plural(len(parts), 'part')}: {cost}. What the auditors read comes on top."


def _dry_run(audit: Audit, parts: list[Part], wanted: int | None) -> int:
    if parts and wanted and wanted > len(parts):
        raise DocCheckError(f"there is no part {wanted}: this audit has {plural(len(parts), 'part')}")
    with suppress(DocCheckError, OSError):  # where nothing can be written, no answer could be stored either
        _save_question(audit.project.repo.location, _question(audit.settings.selection, parts, wanted))
    for number, part in enumerate(parts, 1):
        if not wanted and len(parts) > 1:
            print(f"======== Part {number} of {len(parts)}, which `--part {number}` prints alone ========\n")
        if wanted in (None, number):
            sys.stdout.write(part.prompt())
    return 0


def _question(selection: Selection, parts: list[Part], printed: int | None) -> dict[str, Any]:
    left = {str(number): part.sections for number, part in enumerate(parts, 1)}
    return {"version": 1, "paths": selection.named, "all": selection.all_markdown, "printed": printed, "parts": left}


def _save_question(location: Location, asked: dict[str, Any]) -> None:
    write_atomically(Path(location.make_state_folder(), _ASKED), json.dumps(asked).encode(), PRIVATE)


def _open_question(location: Location) -> dict[str, Any]:
    """Empty once all its parts are answered."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        asked: dict[str, Any] = json.loads(Path(location.state_folder, _ASKED).read_bytes())
        if asked["version"] == 1 and asked["parts"]:
            return asked
    return {}


def _answer(audit: Audit, asked: dict[str, Any], options: argparse.Namespace) -> str:
    """Take the reply to one part of a dry run. Gives the failure, if it is of no use."""
    location = audit.project.repo.location
    if options.answer == "-":
        data = read_bounded(sys.stdin.buffer, "standard input")
    else:
        _, data = location.read_argument(options.answer)
    if b"\0" in data:
        raise DocCheckError(f"the answer in {options.answer} is not UTF-8; save it as that")
    parts = asked["parts"] or {"1": []}
    named = options.part or asked["printed"]
    number = str(named or min(parts))
    if number not in parts or (len(parts) > 1 and not named):
        raise DocCheckError(f"say with --part which part this answers; those left are {', '.join(parts)}")
    sections = [SectionState(path, text, code, tuple(cites)) for path, text, code, cites in parts[number]]
    audit.again = set()
    for states in parts.values():
        for path, text, _, _ in states:
            audit.again.add((path, text))
    result = read_reply(audit.project, Reply("", decode(data), "", Path(location.root)), "", sections)
    audit.take([Part("", sections, [], {1: result})])
    if result.fault:
        return f"the answer is of no use: it {result.fault}"
    if not audit.lost_faults:
        del parts[number]
    _save_question(location, asked)
    return ""


def _conclude(audit: Audit, failure: str, form: str) -> int:
    findings, unread = audit.findings(), len(audit.pending())
    failed = f"{audit.failed_passes} of {audit.passes} passes failed"
    if unread and audit.failed_passes * 2 > audit.passes:
        failure = failure or f"{failed}, so the audit proves too little"
    if audit.failed_passes and not failure:
        _say(f"{failed}, so the coverage is thinner.")
    faults = []
    if certain := sum(finding.severity == "error" for finding in findings):
        faults.append(f"{plural(certain, 'certain finding')} left")
    if audit.lost_faults:
        faults.append(f"{plural(audit.lost_faults, 'finding')} dropped as unverified")
    if unread:
        faults.append(f"{plural(unread, 'section')} still to be audited")
    report = Report(audit.files, findings, counts=[], notices=[], failures=[])
    if failure:
        report.failures.append(failure)
    print_report(report, audit.project.repo.location.relative("."), form, quiet=True)
    verdict = ", ".join(faults) or failure or "clean"
    stream = sys.stderr if form in ("json", "sarif") else sys.stdout
    print(f"Audit of {plural(len(audit.files), 'file')}: {printable(verdict)}.", file=stream)
    return report.exit_status() or int(bool(faults))


def _say(line: str) -> None:
    """These lines hold an agent's words."""
    print(without_ci_commands(printable(line)), file=sys.stderr, flush=True)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="doc-check audit", description=COMMANDS["audit"], allow_abbrev=False)
    parser.epilog = "exit status: 0 clean, 1 a certain finding or unaudited text is left, 2 the audit could not be done"
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="audit only these files or folders")
    add_agent_options(parser)
    add("--answer", metavar="FILE", help="take this reply to the prompt of --dry-run; - is standard input")
    add("--part", type=int, metavar="N", help="with --dry-run or --answer: only this part of a large audit")
    add("--quick", action="store_true", help="one pass over each part, in one round")
    add("--again", action="store_true", help="also audit text that is recorded as audited")
    add("--fixer", metavar="CMD", help="a shell command that mends the certain findings (default: edit no document)")
    add("--passes", type=int, metavar="N", help="auditors of each part in a round (default: 3)")
    add("--clean-rounds", type=int, metavar="N", help="a section is done after so many clean in a row (default: 2)")
    add("--max-rounds", type=int, metavar="N", help="stop after so many in all (default: 6)")
    add("--all", action="store_true", help="audit all Markdown in the project")
    add("--format", choices=FORMATS, default="text")
    add("--config", metavar="FILE", help="use this configuration")
    options = parser.parse_intermixed_args(arguments)
    counts = [options.passes, options.clean_rounds, options.max_rounds]
    if not (options.agent.strip() or options.dry_run or options.answer):
        parser.error(f"give --agent CMD, such as --agent '{READING_AGENT}', or --dry-run or --answer FILE")
    if options.answer and (options.agent or options.dry_run or options.fixer):
        parser.error("--answer does not go with --agent, --fixer or --dry-run")
    if any(counts) and (options.quick or options.answer):
        parser.error("--quick and --answer do not go with --passes, --clean-rounds or --max-rounds")
    if options.part and not (options.dry_run or options.answer):
        parser.error("--part goes with --dry-run or --answer")
    for count in *counts, options.part:
        if count is not None and count < 1:
            parser.error("--passes, --clean-rounds, --max-rounds and --part must be at least 1")
    return options
