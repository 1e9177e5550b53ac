"""`doc-check [PATH...]`."""

import argparse
import gc
import os
import sys
from importlib import import_module

from doc_check import __version__
from doc_check.cli.boundary import complain
from doc_check.cli.main import COMMANDS
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Report
from doc_check.engine.cache import Cache
from doc_check.repo.location import Location, locate
from doc_check.report import FORMATS, concise
from doc_check.report.terminal import show


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    location = locate()
    named = _named_paths(location, options)
    if options.watch:
        from doc_check.cli.watch import watch

        return watch(location, lambda: _check_once(locate(), named, options))
    # Nearly all that a check allocates lives until it ends, so collecting would only cost time, now and at exit.
    gc.disable()
    try:
        return _check_once(location, named, options)
    finally:
        gc.freeze()
        gc.enable()


def _parse(arguments: list[str]) -> argparse.Namespace:
    commands = "\n".join(f"  {name:<10}{job}" for name, job in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="doc-check",
        usage="doc-check [options] [PATH ...]\n       doc-check COMMAND [--help]",
        description="Check CLAUDE.md and the notes that coding agents keep.",
        epilog=f"commands:\n{commands}\n\nexit status: 0 no error, 1 errors, 2 the run could not do its job",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders, or - for standard input (default: the agent files)")
    add("--all", action="store_true", help="check all Markdown in the project")
    add("--format", choices=FORMATS, default="text")
    add("--strict", action="store_true", help="fail on warnings too")
    add("-q", "--quiet", action="store_true", help="print findings and nothing else")
    add("--stats", action="store_true", help="show how many things each rule examined and found")
    add("--fix", action="store_true", help="apply the fixes that are certain")
    add("--diff", action="store_true", help="show those fixes and write nothing; exit 1 if there are any")
    add("--baseline", metavar="FILE", help="hide the findings recorded in FILE")
    add("--write-baseline", metavar="FILE", help="record today's findings in FILE")
    add("--watch", action="store_true", help="check again after each change")
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")
    add("--config", metavar="FILE", help="use this configuration")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--version", action="version", version=f"doc-check {__version__}")
    options = parser.parse_intermixed_args(arguments) if "--" not in arguments else parser.parse_args(arguments)
    if "-" in options.paths or options.stdin_filename:
        if not options.stdin_filename or options.paths not in ([], ["-"]):
            parser.error("to check standard input, give `- --stdin-filename PATH` and no other path")
        if options.fix or options.watch:
            parser.error("--fix and --watch need files, not standard input")
    if options.write_baseline and (options.fix or options.diff or options.watch):
        parser.error("--write-baseline cannot go with --fix, --diff or --watch")
    return options


def _named_paths(location: Location, options: argparse.Namespace) -> list[str]:
    if options.stdin_filename:
        return [location.relative(options.stdin_filename)]
    for path in options.paths:
        if not os.path.lexists(path):
            raise DocCheckError(f"{path}: no such file or folder")
    return [location.relative(path) for path in options.paths]


def _check_once(location: Location, named: list[str], options: argparse.Namespace) -> int:
    cache = _cache(location, named, options)
    outcome = (cache and cache.load()) or _check_afresh(location, named, options, cache)
    if isinstance(outcome, int):
        return outcome
    _print_report(outcome, location.relative("."), options)
    return outcome.exit_status(options.strict)


def _check_afresh(
    location: Location, named: list[str], options: argparse.Namespace, cache: Cache | None
) -> Report | int:
    from doc_check.engine.head_start import head_start_on
    from doc_check.repo.tree import Repo

    repo = Repo(location)
    if options.stdin_filename:
        repo = repo.with_changes({repo.real(named[0]) or named[0]: sys.stdin.buffer.read()})
    with head_start_on(repo) as head_start:
        from doc_check.cli.check_modes import run

        return run(repo, named, options, cache, head_start)


def _cache(location: Location, named: list[str], options: argparse.Namespace) -> Cache | None:
    if not location.git or options.no_cache:
        return None
    if options.fix or options.diff or options.write_baseline or options.stdin_filename:
        return None
    files = [file and os.path.realpath(file) for file in (options.config, options.baseline)]
    return Cache(location.git, location.state_folder, (named, options.all, files))


def _print_report(report: Report, folder: str, options: argparse.Namespace) -> None:
    render = import_module(f"doc_check.report.{options.format}").render
    show(render(report, folder, options.stats) if options.format == "json" else render(report, folder))
    if options.format in ("text", "concise", "github"):
        show(
            [*(concise.statistics(report) if options.stats else ()), *(() if options.quiet else concise.totals(report))]
        )
    for message in [*(() if options.quiet else report.notices), *report.failures]:
        complain("doc-check", message.replace("\n", "\\n"))
    sys.stderr.flush()
