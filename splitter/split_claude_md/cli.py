"""`split-claude-md [FILE]`."""

import argparse
import os
import sys

from doc_check import __version__
from doc_check.cli.boundary import guarded
from doc_check.core.errors import DocCheckError
from doc_check.core.text import plural, printable
from doc_check.loading.loader import CLAUDE_FILES
from doc_check.project.project import Project
from doc_check.repo.location import Location, locate
from doc_check.repo.writer import write_atomically
from doc_check.report.terminal import show
from split_claude_md import report, undo
from split_claude_md.plan_file import PlanFile, plan_text
from split_claude_md.source import Source
from split_claude_md.split import Split, planned_split, split_by

_FEWEST_LINES = 10


def main() -> int:
    return guarded("split-claude-md", lambda: run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    options = _parse(arguments)
    location = locate()
    if options.undo:
        path = options.file and location.relative(os.path.realpath(options.file))
        record = undo.undo(location, path)
        print(printable(f"The split of {record.source} is undone: {plural(len(record.before), 'file')} as before."))
        return 0
    undo.ensure_none_unfinished(location)
    if not (split := _split(Project.open(location), options)):
        return 0
    changes, repo = split.result.changes, split.source.project.repo
    before = {path: repo.read_if_present(path) for path in changes} | {split.source.path: split.source.document.data}
    if options.save_plan:
        _save_plan(split, options.save_plan)
    split.ensure_proven()
    described = list(report.describe(split))
    if options.write:
        undo.write_split(repo, split.source.path, before, changes)
    show([*described, report.outcome(split, options.write)])
    return 0


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="split-claude-md",
        description="Split an oversized CLAUDE.md by topic, and prove that nothing is lost. Shows the plan by default.",
        epilog="exit status: 0 done, or nothing to do; 2 refused, with the cause on standard error",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a file that Claude Code loads (default: the nearest CLAUDE.md)")
    action = parser.add_mutually_exclusive_group().add_argument
    action("--write", action="store_true", help="apply the split")
    action("--undo", action="store_true", help="take back the last split")
    action("--save-plan", metavar="FILE", help="write the plan as TOML, to edit")
    add("--plan", metavar="FILE", help="follow this plan")
    add("--layout", choices=["imports", "rules"], help="@import files (default), or files in .claude/rules/")
    add("--max-lines", type=int, metavar="N", help="the limit for each file (default: limits.lines, or 200)")
    add("--version", action="version", version=f"split-claude-md {__version__}")
    options = parser.parse_args(arguments)
    if options.max_lines is not None and options.max_lines < _FEWEST_LINES:
        parser.error(f"--max-lines must be at least {_FEWEST_LINES}")
    if options.plan and (options.layout or options.undo or options.save_plan):
        parser.error("--plan cannot go with --layout, --save-plan or --undo")
    return options


def _split(project: Project, options: argparse.Namespace) -> Split | None:
    location = project.repo.location
    if options.plan:
        saved = PlanFile(*location.read_argument(options.plan))
        source = Source(project, saved.source, options.max_lines or saved.limit)
        if options.file and project.repo.real(location.relative(options.file)) != source.path:
            raise DocCheckError(f"{options.plan} is a plan for {source.path}, not for {options.file}")
        return split_by(source, saved.plan(source))
    path = location.relative(options.file or _default_file(location))
    source = Source(project, path, options.max_lines or project.config.lines)
    if (size := len(source.document.lines)) <= source.limit:
        print(printable(f"{source.path}: {plural(size, 'line')}, within the limit of {source.limit}; nothing to do."))
        return None
    return planned_split(source, options.layout == "rules")


def _default_file(location: Location) -> str:
    folder = os.path.realpath(".")
    while location.inside(folder) is not None:
        for name in CLAUDE_FILES[:2]:
            if os.path.lexists(path := os.path.join(folder, name)):
                return path
        if folder == location.root:
            break
        folder = os.path.dirname(folder)
    raise DocCheckError(f"there is no CLAUDE.md here or above, up to {location.root}; name the file to split")


def _save_plan(split: Split, file: str) -> None:
    if os.path.lexists(file):
        raise DocCheckError(f"{file} exists, and may hold your edits; remove it, or name another file")
    write_atomically(file, plan_text(split.source, split.plan).encode("utf-8", "replace"))
    print(printable(f"Saved the plan as {file}. After editing it, run `split-claude-md --plan {file}`."), end="\n\n")
