"""`doc-check [PATH...]`."""

import argparse
import gc
import os
import sys
from functools import partial

from doc_check import __version__
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Report
from doc_check.core.git import is_in_git_hook
from doc_check.core.limits import read_bounded
from doc_check.edit.writer import has_journal
from doc_check.engine.checker import Checker, CheckOptions
from doc_check.engine.selection import Selection
from doc_check.files.location import Location, locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.frontend.cli.printing import print_messages, print_report, progress
from doc_check.frontend.report import FORMATS


def _parse_options(arguments: list[str]) -> argparse.Namespace:
    commands = "\n".join(f"  {name:<10}{job}" for name, job in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="doc-check",
        usage="doc-check [options] [PATH ...]\n       doc-check COMMAND [--help]",
        description="Check CLAUDE.md and the notes that coding agents keep.",
        epilog=f"commands:\n{commands}\n\nexit status: 0 no error, 1 errors, 2 the run could not do its job",
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),  # or else each run imports shutil
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders, or - for standard input (default: the agent files)")
    add("--all", action="store_true", help="check all Markdown in the project")
    add("--memory", action="store_true", help="check the project's auto-memory too")
    add("--format", choices=FORMATS, default="text")
    add("--strict", action="store_true", help="fail on warnings too")
    add("-q", "--quiet", action="store_true", help="print findings and nothing else")
    add("--stats", action="store_true", help="show how many things each rule examined and found")
    add("--explain", metavar="FILE:LINE", help="show each claim on that line, and the verdict on it")
    add("--fix", action="store_true", help="apply the fixes that are certain")
    add("--diff", action="store_true", help="show those fixes and write nothing; exit 1 if there are any")
    add("--baseline", metavar="FILE", help="hide the findings recorded in FILE")
    add("--write-baseline", metavar="FILE", help="record today's findings in FILE")
    add("--watch", action="store_true", help="check again after each change")
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")
    add("--config", metavar="FILE", help="use this configuration")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--version", action="version", version=f"doc-check {__version__}")
    options = parser.parse_args(arguments) if "--" in arguments else parser.parse_intermixed_args(arguments)
    if "-" in options.paths or options.stdin_filename:
        if not options.stdin_filename or options.paths not in ([], ["-"]):
            parser.error("to check standard input, give `- --stdin-filename PATH` and no other path")
        if options.fix or options.watch:
            parser.error("--fix and --watch need files, not standard input")
    if options.explain is not None and (options.paths or options.fix or options.diff or options.write_baseline):
        parser.error("--explain cannot go with a path, --fix, --diff or --write-baseline")
    if options.write_baseline and (options.fix or options.diff or options.watch):
        parser.error("--write-baseline cannot go with --fix, --diff or --watch")
    if options.stdin_filename:
        options.paths = [options.stdin_filename]
    return options


def main(arguments: list[str]) -> int:
    options = _parse_options(arguments)
    location = _locate(options)
    for path in options.paths:
        if not os.path.lexists(path) and not options.stdin_filename:
            raise DocCheckError(f"{path}: no such file or folder")
    named = list(map(location.relative, options.paths))
    if options.watch:
        from doc_check.frontend.cli.watch import watch

        return watch(location, lambda: _check_once(_locate(options), named, options))
    # Nearly all that a check allocates lives until it ends, so collecting would only cost time, now and at exit.
    gc.disable()
    try:
        return _check_once(location, named, options)
    except DocCheckError as error:
        if options.format != "sarif":
            raise
        # The output is sent to a file for upload, where nothing at all would be a malformed report.
        print_report(Report([], [], [], [], [str(error)]), "", options.format)
        return 2
    finally:
        gc.freeze()
        gc.enable()


def _locate(options: argparse.Namespace) -> Location:
    named = [options.explain] if options.explain else options.paths
    if not options.memory and not named:
        return locate()
    from doc_check.loading.memory import with_memory, with_memory_holding

    if options.memory:
        return with_memory(locate())
    return with_memory_holding(locate(), named)


def _check_once(location: Location, named: list[str], options: argparse.Namespace) -> int:
    is_git_hook = is_in_git_hook()
    if has_journal(location):
        # In a hook, pre-commit has stashed part of the work tree, so a recovery would misjudge what was written.
        _settle_interrupted_write(location, may_write=options.fix and not is_git_hook)
    settings = CheckOptions(options.config, options.baseline, use_cache=not options.no_cache)
    checker, selection = Checker(location, settings), Selection(named, options.all)
    if options.stdin_filename:
        path = checker.project.repo.real(named[0]) or named[0]
        text = read_bounded(sys.stdin.buffer, path)
        checker = Checker.of(checker.project.with_changes({path: text}), options.baseline)
    elif is_git_hook and not options.fix and not options.watch and options.explain is None:
        checker = _as_committed(checker, named, options)
    if options.explain is not None:
        from doc_check.frontend.cli.explain import explain

        return explain(checker, options.explain)
    if options.diff or options.fix or options.write_baseline:
        from doc_check.frontend.cli import check_modes
    if options.diff:
        return check_modes.show_fixes(checker, selection)
    if options.fix:
        report = check_modes.fix(checker, selection)
        if is_git_hook:  # the fixes are on the disk, and the commit may lack them
            print_messages(report.notices)
            report = _as_committed(Checker(location, settings), named, options).report(selection)
    elif options.write_baseline:
        report = checker.full_report(selection)
        if not report.failures:
            check_modes.write_baseline(checker, report, options.write_baseline)
            return 0
    else:
        report = checker.report(selection, progress)
    if location.memory:
        report = _with_memory_paths(report, location)
    print_report(report, location.relative("."), options.format, stats=options.stats, quiet=options.quiet)
    return report.exit_status(options.strict)


def _as_committed(checker: Checker, named: list[str], options: argparse.Namespace) -> Checker:
    from doc_check.frontend.hook.staging import as_committed

    return Checker.of(as_committed(checker.project, named), options.baseline)


def _settle_interrupted_write(location: Location, may_write: bool) -> None:
    """No verdict on a half-written project can be trusted."""
    from doc_check.edit.writer.recovery import interrupted, recover

    if not may_write:
        if fault := interrupted(location):
            raise DocCheckError(fault)
    elif outcome := recover(location):
        print_messages([str(outcome)])


def _with_memory_paths(report: Report, location: Location) -> Report:
    findings = []
    for finding in report.findings:
        related = tuple(other._replace(path=location.shown(other.path)) for other in finding.related)
        edits = tuple(edit._replace(path=location.shown(edit.path)) for edit in finding.edits)
        findings.append(finding._replace(path=location.shown(finding.path), edits=edits, related=related))
    return report._replace(findings=findings)
