"""`doc-check affected [REV]`."""

import argparse
import json

from doc_check.agents.sync.survey import Survey
from doc_check.core import paths
from doc_check.core.findings import Report
from doc_check.core.git import is_in_git_hook
from doc_check.core.terminal import DIFF_COLOURS, Styled, show
from doc_check.core.text import plural, printable
from doc_check.edit.writer.recovery import interrupted
from doc_check.engine.checker import Checker, CheckOptions
from doc_check.files.location import locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.frontend.cli.printing import print_messages, print_report
from doc_check.frontend.hook.staging import as_committed
from doc_check.frontend.report import FORMATS


def main(arguments: list[str]) -> int:
    parser = change_parser("affected")
    parser.add_argument("--check", action="store_true", help="exit 1 when the change made a claim false")
    parser.add_argument("--format", choices=FORMATS, default="text", help="all but text and json need --check")
    options = parser.parse_args(arguments)
    if options.format not in ("text", "json") and not options.check:
        parser.error(f"--format {options.format} goes with --check")
    survey = open_survey(options, is_gate=options.check)
    folder = survey.project.repo.location.relative(".")
    if options.format == "json":
        print(json.dumps(_as_json(survey), indent=2))
    elif options.check:
        _print_verdict(survey, folder, options.format)
    else:
        show(_as_text(survey, folder))
    if survey.failures:
        return 2
    if options.check and survey.made_false:
        return 1
    return 0


def change_parser(command: str) -> argparse.ArgumentParser:
    """The arguments that all commands about a change take."""
    parser = argparse.ArgumentParser(prog=f"doc-check {command}", description=COMMANDS[command], allow_abbrev=False)
    about = "the change runs from this commit to the work tree, new files included (default: HEAD)"
    parser.add_argument("revision", nargs="?", default="HEAD", metavar="REV", help=about)
    parser.add_argument("--config", metavar="FILE", help="use this configuration")
    return parser


def open_survey(options: argparse.Namespace, is_gate: bool = False) -> Survey:
    project = Checker(locate(), CheckOptions(options.config)).project
    if is_gate and is_in_git_hook():
        project = as_committed(project)
    survey = Survey(project, options.revision)
    if is_gate and (half_written := interrupted(project.repo.location)):
        survey.failures.append(half_written)
    print_messages([*survey.notices, *survey.failures])
    return survey


def _print_verdict(survey: Survey, folder: str, form: str) -> None:
    # Each of them fails the run, whatever its rule's severity.
    findings = [finding._replace(severity="error") for finding in survey.made_false]
    files = [document.path for document in survey.documents]
    if form == "sarif":  # the failures are on standard error already, but SARIF must hold them too
        print_report(Report(files, findings, [], [], survey.failures), folder, form, quiet=True)
        return
    print_report(Report(files, findings, [], [], []), folder, form, quiet=True)
    if survey.failures and not findings:
        print("The change could not be checked in full.")
    else:
        count = "no claim"
        if findings:
            count = plural(len(findings), "claim")
        print(f"Checked {plural(len(files), 'document')}: the change made {count} false.")


def _as_json(survey: Survey) -> dict[str, object]:
    passages = []
    for passage in survey.passages:
        claims = []
        for kind, claim, span, cause in passage.touches:
            why = {**cause._asdict(), "hunk": cause.hunk._asdict()}
            claims.append({"kind": kind, "claim": claim, **span._asdict(), **why})
        place = {"path": passage.document.path, "line": passage.lines[0], "end_line": passage.lines[-1]}
        passages.append({**place, "text": passage.text, "false": passage.is_false, "claims": claims})
    line_count = sum(len(document.lines) for document in survey.documents)
    counts = {"files": len(survey.documents), "lines": line_count}
    record: dict[str, object] = {"version": 1, "since": survey.change.commit or None, **counts, "passages": passages}
    if survey.failures:
        record["failures"] = survey.failures
    return record


def _as_text(survey: Survey, folder: str) -> Styled:
    shown = set()
    for passage in survey.passages:
        yield printable(f"{paths.relative(passage.document.path, folder)}:{passage.lines[0]}: "), "bold"
        if passage.is_false:
            yield "false\n", "red"
        else:
            yield "touched\n", "yellow"
        for line in passage.lines:
            yield f"  {line} | {printable(passage.document.line_text(line))}\n"
        for cause in dict.fromkeys(touch.cause for touch in passage.touches):
            yield f"  = {printable(cause.reason)}\n"
            if cause.hunk.diff and cause.hunk not in shown:
                shown.add(cause.hunk)
                for text in cause.hunk.diff.split("\n"):
                    yield f"    {printable(text)}\n", DIFF_COLOURS.get(text[:1], "")
        yield "\n"
    count = len(survey.passages)
    false = sum(passage.is_false for passage in survey.passages)
    yield f"The change affects {plural(count, 'passage')} of {plural(len(survey.documents), 'document')}; "
    yield f"{false:,} known to be false.\n"
