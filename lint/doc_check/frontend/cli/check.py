"""`doc-check [PATH...]`."""

import argparse
import gc
import os
import sys

from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Report
from doc_check.core.limits import read_bounded
from doc_check.edit.writer.journal_files import has_journal
from doc_check.engine.checker import Checker, CheckOptions
from doc_check.engine.selection import Selection
from doc_check.files.location import Location, locate
from doc_check.frontend.cli.check_options import parse_options
from doc_check.frontend.cli.printing import print_messages, print_report, progress, with_memory_paths


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    location = _locate(options)
    named = _named_paths(location, options)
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
    location = locate()
    named = [*options.paths, *filter(None, [options.stdin_filename, options.explain])]
    if not options.memory and not named:
        return location
    from doc_check.loading.memory import with_memory, with_memory_holding

    return with_memory(location) if options.memory else with_memory_holding(location, named)


def _named_paths(location: Location, options: argparse.Namespace) -> list[str]:
    if options.stdin_filename:
        return [location.relative(options.stdin_filename)]
    for path in options.paths:
        if not os.path.lexists(path):
            raise DocCheckError(f"{path}: no such file or folder")
    return [location.relative(path) for path in options.paths]


def _check_once(location: Location, named: list[str], options: argparse.Namespace) -> int:
    if has_journal(location):
        _settle_interrupted_write(location, options)
    checker = _checker(location, named, options)
    if options.explain is not None:
        from doc_check.frontend.cli.explain import explain

        return explain(checker, options.explain)
    selection = Selection(named, options.all)
    if options.diff:
        from doc_check.frontend.cli.check_modes import show_fixes

        has_fixes, failures = show_fixes(checker, selection)
        print_messages(failures)
        if failures:
            return 2
        return 1 if has_fixes else 0
    if options.fix:
        from doc_check.frontend.cli.check_modes import fix

        report = fix(checker, selection)
        if _is_git_hook():  # the fixes are on the disk, and the commit may lack them
            print_messages(report.notices)
            report = _as_committed(_of_work_tree(location, options), named, options).report(selection)
    elif options.write_baseline:
        from doc_check.frontend.cli.check_modes import write_baseline

        report = checker.full_report(selection)
        if not report.failures:
            write_baseline(checker, report, options.write_baseline)
            return 0
    else:
        report = checker.report(selection, progress)
    report = with_memory_paths(report, location)
    print_report(report, location.relative("."), options.format, stats=options.stats, quiet=options.quiet)
    return report.exit_status(options.strict)


def _checker(location: Location, named: list[str], options: argparse.Namespace) -> Checker:
    """For the work tree, unless standard input or a commit that is being made takes its place."""
    checker = _of_work_tree(location, options)
    if options.stdin_filename:
        path = checker.project.repo.real(named[0]) or named[0]
        text = read_bounded(sys.stdin.buffer, path)
        return Checker.of(checker.project.with_changes({path: text}), options.baseline)
    if _is_git_hook() and not (options.fix or options.watch) and options.explain is None:
        return _as_committed(checker, named, options)
    return checker


def _of_work_tree(location: Location, options: argparse.Namespace) -> Checker:
    return Checker(location, CheckOptions(options.config, options.baseline, use_cache=not options.no_cache))


def _is_git_hook() -> bool:
    return "GIT_INDEX_FILE" in os.environ or "PRE_COMMIT" in os.environ


def _as_committed(checker: Checker, named: list[str], options: argparse.Namespace) -> Checker:
    from doc_check.frontend.hook.git_hook import as_committed

    return Checker.of(as_committed(checker.project, named), options.baseline)


def _settle_interrupted_write(location: Location, options: argparse.Namespace) -> None:
    """No verdict on a half-written project can be trusted. Only a run that may write puts it right."""
    from doc_check.edit.writer.recovery import interrupted, recover

    # In a hook, pre-commit has stashed part of the work tree, so a recovery would misjudge what was written.
    if not options.fix or _is_git_hook():
        if fault := interrupted(location):
            raise DocCheckError(fault)
    elif outcome := recover(location):
        print_messages([str(outcome)])
